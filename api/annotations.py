"""Reading a function's annotations, for the checks of its arguments and for its flags."""

import inspect
from collections.abc import Callable
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints


def parameter_types(function: Callable[..., object]) -> dict[str, Any]:
    """Without the result's type, which may be imported for type checkers only."""
    original = inspect.unwrap(function)
    written = {name: hint for name, hint in original.__annotations__.items() if name != "return"}
    holder = SimpleNamespace(__annotations__=written)
    return get_type_hints(holder, original.__globals__, include_extras=True)


def alternatives(hint: Any) -> list[Any]:
    """The members of a union, or else the type itself."""
    if get_origin(hint) is Annotated:
        return alternatives(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [each for member in get_args(hint) for each in alternatives(member)]
    return [NoneType if hint is None else hint]


def extras(hint: Any) -> list[Any]:
    """What `Annotated` adds to a type, or to the members of a union."""
    if get_origin(hint) is Annotated:
        inner, *own = get_args(hint)
        return [*extras(inner), *own]
    if get_origin(hint) in (Union, UnionType):
        return [each for member in get_args(hint) for each in extras(member)]
    return []
