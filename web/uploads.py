"""A file from the browser: the request's whole body, with its name in ?name=."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.requests import Request

from ..formats.tables import limits
from ..support.errors import ShortscoreError


@asynccontextmanager
async def uploaded(request: Request) -> AsyncIterator[Path]:
    """Yield a private copy, which is gone after the block. Send it with `upload` of api.js."""
    name = safe_name(request.query_params.get("name", ""))
    size = int(request.headers.get("content-length", 0))
    limits.check_size(name, size, limits.MAX_FILE_BYTES, "bytes")
    request.state.body_limit = limits.MAX_FILE_BYTES
    with TemporaryDirectory(prefix="shortscore-") as folder:
        path = Path(folder, name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        try:
            yield path
        except ShortscoreError as error:  # the user knows the file by its name alone
            error.args = (str(error).replace(str(path), name),)
            raise


def safe_name(name: str) -> str:
    """A plain file name on every system: no folders, no control characters, and not too long."""
    last = re.split(r"[/\\]", name)[-1]
    plain = Path(re.sub(r"[^\w .,()+&'-]", "_", last).strip(" .-") or "answers.csv")
    return plain.stem[:50] + plain.suffix[:12]
