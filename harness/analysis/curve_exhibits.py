"""Curves as the lines of a figure and the rows of a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...support.wording import counted, span
from .curves import Curve
from .exhibits import Column, Point, Role, Series, Table, Value

ALL_DATA_LABEL = "all data"


@dataclass(frozen=True)
class CurveRow:
    labels: list[Value]
    curve: Curve
    all_data: Curve = field(default_factory=Curve)
    extras: list[Value] = field(default_factory=list)


def line(label: str, curve: Curve, prompts: int, role: Role = "result", rate: int = 1) -> Series:
    """`prompts` is how many a whole point has. `rate` multiplies each size into a cost."""
    points = [
        Point(size * rate, kappa, size in curve.failures or _prompts_at(curve, size) < prompts)
        for size in curve.sizes
        if (kappa := curve.at(size)) is not None
    ]
    return Series(label, points, role)


def ceiling(all_data: Curve, sizes: Sequence[float]) -> Series:
    """The all-data kappa, as a level line across the sizes."""
    kappa = all_data.overall()
    ends = [min(sizes), max(sizes)] if sizes else []
    points = [] if kappa is None else [Point(size, kappa) for size in ends]
    return Series(ALL_DATA_LABEL, points, "ceiling")


def size_table(
    id: str,
    title: str,
    label_titles: Sequence[str],
    rows: Iterable[CurveRow],
    *,
    extra_columns: Sequence[Column] = (),
    notes: Sequence[str] = (),
    detail: bool = False,
) -> Table:
    """Kappa with one row for each curve and one column for each size."""
    kept = [row for row in rows if row.curve or row.all_data]
    sizes = sorted({size for row in kept for size in row.curve.sizes})
    has_all_data = any(row.all_data for row in kept)
    columns = [Column(label, "text") for label in label_titles]
    columns += [Column(f"{size:,}") for size in sizes] + [Column("all")] * has_all_data
    values = [
        [*row.labels, *map(row.curve.at, sizes)]
        + [row.all_data.overall()] * has_all_data
        + row.extras
        for row in kept
    ]
    caveats = uneven_prompts_note(row.curve for row in kept)
    caveats += failure_note(curve for row in kept for curve in (row.curve, row.all_data))
    return Table(id, title, [*columns, *extra_columns], values, [*notes, *caveats], detail)


def prompt_rows(prompts: Iterable[str], curve: Curve, all_data: Curve) -> list[CurveRow]:
    return [CurveRow([p], _only(curve, p), _only(all_data, p)) for p in prompts]


def repeats_of(curves: Iterable[Curve]) -> str:
    """Such as '20' or '3–20'."""
    return span([cell.repeats for curve in curves for *_, cell in curve.each_cell()] or [0])


def failure_note(curves: Iterable[Curve]) -> list[str]:
    # A curve's best and worst share its failures, which must count once.
    distinct: dict[int, Mapping[int, int]] = {id(c.failures): c.failures for c in curves}
    failed = sum(sum(failures.values()) for failures in distinct.values())
    return [f"Missing from these values: {counted(failed, 'failed fit')}."] if failed else []


def uneven_prompts_note(curves: Iterable[Curve]) -> list[str]:
    counts = {_prompts_at(curve, size) for curve in curves for size in curve.sizes}
    if len(counts) < 2:
        return []
    return [f"Values rest on {span(counts)} prompts, so not every two can be compared directly."]


def _prompts_at(curve: Curve, size: int) -> int:
    return sum(cell.prompts for cell in curve.cells[size].values())


def _only(curve: Curve, prompt: str) -> Curve:
    cells = {size: {p: cell} for size, p, cell in curve.each_cell() if p == prompt}
    return Curve(cells, curve.failures)
