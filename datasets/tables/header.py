"""Which row names the columns, where a title may stand above it."""

from collections.abc import Collection, Sequence
from statistics import median_low

from ..layouts.column_names import exact_key, role_of

SEARCHED_ROWS = 30


def is_blank(row: Sequence[str]) -> bool:
    return not any(map(str.strip, row))


def extent(row: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    return max((column + 1 for column, cell in enumerate(row) if cell.strip()), default=0)


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """The header's position among the first filled rows. `expected` are names the user gave."""
    wanted = set(map(exact_key, expected))
    usual_extent = median_low(map(extent, rows))
    best, best_merit, fullest = 0, (-1, False), 0
    for position, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        roles = [cell if exact_key(cell) in wanted else role_of(cell) for cell in cells]
        known = set(roles) - {None}
        # A title has fewer cells than the header; this keeps an answer such as "text" from
        # passing for one.
        if len(cells) > fullest or all(roles) or len(known) > 1:
            convincing = len(known) > 1 or any(role in ("text", *expected) for role in known)
            merit = (len(known) if convincing else 0, extent(row) >= usual_extent)
            if merit > best_merit:
                best, best_merit = position, merit
        fullest = max(fullest, len(cells))
    return best
