"""What a command says besides its result: errors and notes, and numbers and lists in words."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO, TypeVar

MISSING = "–"


def kappa(value: float, digits: int = 3) -> str:
    """As the papers print it: no leading zero."""
    digits_only = f"{abs(value):.{digits}f}".removeprefix("0")
    return f"-{digits_only}" if round(value, digits) < 0 else digits_only


def gap(value: float) -> str:
    text = kappa(value)
    return text if text.startswith("-") else f"+{text}"


def share(value: float) -> str:
    """A percentage that reads 100% only when it is."""
    if 0.99 <= value < 1:
        return f"{min(value, 0.9999):.2%}"
    return f"{value:.0%}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{2 if seconds < 0.001 else 1}f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.1f} min"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(values: Iterable[int]) -> str:
    """'3–4', or '3' where all are the same."""
    ordered = sorted(values)
    return f"{ordered[0]:,}" if ordered[0] == ordered[-1] else f"{ordered[0]:,}–{ordered[-1]:,}"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def above_or_below(difference: float) -> str:
    """'.012 above', to be followed by what it is compared with."""
    if round(difference, 3) == 0:
        return "level with"
    return f"{kappa(abs(difference))} {'above' if difference > 0 else 'below'}"


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 3] + "..."


def some_of(names: Sequence[str], at_most: int = 5) -> str:
    """'a, b and 3 more', each name shortened."""
    more = f" and {len(names) - at_most:,} more" if len(names) > at_most else ""
    return ", ".join(map(shortened, names[:at_most])) + more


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
