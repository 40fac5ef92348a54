"""What comes back for a question's answers: those to grade, and the scores of all."""

from collections.abc import Sequence
from typing import NamedTuple

from .scale import Score

PERSON, MODEL = "person", "model"


class Pick(NamedTuple):
    position: int  # among the question's answers
    stands_for: int  # how many answers are more like this one than like any other pick


class Scored(NamedTuple):
    """One answer's result."""

    score: Score | None
    confidence: float | None
    review_reason: str = ""  # empty where no review is needed
    scored_by: str = ""  # PERSON, also for a copy of a graded answer; MODEL; empty without a score


Picks = Sequence[Pick]
Scores = Sequence[Scored]  # one for each of a question's answers
