"""What a person is shown next while grading a project."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from ...datasets.scale import Score
from ...scorer.model import QuestionModel
from ...support.arrays import BoolArray
from ...support.messages import counted
from ..scores import NO_MODEL, ByText
from ..store.project import Project
from .answers import DistinctAnswers, Snapshot
from .contradictions import Contradiction, contradictions
from .fits import BackgroundFits, FitResult
from .likeness import Span, differences
from .progress import Progress, flags, progress, unread_in_order

MOST_CLOSE = 12  # more than these would be graded unread
MOST_COMMENTS = 8
RECENT, MOSTLY = 10, 8  # of the latest predictions, how many must have matched
SIMILAR = 0.5  # the cosine of their words, from which answers may want the same comment or regrade


@dataclass(frozen=True)
class SimilarAnswer:
    positions: list[int]
    text: str
    differences: list[Span]  # from the card's answer


@dataclass(frozen=True)
class Card:
    positions: list[int]  # the answer, then its identical copies
    text: str
    close: list[SimilarAnswer]
    reason: str  # why it is flagged, or ""
    suggestion: Score | None


def compared(snapshot: Snapshot, position: int, rows: list[int]) -> list[SimilarAnswer]:
    texts = snapshot.question.texts
    return [
        SimilarAnswer(group, texts[group[0]], differences(texts[position], texts[group[0]]))
        for group in map(snapshot.answers.positions, rows[:MOST_CLOSE])
    ]


class ReadingQueue:
    """Safe for several threads. No call waits for a fit unless it says so.

    Every call looks at the project anew, so grades from another tab or process show up.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._background = BackgroundFits()
        self._latest: dict[int, tuple[int, Snapshot]] = {}  # with its set-up's version

    def next_cards(self, number: int, count: int, skip: Iterable[int] = ()) -> list[Card]:
        """No answer is on two of them, or among the positions to `skip`."""
        snapshot, fit = self._look(number, is_open=True)
        answers, flagged = snapshot.answers, flags(snapshot, fit)
        free, cards = snapshot.unread.copy(), list[Card]()
        free[answers.rows[[at for at in skip if 0 <= at < len(answers.rows)]]] = False
        is_trusted = self._is_trusted(number)
        for row in unread_in_order(snapshot, fit):
            if len(cards) == count:
                break
            if free[row]:
                position = answers.positions(row)[0]
                cards.append(_card(snapshot, fit, position, free, flagged, is_trusted))
                shown = [position, *(close.positions[0] for close in cards[-1].close)]
                free[answers.rows[shown]] = False
        return cards

    def card_for(self, number: int, position: int) -> Card:
        """Graded or not. Its group has only answers that are not."""
        snapshot, fit = self._look(number)
        flagged, is_trusted = flags(snapshot, fit), self._is_trusted(number)
        return _card(snapshot, fit, position, snapshot.unread, flagged, is_trusted)

    def like(self, number: int, position: int) -> list[SimilarAnswer]:
        """Other students' identical answers, and then the most similar, graded or not."""
        snapshot = self._snapshot(number)
        answers, row = snapshot.answers, int(snapshot.answers.rows[position])
        among = answers.written & (answers.copies > 0) & answers.written[row]
        found = compared(
            snapshot, position, answers.likeness.nearest(row, among, MOST_CLOSE, SIMILAR)
        )
        if copies := [at for at in answers.positions(row) if at != position]:
            (same,) = compared(snapshot, position, [row])
            found.insert(0, SimilarAnswer(copies, same.text, same.differences))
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

    def progress(self, number: int, wait: bool = False) -> Progress:
        return progress(*self._look(number, wait=wait))

    def contradictions(self, number: int) -> list[Contradiction]:
        snapshot, fit = self._look(number)
        return contradictions(snapshot, fit.disputes)

    def proposals(self, number: int, *, wait: bool = True) -> ByText:
        """The model's scores. Without `wait`, they may be a few grades behind."""
        snapshot, fit = self._look(number, wait=wait)
        return {snapshot.answers.texts[row]: scored for row, scored in fit.scores.items()}

    def model(self, number: int) -> QuestionModel | None:
        """Waits for the fit. None where no written answer is graded, or the fit failed."""
        return self._background.wait(number, self._snapshot(number), for_model=True)

    def describe_model(self, number: int) -> str:
        """For the printed record. Waits for the fit."""
        if not (model := self.model(number)):
            return "No model was trained."
        return (
            "shortscore's own scorer (a Gaussian process on runs of characters and words), "
            f"trained on this computer from {counted(len(model.learned), 'graded answer')}. "
            f"Version {version('shortscore')}."
        )

    def close(self) -> None:
        self._background.close()

    def _look(
        self, number: int, *, is_open: bool = False, wait: bool = False
    ) -> tuple[Snapshot, FitResult]:
        snapshot = self._snapshot(number)
        if wait:
            self._background.wait(number, snapshot)
        return snapshot, self._background.fit(number, snapshot, is_open=is_open)

    def _snapshot(self, number: int) -> Snapshot:
        """Made under the project's lock, so that a later one never has older grades."""
        project = self.project
        with project.using() as (_, state):
            question, set_up = project.question(number), max(state.versions.values())
            made_for, latest = self._latest.get(number, (None, None))
            if latest is None or made_for != set_up:
                answers = DistinctAnswers(
                    question, project.counted(number), project.options.watch_words
                )
                latest = Snapshot(answers, question)
            elif latest.question is not question:
                latest = Snapshot(latest.answers, question)
            self._latest[number] = set_up, latest
            return latest

    def _is_trusted(self, number: int) -> bool:
        """Whether the predictions made before the latest grades mostly matched them."""
        judged = (e for e in self.project.in_force(number).values() if e.suggested is not None)
        recent = [entry.suggested == entry.score for entry in judged if entry.was_read][-RECENT:]
        return len(recent) == RECENT and sum(recent) >= MOSTLY


def _card(
    snapshot: Snapshot,
    fit: FitResult,
    position: int,
    free: BoolArray,
    flagged: dict[int, str],
    is_trusted: bool,
) -> Card:
    """A flagged answer is read by itself, and without a suggestion."""
    answers, row = snapshot.answers, int(snapshot.answers.rows[position])
    among = free & answers.written
    among[np.array(list(flagged), int)] = False
    is_plain = answers.written[row] and row not in flagged
    return Card(
        [position, *(at for at in answers.positions(row) if at != position)],
        snapshot.question.texts[position],
        compared(snapshot, position, answers.likeness.close(row, among)) if is_plain else [],
        flagged.get(row, ""),
        fit.scores.get(row, NO_MODEL).score if is_trusted and is_plain else None,
    )
