"""A class's answers, its set-up and every grade given, in one SQLite file."""

from .database import SUFFIX, DiskFull, is_project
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
