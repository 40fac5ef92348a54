"""Each question's progress at a glance, and the next thing to do."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...grading.live import Standing
from ...grading.project import QuestionSettings
from ...grading.spot_check import Bound, Check, current_check, prospects
from ..context import render, workspace
from ..workspace import Workspace


class Row(NamedTuple):
    number: int
    settings: QuestionSettings
    standing: Standing
    check: Check | None
    bound: Bound | None  # while a sign-off holds

    @property
    def is_done(self) -> bool:
        return not self.standing.left or bool(self.bound and not self.standing.flagged)

    @property
    def address(self) -> str:
        page = "answers" if self.is_done else "stop" if self.check and not self.bound else "grade"
        return f"/q/{self.number}/{page}"


def overview(request: Request) -> Response:
    opened = workspace(request)
    project = opened.project
    if not project.is_set_up:
        return RedirectResponse("/setup", 303)
    rows = [question_row(opened, number) for number in project.numbers("grade")]
    return render(
        request,
        "questions.html",
        rows=rows,
        next=next((row for row in rows if not row.is_done), None),
        students=len(project.students()),
        kept=[project.settings(number).id for number in project.numbers("keep")],
        skipped=[project.settings(number).id for number in project.numbers("skip")],
    )


def question_row(opened: Workspace, number: int) -> Row:
    project, desk = opened.project, opened.desk
    standing, check = desk.standing(number), current_check(project, number)
    # Only after a sign-off, since a look at the bound ends the chance to undo a blind grade.
    spot = prospects(project, desk, number, standing) if check and check.signed else None
    bound = spot.bound if spot and spot.is_signed else None
    return Row(number, project.settings(number), standing, check, bound)


routes = [Route("/questions", overview)]
