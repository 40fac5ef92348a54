"""A gradebook after the filling: the file, what became of each student, and what is to be asked."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .queries import Query

Outcome = Literal[
    "filled",
    "unmatched",
    "no total",
    "excused",
    "locked",
    "waiting",
    "incomplete",
    "out of range",
    "kept",
]
BY_NAME_ONLY = "only the name matches"


class Entry(NamedTuple):
    """What became of one student. `row` and `before` are the gradebook's."""

    student: str
    outcome: Outcome
    grade: str = ""
    row: int | None = None
    before: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Filled:
    content: bytes | None  # None while there are stops
    entries: list[Entry]
    queries: list[Query]  # the answered ones too
    unanswered: list[Query]
    remarks: list[str]
    matches_nobody: bool  # not even by name

    @property
    def stops(self) -> list[Query]:
        return [query for query in self.unanswered if query.stops]

    @property
    def offers(self) -> list[Query]:
        return [query for query in self.unanswered if not query.stops]

    def having(self, outcome: Outcome) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome == outcome]
