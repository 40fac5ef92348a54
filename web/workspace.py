"""The project that the page shows, and the desk that keeps its models fresh."""

import secrets
from collections.abc import Sequence

from ..grading.live import Desk
from ..grading.project import Project
from .recent import remember


class Workspace:
    def __init__(self, project: Project, notes: Sequence[str] = ()) -> None:
        self.project, self.desk = project, Desk(project)
        self.notes = notes  # from opening it
        self.key = secrets.token_hex(8)  # pages send it back, so that no tab grades another class
        remember(project.path)

    def close(self) -> None:
        self.desk.close()
        self.project.close()
