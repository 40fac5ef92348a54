"""Names such as `svr:kernel=linear`, turned into objects. Other packages add theirs."""

import difflib
import inspect
import pkgutil
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import entry_points
from typing import Any, Generic, Literal, TypeVar

from .messages import ShortscoreError

Item = TypeVar("Item")


class Registry(Generic[Item]):
    """Built-in and plugged-in factories of one kind, imported only when asked for.

    What follows the colon in a name is `option=value,...` for the factory's keyword parameters.
    A factory whose first parameter is positional-only gets that text as it stands.
    """

    def __init__(self, kind: str, entry_point_group: str, built_in: Mapping[str, str]) -> None:
        self.kind = kind
        self._group = entry_point_group
        self._built_in = built_in

    def names(self) -> list[str]:
        return list(self._targets())

    def summary(self, name: str) -> str:
        return (inspect.getdoc(self._factory(name)) or "").split("\n")[0]

    def options(self, full_name: str) -> list[str]:
        return list(inspect.signature(self._factory(split_name(full_name)[0])).parameters)

    def create(self, full_name: str, **options: object) -> Item:
        """`options` are those that must not stand in a name."""
        name, rest = split_name(full_name)
        factory = self._factory(name)
        parameters = inspect.signature(factory, eval_str=True).parameters
        if any(p.kind is p.POSITIONAL_ONLY for p in parameters.values()):
            return factory(rest, **options)
        for key, value in parse_options(rest).items():
            if key not in parameters:
                known = ", ".join(parameters) or "none"
                raise ShortscoreError(f"'{name}' has no option '{key}'. Its options: {known}.")
            try:
                options[key] = _convert(value or "", parameters[key].annotation)
            except ValueError as error:
                raise ShortscoreError(
                    f"In '{full_name}', {key} cannot be '{value or ''}': {error}."
                ) from None
        return factory(**options)

    def _targets(self) -> dict[str, str]:
        targets = dict(self._built_in)
        for point in entry_points(group=self._group):
            targets.setdefault(point.name.lower(), point.value)
        return targets

    def _factory(self, name: str) -> Callable[..., Item]:
        target = self._built_in.get(name) or self._targets().get(name)
        if target is None:
            close = difflib.get_close_matches(name, self.names(), n=1)
            hint = f" Did you mean '{close[0]}'?" if close else ""
            raise ShortscoreError(
                f"There is no {self.kind} '{name}'.{hint} Choose from: {', '.join(self.names())}."
            )
        try:
            factory: Callable[..., Item] = pkgutil.resolve_name(target)
        except (ImportError, AttributeError) as error:
            raise ShortscoreError(
                f"The {self.kind} '{name}' could not be loaded from {target}: {error}. "
                "Reinstall or remove the package that adds it."
            ) from error
        return factory


def split_name(full_name: str) -> tuple[str, str]:
    """What precedes the first colon, in lower case, and what follows it."""
    name, _, rest = full_name.partition(":")
    return name.strip().lower(), rest.strip()


def parse_options(text: str) -> dict[str, str | None]:
    """From `option=value,...`. An option that stands alone has the value None."""
    parts = (option.partition("=") for option in text.split(",") if option.strip())
    return {key.strip(): value.strip() if equals else None for key, equals, value in parts}


def take_option(full_name: str, key: str, *, is_name: bool = False) -> tuple[str | None, str]:
    """One option's value, or None, and the name without it. The rest stays as it was written.

    A value that `is_name` may have options of its own, as `word-ngrams:longest=2,top=0` does,
    and then reaches to the end.
    """
    parts = full_name.split(",")
    for place, part in enumerate(parts):
        before, equals, value = map(str.strip, part.partition("="))
        lead, later = before.removesuffix(key), parts[place + 1 :]
        if not equals or lead == before or lead[-1:] not in ("", ":", " ", "("):
            continue
        if is_name and ":" in value:
            value, later = ",".join([value, *later]), []
        value, bracket, _ = value.partition(")") if "(" in full_name else (value, "", "")
        rest = ",".join([*parts[:place], lead + bracket + ",".join(later)])
        return value.strip("'\""), rest.rstrip(":, ")
    return None, full_name


def _convert(value: str, annotation: Any) -> object:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        if value.lower() not in arguments:
            raise ValueError(f"choose from {', '.join(arguments)}")
        return value.lower()
    if origin in (types.UnionType, typing.Union):
        return _convert(value, arguments[0])
    if annotation is bool:
        return _convert(value or "true", Literal["true", "false"]) == "true"
    if annotation in (int, float):
        try:
            return annotation(value)
        except ValueError:
            raise ValueError(f"give a {'whole ' if annotation is int else ''}number") from None
    return value


def distinct(names: Iterable[str]) -> list[str]:
    """Names in their given order, each once, with what precedes a colon in lower case."""
    parts = (name.strip().partition(":") for name in names)
    return list(dict.fromkeys(head.lower() + colon + options for head, colon, options in parts))
