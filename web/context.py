"""What every page needs: the open project, the question in the address, and the templates."""

from datetime import datetime
from pathlib import Path

import jinja2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse

from ..datasets.scale import Score, score_name
from ..support.wording import MISSING, counted, shortened, some_of
from .workspace import Workspace


def _score(score: Score | None) -> str:
    """To read, and not to send back: a third is 0.33, as on its button."""
    if isinstance(score, float) and round(score, 4) != score:
        score = round(score, 2)
    return MISSING if score is None else score_name(score)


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
templates.filters.update(score=_score, moment=_moment)


def workspace(request: Request) -> Workspace:
    """Sends the user home where no project is open, and stops a tab that shows another one."""
    opened: Workspace | None = request.app.state.workspace
    if opened is None:
        raise HTTPException(303, "No project is open.", {"Location": "/"})
    if request.headers.get("x-project", opened.key) != opened.key:
        raise HTTPException(409, "Another project is open now. Reload this page.")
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
