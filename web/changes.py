"""What the pages that change grades share. The browser knows a score by its name."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from ..datasets.scale import Score, score_name
from ..grading.project import Project
from ..support.errors import ShortscoreError
from .context import question_number, workspace
from .workspace import Workspace

Body = TypeVar("Body")
Position = Annotated[int, msgspec.Meta(ge=0)]


def json_route(
    path: str, body_type: type[Body], respond: Callable[[Workspace, int, Body], object]
) -> Route:
    """A POST within a question. `respond` runs in a thread, since it may wait for the disk."""

    async def endpoint(request: Request) -> JSONResponse:
        body = msgspec.json.decode(await request.body(), type=body_type)

        def reply() -> JSONResponse:
            return JSONResponse(respond(workspace(request), question_number(request), body))

        return await run_in_threadpool(reply)

    return Route(path, endpoint, methods=["POST"])


def scale_names(project: Project, number: int) -> list[str]:
    scale = project.settings(number).scale
    return list(map(score_name, scale.values)) if scale else []


def named_score(project: Project, number: int, name: str) -> Score:
    """By name and not by level, so that a tab with an older scale cannot give another grade."""
    scale, names = project.settings(number).scale, scale_names(project, number)
    if not scale or name not in names:
        raise ShortscoreError(f"The scale has no '{name}' any more. Reload this page.")
    return scale.values[names.index(name)]


def name_of(score: Score | None) -> str | None:
    return None if score is None else score_name(score)
