"""Where a question stands: what comes next, and how many scores are probably wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...datasets.question import Question
from ...scorer.expected_kappa import ExpectedKappa
from ...scorer.planning import profile_of
from ...scorer.reading_order import reading_order
from ...support.arrays import IntArray, evenly_spaced
from ...support.messages import counted
from .answers import Snapshot
from .fits import FitResult

SMALL_CLASS = 60  # different answers, up to which a model saves little reading
MORE = 20
CURVE_POINTS = 60
FEW_WORDS = 10  # on average, in answers that are learned from few grades


@dataclass(frozen=True)
class Progress:
    """Counts are of the attempts that count. An estimate is None while there are too few grades."""

    answers: int
    read: int  # different answers that a person graded
    by_person: int  # with their copies
    left: int  # neither a person's, nor empty and so given the lowest score
    flagged: int  # of those left
    probably_wrong: float | None  # of those left
    curve: Sequence[tuple[int, float]]  # after reading this many more, this many are probably wrong
    is_fresh: bool  # the model has seen every grade
    agreement: ExpectedKappa | None  # the expected kappa
    failure: str  # why there is no model, if its fit failed


def flags(snapshot: Snapshot, fit: FitResult) -> dict[int, str]:
    """The unread rows that a person must read, with the reasons."""
    found = fit.flags | snapshot.answers.flags
    return {row: reason for row, reason in found.items() if snapshot.unread[row]}


def unread_in_order(snapshot: Snapshot, fit: FitResult) -> IntArray:
    copies = snapshot.answers.copies * snapshot.unread
    flagged = np.isin(np.arange(len(copies)), list(flags(snapshot, fit)))
    return reading_order(copies, flagged, fit.confidence, fit.covering)


def progress(snapshot: Snapshot, fit: FitResult) -> Progress:
    answers, unread = snapshot.answers, snapshot.unread
    now = None if unread.any() else 0.0
    curve = []
    if fit.wrong is not None and unread.any():
        wrong = (fit.wrong * answers.copies)[unread_in_order(snapshot, fit)]
        still_wrong = [*np.cumsum(wrong[::-1])[::-1].tolist(), 0.0]
        more = min(MORE, len(wrong))
        steps = sorted({more, *evenly_spaced(len(still_wrong), CURVE_POINTS).tolist()})
        now, curve = still_wrong[0], [(n, still_wrong[n]) for n in steps]
    return Progress(
        answers=int(answers.copies.sum()),
        read=int(np.count_nonzero(answers.copies[snapshot.graded])),
        by_person=int(answers.copies[snapshot.graded | answers.in_examples].sum()),
        left=int(answers.copies[unread].sum()),
        flagged=int(answers.copies[list(flags(snapshot, fit))].sum()),
        probably_wrong=now,
        curve=curve,
        is_fresh=fit.snapshot is snapshot,
        agreement=fit.agreement,
        failure=fit.failure,
    )


def expectation(question: Question) -> str:
    """What a teacher stands to gain. docs/researchers/review.md has the measurements."""
    written = [key for key in question.keys if key]
    if not written:
        return "Nobody wrote an answer, so there is nothing to read."
    different = len(set(written))
    size = counted(len(written), "written answer")
    if different < len(written):
        size += f" ({different:,} different; identical ones are graded once)"
    if different <= SMALL_CLASS:
        return (
            f"With {size}, expect to read every one. The gain is consistency: "
            "answers that are nearly the same come together."
        )
    if profile_of(written).words <= FEW_WORDS:
        gain = "Short answers are learned quickly, so you will probably read only a part."
    elif different < 300:
        gain = "Long answers are learned slowly, so expect to read most of them."
    else:
        gain = "Long answers are learned slowly, so expect to read half of them or more."
    return f"There are {size}. {gain}"
