"""Which row names the columns, where a title may stand above it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import median_low

from .names import exact_key

SEARCHED_ROWS = 30


@dataclass(frozen=True)
class HeaderClues:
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


def find_header(rows: Sequence[Sequence[str]], clues: HeaderClues) -> int:
    """The header's position among the first filled rows."""
    usual_extent = median_low(map(extent, rows))
    best, best_merit, fullest = 0, (-1, False), 0
    for position, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        roles = [cell if clues.is_expected(cell) else clues.role_of(cell) for cell in cells]
        known = set(roles) - {None}
        # A title has fewer cells than the header; this keeps an answer such as "text" from
        # passing for one.
        if len(cells) > fullest or all(roles) or len(known) > 1:
            convincing = len(known) > 1 or any(map(clues.is_sought, cells))
            merit = (len(known) if convincing else 0, extent(row) >= usual_extent)
            if merit > best_merit:
                best, best_merit = position, merit
        fullest = max(fullest, len(cells))
    return best
