"""What a person is shown next while grading a project."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

import numpy as np

from ...datasets.results import Scored
from ...datasets.scale import Score
from ...scorer.flags.watch_words import watched
from ...support.arrays import BoolArray
from ...support.messages import counted
from ..audit.checks import Bound, signed_bound
from ..audit.decisions import decided_so_far, decisions
from ..scores import NO_MODEL, ByText
from ..store.project import Project
from ..store.state import ANSWERS, ProjectState
from .answers import DistinctAnswers, Snapshot
from .contradictions import Contradiction, contradictions
from .fits import BackgroundFits, FitResult
from .likeness import Span, differences, means_the_same
from .progress import Progress, progress
from .unread import Unread

MOST_CLOSE = 12  # more than these would be graded unread
MOST_COMMENTS = 8
RECENT, MOSTLY = 10, 8  # of the latest predictions, how many must have matched
SIMILAR = 0.5  # the cosine of their words, from which answers may want the same comment or regrade


@dataclass(frozen=True)
class SimilarAnswer:
    positions: list[int]
    text: str
    differences: list[Span]  # from the card's answer
    is_same: bool  # it cannot mean anything else


@dataclass(frozen=True)
class Card:
    positions: list[int]  # the answer, then its identical copies
    text: str
    close: list[SimilarAnswer]
    reason: str  # why it is flagged, or ""
    suggestion: Score | None
    tick_chances: Sequence[tuple[int, float]]  # the model's, where it suggests ticks
    given: Scored  # the grade that it has, where it comes again for its ticks


def compared(snapshot: Snapshot, position: int, groups: Iterable[list[int]]) -> list[SimilarAnswer]:
    texts, keys = snapshot.question.texts, snapshot.question.keys
    return [
        SimilarAnswer(
            group,
            texts[group[0]],
            differences(texts[position], texts[group[0]]),
            means_the_same(keys[position], keys[group[0]]),
        )
        for group in groups
    ]


class ReadingQueue:
    """Safe for several threads. No call waits for a fit unless it says so.

    Every call looks at the project anew, so grades from another tab or process show up.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._background = BackgroundFits()
        self._latest: dict[int, tuple[object, Snapshot]] = {}  # with its `_basis`
        self._unread: dict[int, tuple[object, Unread, Bound | None]] = {}  # by what was decided
        self._last_standing: tuple[Unread, FitResult, Progress] | None = None

    def next_cards(
        self, number: int, count: int, skip: Iterable[int] = (), *, is_blind: bool = False
    ) -> list[Card]:
        """No answer is on two of them, or among the positions to `skip`.

        With `is_blind`, neither a flag nor their order comes from the model.
        """
        unread, fit, standing = self._standing(number, is_open=True)
        answers, cards = unread.snapshot.answers, list[Card]()
        is_unread = np.isin(np.arange(len(answers.texts)), standing.order)
        free = np.ones(len(answers.texts), bool)
        free[answers.rows[[at for at in skip if 0 <= at < len(answers.rows)]]] = False
        is_trusted = self._is_trusted(number)
        order, flags = standing.offered.tolist(), standing.flags
        if is_blind:
            found = watched(answers.texts, answers.watch_words)
            flags = {row: why for row, why in enumerate(found) if why}
            order.sort(
                key=lambda row: (not is_unread[row], row not in flags, -answers.copies[row], row)
            )
        disputed = {answers.rows[at]: why for at, why in unread.snapshot.question.disputes.items()}
        order, flags = sorted(order, key=lambda row: row not in disputed), {**flags, **disputed}
        for row in order:
            if len(cards) == count:
                break
            if free[row]:
                position = unread.positions(row)[0]
                cards.append(_card(unread, fit, position, free & is_unread, flags, is_trusted))
                shown = [position, *(close.positions[0] for close in cards[-1].close)]
                free[answers.rows[shown]] = False
        return cards

    def like(self, number: int, position: int) -> list[SimilarAnswer]:
        """Other students' identical answers, and then the most similar, graded or not."""
        snapshot = self._snapshot(number)
        answers, row = snapshot.answers, int(snapshot.answers.rows[position])
        among = answers.written & (answers.copies > 0) & answers.written[row]
        nearest = answers.likeness.nearest(row, among, MOST_CLOSE, SIMILAR)
        found = compared(snapshot, position, map(answers.positions, nearest))
        if copies := [at for at in answers.positions(row) if at != position]:
            found[:0] = compared(snapshot, position, [copies])
        return found

    def offered_comments(self, number: int, position: int) -> list[str]:
        """Those written for similar answers, nearest first, and then the most used."""
        answers, comments = self._snapshot(number).answers, self.project.comments(number)
        uses = dict.fromkeys((int(answers.rows[at]), text) for at, text in comments.items() if text)
        if not uses:
            return []
        cosines = answers.likeness.cosines(answers.rows[position])
        nearest = sorted(
            (use for use in uses if cosines[use[0]] >= SIMILAR), key=lambda use: -cosines[use[0]]
        )
        most_used = Counter(text for _, text in uses).most_common()
        offered = dict.fromkeys([*(text for _, text in nearest), *(text for text, _ in most_used)])
        return list(offered)[:MOST_COMMENTS]

    def predicted(self, number: int, position: int) -> Score | None:
        """Shown or not, to be stored with a grade. None where the answer has a grade already."""
        snapshot, fit = self._look(number)
        row = snapshot.answers.rows[position]
        return None if snapshot.graded[row] else fit.scores.get(row, NO_MODEL).score

    def progress(self, number: int, wait: bool = False, *, rescore: bool = False) -> Progress:
        """With `rescore`, as if no score were frozen."""
        return self._standing(number, wait=wait, rescore=rescore)[2]

    def contradictions(self, number: int) -> list[Contradiction]:
        snapshot, fit = self._look(number)
        return contradictions(snapshot, fit.disputes)

    def proposals(self, number: int, *, wait: bool = True) -> ByText:
        """The model's scores. Without `wait`, they may be a few grades behind."""
        snapshot, fit = self._look(number, wait=wait)
        return {snapshot.answers.texts[row]: scored for row, scored in fit.scores.items()}

    def describe_model(self, number: int) -> str:
        """For the printed record. Waits for the fit."""
        if not (learned := self._look(number, wait=True)[1].learned):
            return "No model was trained."
        return (
            "shortscore's own scorer (a Gaussian process on runs of characters and words), "
            f"trained on this computer from {counted(learned, 'graded answer')}. "
            f"Version {version('shortscore')}."
        )

    def close(self) -> None:
        self._background.close()

    def _look(self, number: int, *, wait: bool = False) -> tuple[Snapshot, FitResult]:
        snapshot = self._snapshot(number)
        if wait:
            self._background.wait(number, snapshot)
        return snapshot, self._background.fit(number, snapshot)

    def _standing(
        self, number: int, *, is_open: bool = False, wait: bool = False, rescore: bool = False
    ) -> tuple[Unread, FitResult, Progress]:
        unread, signed = self._left(number, rescore)
        if wait:
            self._background.wait(number, unread.snapshot)
        fit = self._background.fit(number, unread.snapshot, is_open=is_open)
        last = self._last_standing
        if not last or last[0] is not unread or last[1] is not fit:
            last = self._last_standing = unread, fit, progress(unread, fit, signed)
        return last

    def _left(self, number: int, rescore: bool) -> tuple[Unread, Bound | None]:
        """With the bound that a sign-off covers. A grade costs only its identical answers."""
        project = self.project
        with project.using():
            snapshot = self._snapshot(number)
            decided = decided_so_far(project, number), project.set_up_revision
            frozen = project.frozen_scores
            is_trial = rescore and frozen is not None
            made_for, unread, signed = self._unread.get(number, (-1, None, None))
            is_kept = made_for == decided and not is_trial
            if not unread or not is_kept or unread.snapshot.answers is not snapshot.answers:
                unread = Unread.of(
                    snapshot, decisions(project, number, None if rescore else frozen)
                )
            elif unread.snapshot is snapshot:
                return unread, signed
            else:
                unread = unread.at(snapshot)
            signed = signed_bound(project, number, unread.decisions.check, unread.scores)
            if not is_trial:
                self._unread[number] = decided, unread, signed
            return unread, signed

    def _snapshot(self, number: int) -> Snapshot:
        """Made under the project's lock, so that a later one never has older grades."""
        project = self.project
        with project.using() as (_, state):
            question, basis = project.question(number), _basis(state, number)
            made_for, latest = self._latest.get(number, (None, None))
            if latest is None or made_for != basis:
                answers = DistinctAnswers(
                    question, project.counted(number), project.options.watch_words
                )
                latest = Snapshot(answers, question)
            elif latest.question is not question:
                latest = latest.followed_by(question)
            self._latest[number] = basis, latest
            return latest

    def _is_trusted(self, number: int) -> bool:
        """Whether the predictions made before the latest grades mostly matched them."""
        judged = (e for e in self.project.in_force(number).values() if e.suggested is not None)
        recent = [entry.suggested == entry.score for entry in judged if entry.was_read][-RECENT:]
        return len(recent) == RECENT and sum(recent) >= MOSTLY


def _basis(state: ProjectState, number: int) -> object:
    """All but grades that a question's fit rests on. It outlasts a change of any key points."""
    own = state.set_up.questions[number]
    if own.key_points:
        own = replace(own, rubric_changes=(), scale=None, points_possible=None)
    examples = state.examples.get(own.id)
    return state.versions[ANSWERS], examples, own, replace(state.set_up, questions=())


def _card(
    unread: Unread,
    fit: FitResult,
    position: int,
    free: BoolArray,
    flagged: Mapping[int, str],
    is_trusted: bool,
) -> Card:
    """A flagged answer is read by itself, and without a suggestion."""
    snapshot = unread.snapshot
    answers, row = snapshot.answers, int(snapshot.answers.rows[position])
    among = free & answers.written
    among[np.array(list(flagged), int)] = False
    given = unread.given(position)
    is_plain = answers.written[row] and row not in flagged and given.score is None
    proposed = fit.scores.get(row, NO_MODEL) if is_plain else NO_MODEL
    if proposed.tick_chances:
        is_trusted = are_ticks_trusted(proposed)
    suggested = proposed if is_trusted else NO_MODEL
    close = answers.likeness.close(row, among) if is_plain else []
    return Card(
        [position, *(at for at in unread.positions(row) if at != position)],
        snapshot.question.texts[position],
        compared(snapshot, position, map(unread.positions, close[:MOST_CLOSE])),
        flagged.get(row, ""),
        suggested.score,
        suggested.tick_chances,
        given,
    )


def are_ticks_trusted(proposed: Scored) -> bool:
    """Tick by tick, since with many key points even good ticks seldom make the very total."""
    right = statistics.fmean(max(chance, 1 - chance) for _, chance in proposed.tick_chances)
    return proposed.confidence is not None and right >= MOSTLY / RECENT
