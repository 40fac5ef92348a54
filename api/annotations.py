"""Reading a function's annotations, for the checks of its arguments and for its flags."""

import inspect
from collections.abc import Callable
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints


def typed_signature(function: Callable[..., object]) -> inspect.Signature:
    """With types in place of their names, and a keyword for each key of `**name: Unpack[...]`.

    The result's type is left as written, since it may be imported for type checkers only.
    """
    signature = inspect.signature(function)
    written = {name: each.annotation for name, each in signature.parameters.items()}
    holder = SimpleNamespace(__annotations__=written)
    hints = get_type_hints(holder, inspect.unwrap(function).__globals__, include_extras=True)
    parameters = []
    for name, each in signature.parameters.items():
        if each.kind is each.VAR_KEYWORD:
            keys = get_type_hints(get_args(hints[name])[0], include_extras=True)
            parameters += [
                inspect.Parameter(key, each.KEYWORD_ONLY, default=None, annotation=hint)
                for key, hint in keys.items()
            ]
        else:
            parameters.append(each.replace(annotation=hints[name]))
    return signature.replace(parameters=parameters)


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
