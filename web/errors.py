"""Whatever goes wrong reaches the user as a sentence: on a page, or as {"error": ...}."""

import errno
import json

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from ..grading.project import Conflict, DiskFull
from ..support.errors import ShortscoreError
from .context import render
from .guards import wants_page

STATUSES = {Conflict: 409, DiskFull: 507, ShortscoreError: 400}
UNREADABLE = (json.JSONDecodeError, UnicodeError, msgspec.DecodeError, ClientDisconnect)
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
        return next(statuses), str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return 507, "The disk is full, so this was not saved. Make room, and try again."
    if isinstance(error, OSError):
        return 400, f"{error.filename or 'A file'}: {error.strerror}. Mend that, and try again."
    if isinstance(error, UNREADABLE):
        return 400, "The request could not be read. Reload the page, and try again."
    return 500, "Something went wrong in shortscore. Every grade that was confirmed is safe."
