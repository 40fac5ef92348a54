"""One page of a long list. templates/paging.html has the links to the others."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from starlette.requests import Request

Item = TypeVar("Item")


class Paged(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    number: int  # from 1
    pages: int
    total: int


def paged(request: Request, items: Sequence[Item], size: int = 50) -> Paged[Item]:
    """The one in ?page=, or the nearest that there is."""
    asked, pages = request.query_params.get("page", ""), math.ceil(len(items) / size) or 1
    number = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    return Paged(items[(number - 1) * size : number * size], number, pages, len(items))
