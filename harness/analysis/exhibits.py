"""Tables and figures as plain data, so that any format can be made from them."""

from collections.abc import Sized
from dataclasses import dataclass, field
from typing import Literal

Value = str | int | float | None
# "shaded" is a share that a page also shows as a tint.
ColumnKind = Literal["text", "count", "kappa", "gap", "decimal", "share", "shaded", "seconds"]

# What a line is for. Reports choose its look.
Role = Literal["result", "reference", "bound", "ceiling", "background"]


@dataclass(frozen=True)
class Column:
    title: str
    kind: ColumnKind = "kappa"


@dataclass(frozen=True)
class Table:
    """Rows hold unrounded values, and None where nothing was measured."""

    id: str
    title: str
    columns: list[Column]
    rows: list[list[Value]]
    notes: list[str] = field(default_factory=list)
    detail: bool = False  # for looking things up: a report may fold it away
    signature: str = ""


@dataclass(frozen=True)
class Point:
    size: float  # or seconds, in a figure against time
    kappa: float
    partial: bool = False  # it lacks some of the run's prompts, or some of its fits failed
    low: float | None = None  # the ends of its interval
    high: float | None = None


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]
    role: Role = "result"


@dataclass(frozen=True)
class Panel:
    title: str
    series: list[Series]


@dataclass(frozen=True)
class Figure:
    """Kappa against the amount of grading. A label means the same in every panel."""

    id: str
    title: str
    panels: list[Panel]
    notes: list[str] = field(default_factory=list)
    size_title: str = "Answers graded"
    kappa_title: str = "Quadratic weighted kappa"
    against_time: bool = False
    signature: str = ""

    @property
    def points(self) -> list[Point]:
        return [p for panel in self.panels for series in panel.series for p in series.points]


@dataclass(frozen=True)
class Answer:
    """A headline result in words."""

    title: str
    text: str
    basis: str  # what it rests on
    signature: str


Block = str | Answer | Table | Figure  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: list[Block]


def section(id: str, title: str, blocks: list[Block]) -> Section:
    """A section without the paragraphs, tables and figures that the run has no data for."""
    return Section(id, title, [block for block in blocks if _content(block)])


def _content(block: Block) -> Sized:
    if isinstance(block, Figure):
        return block.panels
    if isinstance(block, Answer):
        return block.text
    return block.rows if isinstance(block, Table) else block


def panels_with_results(panels: list[Panel]) -> list[Panel]:
    """Drop empty lines, then the panels that have nothing left but lines to compare with."""
    trimmed = [Panel(p.title, [series for series in p.series if series.points]) for p in panels]
    return [p for p in trimmed if any(series.role == "result" for series in p.series)]
