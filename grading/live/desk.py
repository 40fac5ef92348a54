"""What the page asks about a project while a person grades it."""

from collections.abc import Iterable

import numpy as np

from ...datasets.results import Scored
from ...datasets.scale import Score
from ...scorer.model import QuestionModel
from ...support.arrays import BoolArray
from ...support.wording import counted
from ..project import Project
from ..scoring import NO_MODEL, score_question
from .answers import Answers, Progress
from .background import Background
from .cards import MOST_CLOSE, SIMILAR, Card, Close, compared, offered_comments
from .contradictions import Contradiction, contradictions
from .outlook import Outlook, likeliest_scores
from .standing import Standing, expectation, flags, reading_order, standing

RECENT, MOSTLY = 10, 8  # of the latest predictions, how many must have matched


class Desk:
    """Safe for several threads. No call waits for a fit unless it says so.

    Every call looks at the project anew, so grades from another tab or process show up.
    """

    expectation = staticmethod(expectation)

    def __init__(self, project: Project) -> None:
        self.project = project
        self._background = Background()
        self._latest: dict[int, tuple[int, Progress]] = {}  # with its set-up's version

    def next_cards(self, number: int, count: int, skip: Iterable[int] = ()) -> list[Card]:
        """No answer is on two of them, or among the positions to `skip`."""
        progress, outlook = self._look(number, is_open=True)
        answers, flagged = progress.answers, flags(progress, outlook)
        free, cards = progress.unread.copy(), list[Card]()
        free[answers.rows[[at for at in skip if 0 <= at < len(answers.rows)]]] = False
        is_trusted = self._is_trusted(number)
        for row in reading_order(progress, outlook):
            if len(cards) == count:
                break
            if free[row]:
                position = answers.positions(row)[0]
                cards.append(_card(progress, outlook, position, free, flagged, is_trusted))
                shown = [position, *(close.positions[0] for close in cards[-1].close)]
                free[answers.rows[shown]] = False
        return cards

    def card_for(self, number: int, position: int) -> Card:
        """Graded or not. Its group has only answers that are not."""
        progress, outlook = self._look(number)
        flagged, is_trusted = flags(progress, outlook), self._is_trusted(number)
        return _card(progress, outlook, position, progress.unread, flagged, is_trusted)

    def like(self, number: int, position: int) -> list[Close]:
        """Other students' identical answers, and then the most similar, graded or not."""
        progress = self._progress(number)
        answers, row = progress.answers, int(progress.answers.rows[position])
        among = answers.written & (answers.copies > 0) & answers.written[row]
        found = compared(
            progress, position, answers.likeness.nearest(row, among, MOST_CLOSE, SIMILAR)
        )
        if copies := [at for at in answers.positions(row) if at != position]:
            (same,) = compared(progress, position, [row])
            found.insert(0, Close(copies, same.text, same.differences))
        return found

    def offered_comments(self, number: int, position: int) -> list[str]:
        comments = self.project.comments(number)
        return offered_comments(self._progress(number), position, comments)

    def predicted(self, number: int, position: int) -> Score | None:
        """Shown or not, to be stored with a grade. None where the answer has a grade already."""
        progress, outlook = self._look(number)
        row = progress.answers.rows[position]
        return None if progress.graded[row] else outlook.scores.get(row, NO_MODEL).score

    def standing(self, number: int, wait: bool = False) -> Standing:
        return standing(*self._look(number, wait=wait))

    def contradictions(self, number: int) -> list[Contradiction]:
        progress, outlook = self._look(number)
        return contradictions(progress, outlook.disputes)

    def scores(self, number: int, wait: bool = True) -> list[Scored]:
        """One for each position. Without `wait`, the model's may be a few grades behind."""
        progress, outlook = self._look(number, wait=wait)
        plain = score_question(progress.question, None, likeliest_scores(progress))
        return [
            outlook.scores.get(row, scored) if scored.score is None else scored
            for row, scored in zip(progress.answers.rows.tolist(), plain, strict=True)
        ]

    def model(self, number: int) -> QuestionModel | None:
        """Waits for the fit. None where no written answer is graded, or the fit failed."""
        return self._background.wait(number, self._progress(number), for_model=True)

    def describe_model(self, number: int) -> str:
        """For the printed record. Waits for the fit."""
        if not (model := self.model(number)):
            return "No model was trained."
        return (
            "shortscore's own scorer (a Gaussian process on runs of characters and words), "
            f"trained on this computer from {counted(len(model.learned), 'graded answer')}."
        )

    def close(self) -> None:
        self._background.close()

    def _look(
        self, number: int, *, is_open: bool = False, wait: bool = False
    ) -> tuple[Progress, Outlook]:
        progress = self._progress(number)
        if wait:
            self._background.wait(number, progress)
        return progress, self._background.outlook(number, progress, is_open=is_open)

    def _progress(self, number: int) -> Progress:
        """Made under the project's lock, so that a later one never has older grades."""
        project = self.project
        with project.using() as (_, state):
            question, set_up = project.question(number), max(state.versions.values())
            made_for, latest = self._latest.get(number, (None, None))
            if latest is None or made_for != set_up:
                answers = Answers(question, project.counted(number), project.options.watch_words)
                latest = Progress(answers, question)
            elif latest.question is not question:
                latest = Progress(latest.answers, question)
            self._latest[number] = set_up, latest
            return latest

    def _is_trusted(self, number: int) -> bool:
        """Whether the predictions made before the latest grades mostly matched them."""
        judged = (e for e in self.project.in_force(number).values() if e.suggested is not None)
        recent = [entry.suggested == entry.score for entry in judged if entry.was_read][-RECENT:]
        return len(recent) == RECENT and sum(recent) >= MOSTLY


def _card(
    progress: Progress,
    outlook: Outlook,
    position: int,
    free: BoolArray,
    flagged: dict[int, str],
    is_trusted: bool,
) -> Card:
    """A flagged answer is read by itself, and without a suggestion."""
    answers, row = progress.answers, int(progress.answers.rows[position])
    among = free & answers.written
    among[np.array(list(flagged), int)] = False
    is_plain = answers.written[row] and row not in flagged
    return Card(
        [position, *(at for at in answers.positions(row) if at != position)],
        progress.question.texts[position],
        compared(progress, position, answers.likeness.close(row, among)) if is_plain else [],
        flagged.get(row, ""),
        outlook.scores.get(row, NO_MODEL).score if is_trusted and is_plain else None,
    )
