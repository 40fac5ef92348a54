"""How a figure's lines look. Colour is never the only difference between two of them."""

from dataclasses import dataclass

from ..document import Figure, Role

# Okabe and Ito's palette for colour-blind readers, less the yellow that fades on white.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]

# SVG paths within -1..1.
MARKERS = [
    "M-.9,0A.9,.9 0 1 0 .9,0A.9,.9 0 1 0 -.9,0Z",
    "M-.8,-.8H.8V.8H-.8Z",
    "M0,-1L1,.8H-1Z",
    "M0,-1L1,0L0,1L-1,0Z",
    "M0,1L1,-.8H-1Z",
]


@dataclass(frozen=True)
class LineStyle:
    colour: str
    width: float
    dash: tuple[int, int] = (1, 0)
    marker: str | None = None

    @property
    def swatch(self) -> str:
        """A short piece of the line with its marker, as one path on the markers' scale."""
        drawn, skipped = self.dash
        starts = range(-11, 11, drawn + skipped)
        dashes = "".join(f"M{start / 4.5:.2f},0h{drawn / 4.5:.2f}" for start in starts)
        return (dashes if skipped else "M-2.4,0H2.4") + (self.marker or "")


_SUPPORTING: dict[Role, LineStyle] = {
    "reference": LineStyle("#24292f", 1.6),
    "bound": LineStyle("#7d8590", 1.2, (5, 3)),
    "ceiling": LineStyle("#24292f", 1.1, (1, 3)),
    "background": LineStyle("#a9b1ba", 1.1),
}


def line_styles(figure: Figure) -> dict[str, LineStyle]:
    """A style for each label, in the legend's order: results first."""
    roles = {series.label: series.role for panel in figure.panels for series in panel.series}
    results = [label for label, role in roles.items() if role == "result"]
    styles = {
        label: LineStyle(COLOURS[i % len(COLOURS)], 2.2, marker=MARKERS[i % len(MARKERS)])
        for i, label in enumerate(results)
    }
    return styles | {label: _SUPPORTING[role] for label, role in roles.items() if role != "result"}
