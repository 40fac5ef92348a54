"""The pages, the static files and the error pages, as one application."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from . import errors, pages
from .workspace import Workspace


def create_app(workspace: Workspace | None, folder: Path) -> Starlette:
    """`folder` is where projects are looked for, and where new ones are made."""
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app = Starlette(
        routes=[Route("/alive", alive), static, *pages.routes],
        exception_handlers=dict.fromkeys(errors.HANDLED, errors.explain),
    )
    app.state.workspace, app.state.folder = workspace, folder
    return app


async def alive(request: Request) -> JSONResponse:
    workspace = request.app.state.workspace
    return JSONResponse({"project": workspace and workspace.key})
