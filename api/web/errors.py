"""Whatever goes wrong reaches the user as a sentence: on a page, or as {"error": ...}."""

import errno
import json
import sqlite3

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from ...support.errors import ShortscoreError
from .context import render
from .guards import wants_page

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
    from ...grading.project import Conflict

    if isinstance(error, HTTPException):
        is_bare = error.detail == "Not Found"
        return error.status_code, "There is nothing at this address." if is_bare else error.detail
    if isinstance(error, ShortscoreError):
        return 409 if isinstance(error, Conflict) else 507 if _is_full(error) else 400, str(error)
    if _is_full(error):
        return 507, "The disk is full, so this was not saved. Make room, and try again."
    if isinstance(error, OSError):
        return 400, f"{error.filename or 'A file'}: {error.strerror}. Mend that, and try again."
    if isinstance(error, UNREADABLE):
        return 400, "The request could not be read. Reload the page, and try again."
    return 500, "Something went wrong in shortscore. Every grade that was confirmed is safe."


def _is_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if isinstance(error, sqlite3.Error):
        return error.sqlite_errorcode == sqlite3.SQLITE_FULL
    return error is not None and _is_full(error.__cause__ or error.__context__)
