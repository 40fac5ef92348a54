"""A public function as the command line sees it: no DataFrames, only what can be typed."""

import inspect
from collections.abc import Callable, Collection, Sequence
from os import PathLike
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from cyclopts import Parameter

from ..annotations import alternatives, extras


def as_command(function: Callable[..., Any], required: Collection[str]) -> Callable[..., Any]:
    """The same call, with types that Cyclopts can read. The `required` lose their defaults."""

    def command(*args: object, **kwargs: object) -> object:
        return function(*args, **kwargs)

    parameters = [
        each.replace(
            annotation=_typed(each.annotation),
            default=each.empty if name in required else each.default,
        )
        for name, each in inspect.signature(function).parameters.items()
    ]
    command.__doc__ = function.__doc__
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


def _typed(hint: Any) -> Any:
    """Whatever may be a string is one, but several files are a repeated flag."""
    kinds = alternatives(hint)
    items = [get_args(kind)[0] for kind in kinds if get_origin(kind) is Sequence]
    typed: Any
    if any(map(_is_file, items)):
        typed, metavar = Sequence[str], "PATH..."
    elif str in kinds:  # a Path would drop the ./ that tells a file from a corpus
        typed, metavar = str, "PATH" if _is_file(hint) else "STR"
    elif any(str in alternatives(item) for item in items):
        typed, metavar = Sequence[str], "STR..."
    else:
        return hint
    if NoneType in kinds:  # once pydantic is imported, Cyclopts checks defaults with it
        typed |= None
    flag = Parameter(metavar=metavar, allow_leading_hyphen=float in items)  # as in -1,0,1
    return Annotated[typed, flag, *extras(hint)]


def _is_file(hint: Any) -> bool:
    return any(get_origin(kind) is PathLike for kind in alternatives(hint))
