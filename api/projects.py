"""Lets a project stand wherever a file of answers does."""

from os import PathLike
from pathlib import Path

from ..formats.answers.reading import ReadOptions
from ..grading.store.as_input import read_project
from ..support.errors import ShortscoreError
from ..support.files import is_project

IN_SET_UP = ("scale", "questions", "hint_column")  # the other options may be for another file


def opened(source: object, options: ReadOptions | None = None, *, is_alone: bool = True) -> object:
    """A project as an `AnswerFile`, and any other source as it is. It takes none of `options`."""
    if not isinstance(source, str | PathLike) or not is_project(source):
        return source
    for option, value in vars(options or ReadOptions()).items():
        if value is not None and (is_alone or option in IN_SET_UP):
            raise ShortscoreError(
                f"{source} is a project, which has its own set-up. Leave out "
                f"--{option.replace('_', '-')}, or change the set-up with `shortscore grade`."
            )
    return read_project(Path(source))
