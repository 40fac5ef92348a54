"""What the public functions' results have in common: a table, and notes."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from functools import cached_property, wraps
from typing import Any, ParamSpec, Protocol, TypeVar

from ..support.notes import keeping_notes


@dataclass(frozen=True, kw_only=True)
class Result:
    """`notes` are all that the command would have said."""

    notes: list[str] = field(default_factory=list)
    _make_table: InitVar[Callable[[], Any]]  # no field, so that `asdict` gives plain data

    def __post_init__(self, _make_table: Callable[[], Any]) -> None:
        vars(self)["_make_table"] = _make_table

    @cached_property
    def table(self) -> Any:
        """A DataFrame of the kind that came in, and a polars one where a file came in."""
        return vars(self)["_make_table"]()


class HasNotes(Protocol):
    @property
    def notes(self) -> list[str]: ...


Arguments = ParamSpec("Arguments")
Noted = TypeVar("Noted", bound=HasNotes)


def with_notes(function: Callable[Arguments, Noted]) -> Callable[Arguments, Noted]:
    """Put the notes that a call makes ahead of those that its result has."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Noted:
        with keeping_notes() as notes:
            result = function(*args, **kwargs)
        result.notes[:0] = notes
        return result

    return call
