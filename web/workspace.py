"""The project that the page shows, and those that the first page offers to resume."""

import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..grading.reading.queue import ReadingQueue
from ..grading.store.project import Project
from ..support.files import cache_folder, write_bytes

MOST_RECENT = 10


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
        self.key = secrets.token_hex(8)  # pages send it back, so that no tab grades another class
        remember(project.path)

    def close(self) -> None:
        self.queue.close()
        self.project.close()
