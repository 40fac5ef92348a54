"""When to stop: what was read, what is probably wrong, and what a spot check has shown."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...datasets.scale import score_name
from ...grading.live import Contradiction, Span
from ...grading.live.contradictions import CLOSE
from ...grading.live.differences import differences
from ...grading.project import Project
from ...grading.project.log import FINISH
from ...grading.spot_check import prospects
from ...scorer.agreement import FEWEST_GRADES
from ...support.errors import ShortscoreError
from .. import picture
from ..changes import scale_names
from ..context import question_number, render, workspace


class Side(NamedTuple):
    """One of two answers whose grades contradict each other."""

    positions: list[int]  # with the copies that have the same grade, which follow it
    spans: list[Span]
    grade: str


def page(request: Request) -> Response:
    """It waits for the model only with `?wait`, which the page asks for once it is on screen."""
    opened, number = workspace(request), question_number(request)
    project, desk = opened.project, opened.desk
    if not project.is_set_up:
        return RedirectResponse("/setup", 303)
    if project.settings(number).use != "grade":
        raise ShortscoreError("This question is not graded here. You can change that in Set-up.")
    seen, standing = project.revision, desk.standing(number, wait="wait" in request.query_params)
    points = picture.curve(standing)
    return render(
        request,
        "stop.html",
        seen=seen,
        scale=scale_names(project, number),
        standing=standing,
        fewest=FEWEST_GRADES,
        bar=picture.bar(standing),
        points=points,
        later=picture.a_little_later(points),
        pairs=[
            (each.reason, _sides(project, number, each)) for each in desk.contradictions(number)
        ],
        spot=prospects(project, desk, number, standing),
        is_finished=bool(project.records(FINISH)),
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
