"""What a command has to say besides its result: printed as it comes, and kept for Python."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO

# C0 and C1 but for tab and line feed, and the marks that turn text around.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

shown: ContextVar[bool] = ContextVar("shown", default=False)
_kept: ContextVar[list[str] | None] = ContextVar("kept", default=None)


def note(message: str) -> None:
    """Something that the user should know about the input or the result. It is said once."""
    if (kept := _kept.get()) is not None:
        if message in kept:
            return
        kept.append(message)
    status(message)


def warn(message: str) -> None:
    """A note that cannot wait for the result, so it is printed in Python too."""
    token = shown.set(True)
    try:
        note(message)
    finally:
        shown.reset(token)


def status(message: str) -> None:
    """A passing word on stderr, where the command line has turned that on."""
    if not shown.get():
        return
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:  # the reader has left, as `head` does, or the log is full; the work goes on
        discard(sys.stderr)


def discard(stream: IO[str]) -> None:
    """Send whatever is still written to a stream nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def keeping_notes() -> Iterator[list[str]]:
    """Yield a list that gets every note made within the block."""
    notes: list[str] = []
    token = _kept.set(notes)
    try:
        yield notes
    finally:
        _kept.reset(token)


@contextmanager
def quiet() -> Iterator[None]:
    token = shown.set(False)
    try:
        with keeping_notes():
            yield
    finally:
        shown.reset(token)


def printable(text: str, mark: str = "\ufffd") -> str:
    """Users' text without the characters that a terminal would obey."""
    return _CONTROLS.sub(mark, text)
