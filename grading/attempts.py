"""What a file says of each attempt: whether it was finished, and when it was made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from ..formats.answers.answer_file import AnswerFile
from ..formats.columns.layout import is_added
from ..formats.quiz_systems.headers import columns_named, tidied_names
from ..formats.quiz_systems.moodle import MOODLE
from ..formats.quiz_systems.own_sheet import OWN_SHEET
from ..formats.quiz_systems.shapes import DAY_AND_MONTH, YEAR_FIRST, holds_dates
from ..formats.tables.table import exact_key

Order = Literal["oldest-first", "newest-first", "day-first", "month-first"]

STATES = ("in progress", "overdue", "never submitted", "not started", "missing")
UNFINISHED = {"status": STATES, "state": STATES, "finished": ("false", "0")}  # by column
OTHER_DATES = re.compile(r"grad|modif|due|birth", re.IGNORECASE)


class Unordered(NamedTuple):
    """Dates that do not say which attempt came first, as they stand in the file."""

    dates: list[str]
    is_readable: bool  # but for which number is the day, and which the month


@dataclass(frozen=True)
class AttemptFacts:
    """Rows go by their position in the table. Nothing that a student wrote is looked at."""

    file: AnswerFile

    @cached_property
    def numbers(self) -> list[int]:
        """For each row, or 0 where the file does not say."""
        for column in self._named("attempt", "attempt number", "versuch"):
            found = (re.match(r"\s*(\d{1,9})", cell) for cell in self.file.table.columns[column])
            return [int(match[1]) if match else 0 for match in found]
        return [0] * len(self.file.table.row_numbers)

    @cached_property
    def unfinished(self) -> set[int]:
        """In any language, Moodle writes `-` for the time at which such an attempt ended."""
        system, columns = self.file.layout.system, self.file.table.columns
        if system is None and MOODLE.find_questions(self.file.table, tidied_names(self.file.table)):
            system = MOODLE  # one of its questions, chosen by its column
        if system in (None, OWN_SHEET):
            return set()
        signs = [(columns[c], words) for n, words in UNFINISHED.items() for c in self._named(n)]
        signs += [(cells, ("-", "'-")) for cells in (self._dates if system == MOODLE else ())]
        rows = set()
        for cells, words in signs:
            meant = {cell for cell in set(cells) if exact_key(cell) in words}
            rows |= {row for row, cell in enumerate(cells) if cell in meant}
        return rows

    def without_superseded(self, rows: list[int]) -> list[int]:
        """One student's rows, without those that a newer export has shown again, finished."""

        def start(row: int) -> object:
            return self.numbers[row], self._dates[0][row] if self._dates else row

        if len(rows) == 1 or self.unfinished.isdisjoint(rows):
            return rows
        finished = {start(row) for row in rows if row not in self.unfinished}
        return [row for row in rows if row not in self.unfinished or start(row) not in finished]

    def in_order(
        self, rows: list[int], told: Order | None, first_late_row: int | None = None
    ) -> tuple[list[int], Unordered | None]:
        """One student's rows, the earliest first: by number, then by date, then as they came."""
        late = len(self.numbers) if first_late_row is None else first_late_row
        if told == "newest-first":
            rows = [row for row in rows[::-1] if row < late] + [row for row in rows if row >= late]
        by_number = sorted(rows, key=self.numbers.__getitem__)
        if len({self.numbers[row] for row in rows}) == len(rows):
            return by_number, None
        column = next((c for c, own in enumerate(self._dates) if _differ(own, rows)), None)
        if column is None:
            return by_number, None
        cells, orders = self._dates[column], []
        for is_day_first in _readings(self._day_first[column], told):
            try:
                dates = {row: (self.numbers[row], _date(cells[row], is_day_first)) for row in rows}
            except (ValueError, OverflowError):
                break
            orders.append(sorted(rows, key=dates.__getitem__))
        if orders and orders[0] == orders[-1]:
            return orders[0], None
        if told in ("oldest-first", "newest-first"):
            return by_number, None
        return by_number, Unordered([cells[row] for row in rows], bool(orders))

    @cached_property
    def _about_attempts(self) -> list[int]:
        layout, header = self.file.layout, self.file.table.header
        taken = {layout.id, layout.prompt}
        for own in layout.answers:
            taken |= {own.text, own.wording, own.reference, own.status, *own.scores}
        return [c for c, name in enumerate(header) if c not in taken and not is_added(name)]

    def _named(self, *names: str) -> list[int]:
        return [
            c for c in columns_named(self.file.table.header, *names) if c in self._about_attempts
        ]

    @cached_property
    def _dates(self) -> list[list[str]]:
        """The columns of dates, known by their cells, so in any language."""
        table = self.file.table
        return [
            table.columns[column]
            for column in self._about_attempts
            if not OTHER_DATES.search(table.header[column]) and holds_dates(table, column)
        ]

    @cached_property
    def _day_first(self) -> list[bool | None]:
        """For each column of dates. One number above 12 tells, and dots follow only a day."""
        told = []
        for cells in self._dates:
            found = [match for cell in set(cells) if (match := DAY_AND_MONTH.match(cell.strip()))]
            is_day_first = any(int(match[1]) > 12 or "." in match[0] for match in found)
            is_month_first = any(int(match[2]) > 12 for match in found)
            told.append(is_day_first if is_day_first != is_month_first else None)
        return told


def _differ(cells: Sequence[str], rows: list[int]) -> bool:
    return len({cells[row] for row in rows}) > 1


def _readings(is_day_first: bool | None, told: Order | None) -> list[bool]:
    if is_day_first is not None:
        return [is_day_first]
    return [told == "day-first"] if told in ("day-first", "month-first") else [False, True]


def _date(cell: str, is_day_first: bool) -> datetime:
    """A file has all its times in one zone."""
    from dateutil.parser import parse

    is_day_first &= not YEAR_FIRST.match(cell.strip())
    date: datetime = parse(cell, dayfirst=is_day_first, ignoretz=True)
    return date
