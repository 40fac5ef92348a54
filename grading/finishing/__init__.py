"""The end of the job: frozen scores, what changed since, totals, and appeals."""

from .freezing import Difference, Finish, differences, finish, last_finish, present_scores
from .given import ClassScores, Given
from .totals import totals_of

__all__ = [
    "ClassScores",
    "Difference",
    "Finish",
    "Given",
    "differences",
    "finish",
    "last_finish",
    "present_scores",
    "totals_of",
]
