"""Late submissions, and an earlier class's grades. Each is first told, and then done."""

from collections.abc import Callable
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...grading.project import SUFFIX, Project, is_project
from ...grading.project.earlier_class import forget_earlier, start_from
from ...grading.project.late import add_late, look_at_newer
from ...support.errors import ShortscoreError
from ..additions_words import inheritance_words, late_words
from ..context import workspace
from ..setup_form import without_flags
from ..uploads import uploaded

Told = dict[str, object]


async def late(request: Request) -> Response:
    project, keep = workspace(request).project, "keep" in request.query_params
    with_changed = "changed" in request.query_params

    def work(path: Path) -> Told:
        if not project.is_set_up:
            raise ShortscoreError("Save the set-up first.")
        if keep:
            found = add_late(project, path, with_changed=with_changed)
        else:
            found = look_at_newer(project, path)
        return {
            "said": late_words(project, found, is_done=keep, with_changed=with_changed),
            "can_keep": bool(found.new or found.further or found.changed),
            "has_changed": bool(found.changed),
        }

    return await _with_upload(request, work)


async def earlier(request: Request) -> Response:
    project, keep = workspace(request).project, "keep" in request.query_params

    def work(path: Path) -> Told:
        if not is_project(path):
            raise ShortscoreError(f"Choose the earlier class's project: a file ending in {SUFFIX}.")
        with Project.open(path) as other:
            found = start_from(project, other, keep=keep)
        return {"said": inheritance_words(found, is_done=keep), "can_keep": bool(found.taken)}

    return await _with_upload(request, work)


def forget(request: Request) -> Response:
    forget_earlier(workspace(request).project)
    return JSONResponse({"said": ["The earlier class's grades are no longer used."]})


async def _with_upload(request: Request, work: Callable[[Path], Told]) -> Response:
    try:
        async with uploaded(request) as path:
            return JSONResponse(await run_in_threadpool(work, path))
    except ShortscoreError as error:
        error.args = (without_flags(str(error)),)
        raise


routes = [
    Route("/setup/late", late, methods=["POST"]),
    Route("/setup/earlier", earlier, methods=["POST"]),
    Route("/setup/earlier/forget", forget, methods=["POST"]),
]
