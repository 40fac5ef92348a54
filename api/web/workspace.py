"""The project that the page shows, and the desk that keeps its models fresh."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...grading.project import Project


class Workspace:
    def __init__(self, project: Project) -> None:
        from ...grading.live import Desk

        self.project = project
        self.desk = Desk(project)
        self.key = secrets.token_hex(8)  # pages send it back, so that no tab grades another class

    def close(self) -> None:
        self.desk.close()
