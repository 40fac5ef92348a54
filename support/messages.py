"""What a command says besides its result: errors that stop it, notes, and passing words."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO, TypeVar


class ShortscoreError(Exception):
    """Bad input, or something missing. The message names the cause and the cure."""


class StopRun(ShortscoreError):
    """Raised in a fit where every later fit would fail too. Other errors fail that fit alone."""


# C0 and C1 but for tab and line feed, and the signs that turn text around.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Value = TypeVar("Value")

shown: ContextVar[bool] = ContextVar("shown", default=False)
# The notes in order, and as a set, to tell a repeat quickly.
_kept: ContextVar[tuple[list[str], set[str]] | None] = ContextVar("kept", default=None)


def note(message: str) -> None:
    """Something that the user should know about the input or the result. It is said once."""
    if kept := _kept.get():
        notes, said = kept
        if message in said:
            return
        notes.append(message)
        said.add(message)
    status(message)


def warn(message: str) -> None:
    """A note that cannot wait for the result, so it is printed in Python too."""
    with _set_to(shown, True):
        note(message)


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
    with _set_to(_kept, (notes, set())):
        yield notes


@contextmanager
def quiet() -> Iterator[None]:
    with _set_to(shown, False), keeping_notes():
        yield


@contextmanager
def _set_to(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def printable(text: str, stand_in: str = "\ufffd") -> str:
    """Users' text without the characters that a terminal would obey."""
    return _CONTROLS.sub(stand_in, text)
