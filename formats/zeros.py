"""Tells a grade of 0 from the 0 that quiz systems show until an answer is graded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..datasets.scale import Score
from ..support.errors import ShortscoreError
from ..support.notes import note
from ..support.wording import shortened, some_of
from .answer_file import Place
from .tables.names import exact_key
from .tables.table import Table

Zeros = Literal["graded", "ungraded"]

DOUBTFUL_SHARE = 0.75
# A spreadsheet saves true and false in its own language.
GRADED = {"graded", "true", "1", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"}
NOT_GRADED = {"not graded", "ungraded", "needs grading", "waiting", "pending", "", "false", "0"}
NOT_GRADED |= {"no", "falsch", "faux", "falso", "onwaar", "not attempted", "did not attempt"}
CURE = "Give --zeros ungraded if they only stand for answers not graded yet, or --zeros graded."
THROUGHOUT = (
    "has 0 points throughout, as quiz systems show before grading, so it counts as not graded. "
    "If those are grades, give --zeros graded."
)
SOME = "has some scores of 0, which count as grades. If they are not, give --zeros ungraded."
DESPITE_STATUS = "has points for answers whose status is not graded. They count as grades."


@dataclass
class ZeroRule:
    """Judges the questions of one export, and then says once what it assumed of them."""

    table: Table
    _assumed: dict[str, list[str]] = field(default_factory=dict)

    def grades(
        self, question: str, place: Place, scores: Sequence[Score | None], zeros: Zeros | None
    ) -> list[Score | None]:
        """The scores without the placeholders."""
        if (status := place.columns.status) is None:
            if (zeros or self._guess(question, scores)) == "graded":
                return list(scores)
            return [None if score == 0 else score for score in scores]
        grades = []
        for row, score in zip(place.rows, scores, strict=True):
            is_placeholder = score == 0 and not self._is_graded(row, status, zeros)
            grades.append(None if is_placeholder else score)
        statuses = (exact_key(self.table.columns[status][row]) for row in place.rows)
        if any(s in NOT_GRADED for s, score in zip(statuses, scores, strict=True) if score):
            self._assumed.setdefault(DESPITE_STATUS, []).append(question)
        return grades

    def say_what_was_assumed(self) -> None:
        for assumption, questions in self._assumed.items():
            which = some_of([f"'{shortened(question, 40)}'" for question in questions], 3)
            which = f"each of {which}" if questions[1:] else which
            note(f"{self.table.name}: {which} {assumption}")

    def _guess(self, question: str, scores: Sequence[Score | None]) -> Zeros:
        zeros, given = scores.count(0), len(scores) - scores.count(None)
        if DOUBTFUL_SHARE * given < zeros < given:
            raise ShortscoreError(
                f"In {self.table.name}, {zeros:,} of the {given:,} scores for "
                f"'{shortened(question)}' are 0, and the file does not say if they are grades. "
                + CURE
            )
        if zeros:
            self._assumed.setdefault(THROUGHOUT if zeros == given else SOME, []).append(question)
        return "ungraded" if zeros == given else "graded"

    def _is_graded(self, row: int, column: int, zeros: Zeros | None) -> bool:
        status = exact_key(cell := self.table.columns[column][row])
        if status in GRADED or status in NOT_GRADED:
            return status in GRADED
        if zeros is None:
            raise ShortscoreError(
                f"{self.table.where(row, column)}: '{shortened(cell)}' does not say whether "
                f"scores of 0 are grades. {CURE}"
            )
        return zeros == "graded"
