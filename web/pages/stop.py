"""When to stop: what was read, what is probably wrong, and what a spot check has shown."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...datasets.scale import score_name
from ...grading.audit.spot_check import check_status
from ...grading.reading.contradictions import CLOSE, Contradiction
from ...grading.reading.likeness import Span, differences
from ...grading.reading.progress import MORE, Progress
from ...grading.store.project import Project
from ...grading.store.records import Finish
from ...scorer.expected_kappa import FEWEST_GRADES
from ...support.messages import ShortscoreError
from ..context import question_number, render, scale_names, set_up_workspace

LEFT, RIGHT = 0, 660  # of the bar
PLOT_LEFT, PLOT_RIGHT, TOP, BOTTOM = 48, 650, 138, 258  # of the curve


class BarPart(NamedTuple):
    kind: str
    x: float
    width: float


class PlotPoint(NamedTuple):
    more: int
    wrong: float
    x: float
    y: float


def bar(progress: Progress) -> list[BarPart]:
    """All the answers: those settled, the rest, and the wrong ones among the rest."""
    wrong = progress.probably_wrong or 0
    counts = {
        "read": progress.answers - progress.left,
        "rest": progress.left - wrong,
        "wrong": wrong,
    }
    parts, x = [], float(LEFT)
    for kind, count in counts.items():
        width = (RIGHT - LEFT) * count / max(progress.answers, 1)
        parts.append(BarPart(kind, round(x, 1), round(width, 1)))
        x += width
    return parts


def curve(progress: Progress) -> list[PlotPoint]:
    """Empty where there is no estimate."""
    if not progress.curve:
        return []
    most, worst = progress.curve[-1][0], max(progress.curve[0][1], 1)
    return [
        PlotPoint(
            more,
            wrong,
            round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * more / most, 1),
            round(BOTTOM - (BOTTOM - TOP) * wrong / worst, 1),
        )
        for more, wrong in progress.curve
    ]


def a_little_later(points: list[PlotPoint]) -> PlotPoint | None:
    return next((point for point in reversed(points) if point.more <= MORE), None)


class Side(NamedTuple):
    """One of two answers whose grades contradict each other."""

    positions: list[int]  # with the copies that have the same grade, which follow it
    spans: list[Span]
    grade: str


def page(request: Request) -> Response:
    """It waits for the model only with `?wait`, which the page asks for once it is on screen."""
    opened, number = set_up_workspace(request), question_number(request)
    project, queue = opened.project, opened.queue
    if project.settings(number).use != "grade":
        raise ShortscoreError("This question is not graded here. You can change that in Set-up.")
    seen, progress = project.revision, queue.progress(number, wait="wait" in request.query_params)
    points = curve(progress)
    return render(
        request,
        "stop.html",
        seen=seen,
        scale=scale_names(project, number),
        progress=progress,
        fewest=FEWEST_GRADES,
        bar=bar(progress),
        points=points,
        later=a_little_later(points),
        pairs=[
            (each.reason, _sides(project, number, each)) for each in queue.contradictions(number)
        ],
        spot=check_status(project, queue, number, progress),
        is_finished=bool(project.records(Finish)),
    )


def _sides(project: Project, number: int, pair: Contradiction) -> list[Side]:
    question, sides = project.question(number), []
    for position, grade, text, other in zip(
        pair.positions, pair.grades, pair.texts, pair.texts[::-1], strict=True
    ):
        answers = enumerate(zip(question.keys, question.grades, strict=True))
        copies = [at for at, own in answers if own == (question.keys[position], grade)]
        spans = differences(other if pair.reason == CLOSE else text, text)
        sides.append(Side(copies or [position], spans, score_name(grade)))
    return sides


routes = [Route("/q/{number:int}/stop", page)]
