"""The geometry of the picture on the page "When to stop"."""

from typing import NamedTuple

from ..grading.live.standing import MORE, Standing

LEFT, RIGHT = 0, 660  # of the bar
PLOT_LEFT, PLOT_RIGHT, TOP, BOTTOM = 48, 650, 138, 258  # of the curve


class Part(NamedTuple):
    kind: str
    x: float
    width: float


class Point(NamedTuple):
    more: int
    wrong: float
    x: float
    y: float


def bar(standing: Standing) -> list[Part]:
    """All the answers: those settled, the rest, and the wrong ones among the rest."""
    wrong = standing.probably_wrong or 0
    counts = {
        "read": standing.answers - standing.left,
        "rest": standing.left - wrong,
        "wrong": wrong,
    }
    parts, x = [], float(LEFT)
    for kind, count in counts.items():
        width = (RIGHT - LEFT) * count / max(standing.answers, 1)
        parts.append(Part(kind, round(x, 1), round(width, 1)))
        x += width
    return parts


def curve(standing: Standing) -> list[Point]:
    """Empty where there is no estimate."""
    if not standing.curve:
        return []
    most, worst = standing.curve[-1][0], max(standing.curve[0][1], 1)
    return [
        Point(
            more,
            wrong,
            round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * more / most, 1),
            round(BOTTOM - (BOTTOM - TOP) * wrong / worst, 1),
        )
        for more, wrong in standing.curve
    ]


def a_little_later(points: list[Point]) -> Point | None:
    return next((point for point in reversed(points) if point.more <= MORE), None)
