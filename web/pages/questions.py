"""Each question's progress at a glance, and the next thing to do."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.reading.progress import Progress
from ...grading.store.settings import QuestionSettings
from ...support.messages import shortened
from ..context import Workspace, render, set_up_workspace


class QuestionStatus(NamedTuple):
    number: int
    settings: QuestionSettings
    progress: Progress

    @property
    def is_done(self) -> bool:
        return not self.progress.waiting

    @property
    def is_behind(self) -> bool:
        """What waits may change once the model has seen every grade."""
        return bool(self.progress.left and self.progress.is_begun and not self.progress.is_fresh)

    @property
    def address(self) -> str:
        progress = self.progress
        is_to_decide = progress.would_rescore or (progress.decisions.check and progress.held_back)
        page = "answers" if self.is_done else "stop" if is_to_decide else "grade"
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
    return QuestionStatus(number, opened.project.settings(number), opened.queue.progress(number))


def next_step(opened: Workspace, number: int) -> dict[str, str]:
    """The next question that still needs a person, or else the finish."""
    project = opened.project
    others = (other for other in project.numbers("grade") if other != number)
    for other in sorted(others, key=lambda other: other < number):
        if not question_status(opened, other).is_done:
            label = f"Go on to {shortened(project.settings(other).title)}"
            return {"href": f"/q/{other}/grade", "label": label}
    return {"href": "/finish", "label": "Go on to Finish"}


routes = [Route("/questions", overview)]
