"""What each format's reader hands to `read_table`: the rows from the header on."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low

from .table import exact_key

SEARCHED_ROWS = 30


@dataclass(frozen=True)
class Grid:
    """Filled rows from the header on, of any length, with the numbers that the user sees."""

    rows: list[list[str]]
    row_numbers: list[int]
    separator: str = ""
    remarks: tuple[str, ...] = ()


def number_text(number: float) -> str:
    """The shortest text that loses no digit, with 2.0 as 2 and 1e-05 as 0.00001."""
    text = repr(number).removesuffix(".0")
    return f"{Decimal(text):f}" if "e" in text and 1e-9 <= abs(number) < 1e21 else text


@dataclass(frozen=True)
class KnownNames:
    """What tells column names from other cells. `role_of` knows the usual names, `main_role` is
    the role of the column that is sought, and `expected` are names that the user gave."""

    role_of: Callable[[str], str | None]
    main_role: str
    expected: Collection[str] = ()

    def is_expected(self, name: str) -> bool:
        return any(exact_key(name) == exact_key(expected) for expected in self.expected)

    def is_sought(self, name: str) -> bool:
        return self.is_expected(name) or self.role_of(name) == self.main_role


def is_blank(row: Sequence[str]) -> bool:
    return not any(map(str.strip, row))


def extent(row: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    return max((column + 1 for column, cell in enumerate(row) if cell.strip()), default=0)


def find_header(rows: Sequence[Sequence[str]], known_names: KnownNames) -> int:
    """The header's position among the first filled rows."""
    usual_extent = median_low(map(extent, rows))
    best, best_merit, fullest = 0, (-1, False), 0
    for position, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        roles = [
            cell if known_names.is_expected(cell) else known_names.role_of(cell) for cell in cells
        ]
        known = set(roles) - {None}
        # A title has fewer cells than the header; this keeps an answer such as "text" from
        # passing for one.
        if len(cells) > fullest or all(roles) or len(known) > 1:
            convincing = len(known) > 1 or any(map(known_names.is_sought, cells))
            merit = (len(known) if convincing else 0, extent(row) >= usual_extent)
            if merit > best_merit:
                best, best_merit = position, merit
        fullest = max(fullest, len(cells))
    return best
