"""The pages, the static files and the error pages, as one application."""

import errno
import json
import mimetypes
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..grading.store.database import DiskFull
from ..grading.store.log import Conflict
from ..support.messages import ShortscoreError
from . import pages
from .context import REPLACED, Workspace, render, stale_tab
from .server import wants_page
from .wording import for_the_page

STATUSES = {Conflict: 409, DiskFull: 507, ShortscoreError: 400}
UNREADABLE = (json.JSONDecodeError, UnicodeError, msgspec.DecodeError, ClientDisconnect)
# Python asks the Windows registry, where other programs may have put anything.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
HANDLED = (HTTPException, ShortscoreError, OSError, *UNREADABLE, Exception)


def explain(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(error)
    response: Response = JSONResponse({"error": message}, status)
    if wants_page(request):
        response = render(request, "error.html", status, message=message, code=status)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        is_bare = error.detail == "Not Found"
        return error.status_code, "There is nothing at this address." if is_bare else error.detail
    if isinstance(error, ShortscoreError):
        statuses = (status for kind, status in STATUSES.items() if isinstance(error, kind))
        return next(statuses), for_the_page(str(error))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return 507, "The disk is full, so this was not saved. Make room, and try again."
    if isinstance(error, OSError):
        return 400, f"{error.filename or 'A file'}: {error.strerror}. Mend that, and try again."
    if isinstance(error, UNREADABLE):
        return 400, "The request could not be read. Reload the page, and try again."
    return 500, "Something went wrong in shortscore. Every grade that was confirmed is safe."


def create_app(workspace: Workspace | None, folder: Path) -> Starlette:
    """`folder` is where projects are looked for, and where new ones are made."""
    for suffix, type in TYPES.items():
        mimetypes.add_type(type, suffix)
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app = Starlette(
        routes=[Route("/alive", alive), static, *pages.routes],
        exception_handlers=dict.fromkeys(HANDLED, explain),
    )
    app.state.workspace, app.state.folder = workspace, folder
    app.state.closed = set()  # the ids of the workspaces that were open before
    return app


def alive(request: Request) -> JSONResponse:
    """Every visible tab asks, again and again, whether it still shows the open project."""
    opened = request.app.state.workspace
    try:
        trouble = stale_tab(request)
    except ShortscoreError as error:  # its file is gone, or what took its place is damaged
        trouble = for_the_page(str(error))
    reply = {"project": opened and opened.key, "trouble": trouble}
    return JSONResponse(reply | {"is_replaced": trouble == REPLACED})
