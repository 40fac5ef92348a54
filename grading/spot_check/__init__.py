"""A blind random check of the model's scores, and the scores of which its bound is true."""

from .bound import Bound, bound_of
from .checking import Turn, grade_blind, result, set_aside, sign_off, start, take_back, turn
from .prospects import prospects
from .scores import describe_model, signed_scores
from .stored import Check, being_checked, checks, current_check
from .tally import Tally, tally

__all__ = [
    "Bound",
    "Check",
    "Tally",
    "Turn",
    "being_checked",
    "bound_of",
    "checks",
    "current_check",
    "describe_model",
    "grade_blind",
    "prospects",
    "result",
    "set_aside",
    "sign_off",
    "signed_scores",
    "start",
    "take_back",
    "tally",
    "turn",
]
