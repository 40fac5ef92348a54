"""The first page: open a file, resume a project, or try the sample."""

from starlette.routing import Route

routes: list[Route] = []
