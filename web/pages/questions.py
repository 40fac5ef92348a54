"""Each question's progress at a glance, and the next thing to do."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.audit.checks import Bound, SpotCheck, current_check
from ...grading.audit.spot_check import check_status
from ...grading.reading.progress import Progress
from ...grading.store.settings import QuestionSettings
from ..context import Workspace, render, set_up_workspace


class QuestionStatus(NamedTuple):
    number: int
    settings: QuestionSettings
    progress: Progress
    check: SpotCheck | None
    bound: Bound | None  # while a sign-off holds

    @property
    def is_done(self) -> bool:
        return not self.progress.left or bool(self.bound and not self.progress.flagged)

    @property
    def address(self) -> str:
        page = "answers" if self.is_done else "stop" if self.check and not self.bound else "grade"
        return f"/q/{self.number}/{page}"


def overview(request: Request) -> Response:
    opened = set_up_workspace(request)
    project = opened.project
    rows = [question_status(opened, number) for number in project.numbers("grade")]
    return render(
        request,
        "questions.html",
        rows=rows,
        next=next((row for row in rows if not row.is_done), None),
        students=len(project.students()),
        kept=[project.settings(number).title for number in project.numbers("keep")],
        skipped=[project.settings(number).title for number in project.numbers("skip")],
    )


def question_status(opened: Workspace, number: int) -> QuestionStatus:
    project, queue = opened.project, opened.queue
    progress, check = queue.progress(number), current_check(project, number)
    # Only after a sign-off, since a look at the bound ends the chance to undo a blind grade.
    spot = check_status(project, queue, number, progress) if check and check.signed else None
    bound = spot.bound if spot and spot.is_signed else None
    return QuestionStatus(number, project.settings(number), progress, check, bound)


routes = [Route("/questions", overview)]
