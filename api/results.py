"""What the results of all functions on a user's answers have in common."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Result:
    """`notes` are all that the command would have said."""

    notes: list[str]
    _make_table: Callable[[], Any] = field(repr=False, compare=False)

    @cached_property
    def table(self) -> Any:
        """A DataFrame of the kind that came in, and a polars one where a file came in."""
        return self._make_table()
