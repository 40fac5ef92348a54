"""What the pages share: the open project, the question in the address, templates and paging."""

import math
import os
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Generic, NamedTuple, TypeVar
from urllib.parse import quote

import jinja2
import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from ..datasets.results import Origin
from ..datasets.scale import Score, readable_score, score_name
from ..grading.reading.queue import ReadingQueue
from ..grading.store.project import Project
from ..support.files import cache_folder, write_bytes
from ..support.messages import counted, shortened, some_of
from .grades import choices, ticks_in_words, ticks_json
from .server import RESTARTED
from .wording import for_the_page

MOST_RECENT = 10
REPLACED = "Another copy was put in place of this project's file. Reload this page to see it."
OTHER_PROJECT = "Another project is open now. Reload this page."


class Resumable(NamedTuple):
    changed: datetime
    path: Path

    @property
    def key(self) -> str:
        """The browser names a project by this, and never by a path."""
        return sha256(os.fsencode(self.path)).hexdigest()


def remember(path: Path) -> None:
    paths = [*dict.fromkeys([path.resolve(), *_recent()])][:MOST_RECENT]
    with suppress(OSError):  # the list is only a convenience
        write_bytes(_list_file(), b"\0".join(map(os.fsencode, paths)))


def resumable(folder: Path) -> list[Resumable]:
    """Those in the folder and those opened lately, the last changed first."""
    found = []
    for path in {path.resolve() for path in (*folder.glob("*.shortscore"), *_recent())}:
        with suppress(OSError):
            found.append(Resumable(datetime.fromtimestamp(path.stat().st_mtime), path))
    return sorted(found, reverse=True)


def _recent() -> list[Path]:
    with suppress(OSError):
        return [Path(os.fsdecode(name)) for name in _list_file().read_bytes().split(b"\0") if name]
    return []


def _list_file() -> Path:
    return cache_folder("page") / "recent-projects"


class Workspace:
    def __init__(self, project: Project, notes: Sequence[str] = ()) -> None:
        self.project, self.queue = project, ReadingQueue(project)
        self.notes = notes  # from opening it
        self.id = secrets.token_hex(8)
        self._replacements, self._lock = project.replacements, threading.Lock()
        remember(project.path)

    @property
    def key(self) -> str:
        """Pages send it back, so that no tab grades another class, or another copy of this one."""
        return f"{self.id}-{self._replacements}"

    def follow_the_file(self) -> None:
        """What the models learned from a file that has been replaced is of no use."""
        replacements = self.project.replacements
        with self._lock:
            if replacements > self._replacements:
                self.queue.close()
                self.queue, self.notes = ReadingQueue(self.project), ()
                self._replacements = replacements

    def close(self) -> None:
        self.queue.close()
        self.project.close()


def _moment(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%d %b %Y, %H:%M}".lstrip("0")


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(
    counted=counted, shortened=shortened, some_of=some_of, thousands="{:,}".format
)
templates.filters.update(score=readable_score, moment=_moment, for_the_page=for_the_page)
templates.filters.update(choices=choices, score_name=score_name)
templates.filters.update(ticks_json=ticks_json, ticks_in_words=ticks_in_words)
templates.globals["Origin"] = Origin


def workspace(request: Request) -> Workspace:
    """Sends the user home where no project is open, and stops a tab that shows another one."""
    if trouble := stale_tab(request):
        raise HTTPException(409, trouble)
    opened: Workspace | None = request.app.state.workspace
    if opened is None:
        raise HTTPException(303, "No project is open.", {"Location": "/"})
    return opened


def stale_tab(request: Request) -> str:
    """Why the tab that asks does not show the open project, or ""."""
    opened: Workspace | None = request.app.state.workspace
    if opened:
        opened.follow_the_file()
    shown = request.headers.get("x-project")
    if shown is None or (opened and shown == opened.key):
        return ""
    id = shown.partition("-")[0]
    if opened and id == opened.id:
        return REPLACED
    return OTHER_PROJECT if id in request.app.state.closed else RESTARTED


def set_up_workspace(request: Request) -> Workspace:
    """Sends the user to Set-up until that is confirmed."""
    if not (opened := workspace(request)).project.is_set_up:
        raise HTTPException(303, "Confirm the set-up first.", {"Location": "/setup"})
    return opened


def question_number(request: Request) -> int:
    """The N of /q/{number:int}/..., where the project has such a question."""
    (text, *_) = request.path_params.values()
    if not str(text).isdecimal() or int(text) not in workspace(request).project.numbers():
        raise HTTPException(404, "This project has no such question.")
    return int(text)


def render(request: Request, template: str, /, status: int = 200, **values: object) -> HTMLResponse:
    """Templates also get `path`, `project`, and within a question `number` and `settings`."""
    opened: Workspace | None = request.app.state.workspace
    path = request.url.path
    shared: dict[str, object] = {"request": request, "path": path}
    if opened:
        shared |= {"project": opened.project, "project_key": opened.key}
        shared["opening_notes"] = opened.notes if path in ("/questions", "/setup") else ()
    if opened and path.startswith("/q/") and template != "error.html":
        number = question_number(request)
        shared |= {"number": number, "settings": opened.project.settings(number)}
    return HTMLResponse(templates.get_template(template).render(shared | values), status)


def attachment(name: str, content: bytes) -> Response:
    saved_as = f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"
    return Response(content, 200, {"Content-Disposition": saved_as}, "application/octet-stream")


Body = TypeVar("Body")
Position = Annotated[int, msgspec.Meta(ge=0)]


def json_route(
    path: str, body_type: type[Body], respond: Callable[[Workspace, int, Body], object]
) -> Route:
    """A POST within a question. `respond` runs in a thread, since it may wait for the disk."""

    async def endpoint(request: Request) -> JSONResponse:
        body = msgspec.json.decode(await request.body(), type=body_type)

        def reply() -> JSONResponse:
            result = respond(workspace(request), question_number(request), body)
            return result if isinstance(result, JSONResponse) else JSONResponse(result)

        return await run_in_threadpool(reply)

    return Route(path, endpoint, methods=["POST"])


def name_of(score: Score | None) -> str | None:
    return None if score is None else score_name(score)


Item = TypeVar("Item")


class Paged(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    number: int  # from 1
    pages: int
    total: int


def paged(request: Request, items: Sequence[Item], size: int = 50) -> Paged[Item]:
    """The one in ?page=, or the nearest that there is."""
    asked, pages = request.query_params.get("page", ""), math.ceil(len(items) / size) or 1
    number = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    return Paged(items[(number - 1) * size : number * size], number, pages, len(items))
