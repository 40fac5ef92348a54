"""The printable record of a class's grading."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...grading.audit.record import record_of
from ...grading.store.log import now
from ..context import render, workspace


def page(request: Request) -> Response:
    opened = workspace(request)
    if not opened.project.is_set_up:
        return RedirectResponse("/setup", 303)
    return render(request, "record.html", record=record_of(opened.project, opened.queue), now=now())


routes = [Route("/record", page)]
