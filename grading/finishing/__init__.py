"""The end of the job: frozen scores, what changed since, totals, and appeals."""

from .appeals import alike, steps, why
from .freezing import (
    Difference,
    Finish,
    Results,
    can_rescore,
    earlier_scores,
    finish,
    last_finish,
    results,
)
from .given import ClassScores, Given
from .present import present_in
from .record import record_of
from .sheets import scored_copy, totals_sheet
from .totals import added_up, is_held_back, totals_of

__all__ = [
    "ClassScores",
    "Difference",
    "Finish",
    "Given",
    "Results",
    "added_up",
    "alike",
    "can_rescore",
    "earlier_scores",
    "finish",
    "is_held_back",
    "last_finish",
    "present_in",
    "record_of",
    "results",
    "scored_copy",
    "steps",
    "totals_of",
    "totals_sheet",
    "why",
]
