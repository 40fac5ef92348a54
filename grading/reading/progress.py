"""Where a question stands: what comes next, how many scores are probably wrong, and what waits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...datasets.question import Question
from ...datasets.results import HELD_BACK, UNSURE, Scored
from ...scorer.flag_rule import EVEN_ODDS
from ...scorer.planning import profile_of
from ...scorer.reading_order import reading_order
from ...support.arrays import IntArray, evenly_spaced
from ...support.messages import counted
from ..audit.checks import Bound
from ..audit.decisions import Decisions
from .fits import FitResult
from .unread import Unread

SMALL_CLASS = 60  # different answers, up to which a model saves little reading
MORE = 20
CURVE_POINTS = 60
FEW_WORDS = 10  # on average, in answers that are learned from few grades


@dataclass(frozen=True)
class Progress:
    """Counts are of the attempts that count. An estimate is None while there are too few grades."""

    answers: int
    left: int  # that have the model's score, or none, or wait for a person
    flagged: int  # of those left, as are the next three
    unscored: int
    held_back: int
    unjudged: int  # different answers whose grade waits for a key point added since
    probably_wrong: float | None  # without the flagged, which a person reads anyway
    curve: Sequence[tuple[int, float]]  # after reading this many more, this many are probably wrong
    to_read: int  # different answers, after which no total would wait
    would_rescore: bool  # frozen scores wait, and the newest model would help
    decisions: Decisions
    signed: Bound | None  # while a sign-off holds
    is_accepted: bool  # by a sign-off, or by an acceptance that holds
    is_too_risky: bool  # so that the model's scores are held back
    is_begun: bool  # somebody has graded
    is_fresh: bool  # the model has seen every grade
    failure: str  # why there is no model, if its fit failed
    order: IntArray  # the unread rows, in the order of reading
    offered: IntArray  # and among them, after those that a total waits for, grades without ticks
    flags: Mapping[int, str]  # by row

    @property
    def waiting(self) -> int:
        """Answers for which a total waits."""
        return self.flagged + self.unscored + self.held_back

    @property
    def figure(self) -> int | None:
        """The wrong scores, as they are shown and accepted."""
        return None if self.probably_wrong is None else round(self.probably_wrong)

    def released(self, own: Scored) -> Scored:
        """A score with the reason for which it is held back now, if any."""
        if not own.is_held:
            return own
        if self.is_too_risky:
            return own._replace(review_reason=HELD_BACK)
        is_unsure = not self.is_accepted and 1 - (own.confidence or 0) > EVEN_ODDS
        return own._replace(review_reason=UNSURE * is_unsure)


def progress(unread: Unread, fit: FitResult, signed: Bound | None) -> Progress:
    """The model's scores go out if their risk is within the limit, or a person has accepted it.

    Once a spot check is begun, only its sign-off counts, since it knows better than the estimate.
    """
    snapshot, facts, decided, left = unread.snapshot, unread.facts, unread.decisions, unread.left
    question, rows = snapshot.question, snapshot.answers.rows
    count, answers = len(snapshot.answers.texts), int(snapshot.answers.copies.sum())
    # A chance that is not known is NaN, and so is any sum of it: that is within no limit.
    flagged = left & (facts["is_flagged"] | facts["takes_flag"] & fit.flag_mask[rows])
    plain = left & ~flagged
    unscored = plain & ~facts["is_fixed"] & ~(facts["takes_score"] & fit.score_mask[rows])
    newest = np.full(len(rows), np.nan) if fit.wrong is None else fit.wrong[rows]
    wrong = np.where(plain, np.where(facts["takes_score"], newest, facts["wrong"]), 0)

    expected, allowed = float(wrong.sum()), decided.limit.percent / 100 * answers
    is_known, accepted = not math.isnan(expected), decided.acceptance
    if decided.check:
        is_accepted, is_within = signed is not None, False
    else:
        is_accepted = is_known and accepted is not None and round(expected) <= accepted.wrong
        is_within = expected <= allowed
    is_too_risky = not (is_accepted or is_within)
    may_be_held = plain & ~unscored & ~facts["went_out"]
    held = may_be_held & is_too_risky
    unsure = may_be_held & (wrong > EVEN_ODDS) & (is_within and not is_accepted)

    flags = dict.fromkeys(rows[unsure].tolist(), UNSURE)
    for at in np.flatnonzero(flagged).tolist():
        row, own = int(rows[at]), unread.scores[at]
        flags[row] = own.review_reason if facts["is_flagged"][at] else fit.flags[row]
    copies = np.bincount(rows[left], minlength=count)
    comes_first = np.isin(np.arange(count), list(flags))
    order = reading_order(copies, comes_first, fit.confidence, fit.covering)
    waits = np.isin(order, np.r_[np.flatnonzero(comes_first), rows[held | unscored]])
    # A new key point comes first, and late answers come before scores that went out.
    order = order[np.lexsort([~waits, ~np.isin(order, rows[left & facts["is_unjudged"]])])]
    still_wrong = np.r_[np.cumsum(np.bincount(rows, wrong, count)[order][::-1])[::-1], 0]
    enough = int(np.argmax(still_wrong <= allowed)) if held.any() else 0
    steps = {min(MORE, len(order)), *evenly_spaced(len(still_wrong), CURVE_POINTS).tolist()}
    curve = [(more, float(still_wrong[more])) for more in sorted(steps)]
    is_stale = not decided.check and ((held | unscored) & ~facts["takes_score"]).any()
    return Progress(
        answers=answers,
        left=int(left.sum()),
        flagged=int((flagged | unsure).sum()),
        unscored=int(unscored.sum()),
        held_back=int(held.sum()),
        unjudged=len(np.unique(rows[left & facts["is_unjudged"]])),
        probably_wrong=expected if is_known else None,
        curve=curve if is_known and left.any() else [],
        to_read=max(min(enough, int(waits.sum())), len(flags)),
        would_rescore=bool(is_stale and newest[plain].sum() <= (allowed if is_known else answers)),
        decisions=decided,
        signed=signed,
        is_accepted=is_accepted,
        is_too_risky=is_too_risky,
        is_begun=bool(question.examples) or any(own is not None for own in question.grades),
        is_fresh=fit.snapshot.moment == snapshot.moment,
        failure=fit.failure,
        order=order,
        offered=np.insert(order, waits.sum(), np.setdiff1d(rows[unread.unticked], order)),
        flags=flags,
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
    if question.examples:
        return f"There are {size}. The model starts from the earlier class's grades."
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
