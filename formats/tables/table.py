"""A user's file or DataFrame as columns of text, and how its columns' names are told apart."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...support.errors import ShortscoreError
from ...support.spreadsheet_text import unguard
from ...support.wording import shortened

SHOWN_COLUMNS = 30


def exact_key(name: str) -> str:
    """Equal for names that differ in case and white space alone."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def numbered_apart(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3), ... after those that repeat."""
    distinct: dict[str, str] = {}
    for name in names:
        candidate, count = name, 1
        while exact_key(candidate) in distinct:
            count += 1
            candidate = f"{name} ({count})"
        distinct[exact_key(candidate)] = candidate
    return list(distinct.values())


def without_repeats(names: Sequence[str]) -> list[str]:
    """Names for keys, which may differ in case alone: they are numbered only if some are equal."""
    return list(names) if len(set(names)) == len(names) else numbered_apart(names)


@dataclass(frozen=True)
class Table:
    """Cells as typed, "" where empty. Names in `header` may repeat. Empty rows are left out.

    `name` is what messages call it. `row_numbers` are the ones a spreadsheet shows, or positions
    in the DataFrame from 0. `separator` is "" unless the file had one. `damaged` has the row and
    column of each cell that a spreadsheet turned into an error, such as #NAME?.
    """

    name: str
    header: list[str]
    columns: list[list[str]]
    row_numbers: list[int]
    separator: str = ""
    damaged: frozenset[tuple[int, int]] = frozenset()
    path: Path | None = None
    frame: object | None = field(default=None, compare=False, repr=False)

    def named(self, name: str) -> list[int]:
        """The columns of that name. Letter case counts only where it tells two apart."""
        key = exact_key(unguard(name))
        alike = [c for c, own in enumerate(self.header) if exact_key(unguard(own)) == key]
        return [column for column in alike if self.header[column] == name] or alike

    def find(self, name: str, flag: str) -> int:
        found = self.named(name)
        if not found:
            raise ShortscoreError(
                f"{self.name} has no column '{name}'. Give {flag} one of: {self.listed_columns()}."
            )
        if len(found) > 1:
            raise ShortscoreError(
                f"{self.name} has {len(found)} columns named '{name}'. "
                f"Rename the one you mean, and give that name to {flag}."
            )
        return found[0]

    def listed_columns(self) -> str:
        names = [f"'{shortened(name)}'" for name in self.header[:SHOWN_COLUMNS]]
        return ", ".join(names) + (", ..." if len(self.header) > SHOWN_COLUMNS else "")

    def where(self, row: int, column: int) -> str:
        """A cell's place, for messages."""
        name = shortened(self.header[column])
        return f"{self.name}, row {self.row_numbers[row]}, column '{name}'"
