"""A blind random check of the model's scores, and the scores of which its bound is true."""

from .checking import describe_model, grade_blind, set_aside, signed_scores, start, take_back
from .stored import Check, checks, current_check
from .tally import Tally, tally

__all__ = [
    "Check",
    "Tally",
    "checks",
    "current_check",
    "describe_model",
    "grade_blind",
    "set_aside",
    "signed_scores",
    "start",
    "take_back",
    "tally",
]
