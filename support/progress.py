"""Progress on stderr. Silent unless the command line turns it on."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from .messages import shown, status

LOG_LINE_SECONDS = 15.0

Item = TypeVar("Item")

_displays: list[Any] = []  # the one that is open: two would draw over each other


@contextmanager
def progress(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that reports so much more of `total` as done."""
    if not shown.get() or total <= 0:
        yield lambda _: None
    elif sys.stderr.isatty():
        with _bar(title, total) as advance:
            yield advance
    else:
        status(f"{title}...")
        yield _log_lines(title, total)


def tracked(title: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items, with progress shown as they are worked through."""
    with progress(title, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def _bar(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """A bar that is opened within another stands beneath it until it is done."""
    from rich import progress as bars

    from .console import Terminal

    if _displays:
        outer, inner = _displays[0], _displays[0].add_task(title, total=total)
        try:
            yield lambda amount: outer.advance(inner, amount)
        finally:
            outer.remove_task(inner)
        return
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("left"),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=Terminal(stderr=True), speed_estimate_period=600) as bar:
        task = bar.add_task(title, total=total)
        _displays.append(bar)
        try:
            yield lambda amount: bar.advance(task, amount)
        finally:
            _displays.remove(bar)


def _log_lines(title: str, total: float) -> Callable[[float], None]:
    started = last_line = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        now = time.monotonic()
        if now - last_line >= LOG_LINE_SECONDS and 0 < done < total:
            left = timedelta(seconds=round((now - started) * (total - done) / done))
            status(f"{title}: {done / total:.0%}, about {left} left")
            last_line = now

    return advance
