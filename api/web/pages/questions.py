"""Each question's progress at a glance, and the next thing to do."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ....grading.live import Standing
from ....grading.project import QuestionSettings
from ....grading.spot_check import Check, current_check
from ..context import render, workspace
from ..workspace import Workspace


class Row(NamedTuple):
    number: int
    settings: QuestionSettings
    standing: Standing
    check: Check | None

    @property
    def is_done(self) -> bool:
        return not self.standing.left or bool(
            self.check and self.check.signed and not self.standing.flagged
        )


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
    check = current_check(opened.project, number)
    return Row(number, opened.project.settings(number), opened.desk.standing(number), check)


routes = [Route("/questions", overview)]
