"""A class's answers, its set-up and every grade given, in one SQLite file."""

from ...support.files import PROJECT_SUFFIX as SUFFIX
from ...support.files import is_project
from .database import DiskFull
from .log import Conflict, Entry, How
from .project import Project
from .settings import QuestionSettings, SetUp
from .students import Student

__all__ = [
    "SUFFIX",
    "Conflict",
    "DiskFull",
    "Entry",
    "How",
    "Project",
    "QuestionSettings",
    "SetUp",
    "Student",
    "is_project",
]
