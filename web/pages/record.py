"""The printable record of a class's grading."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.audit.record import record_of
from ...grading.store.log import now
from ..context import render, set_up_workspace


def page(request: Request) -> Response:
    opened = set_up_workspace(request)
    return render(request, "record.html", record=record_of(opened.project, opened.queue), now=now())


routes = [Route("/record", page)]
