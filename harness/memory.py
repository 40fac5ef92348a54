"""The memory that a piece of work takes, as the operating system sees it: Java's and C's too."""

import threading
from typing import Self

import psutil

LOOK_SECONDS = 0.005


class MemoryWatch:
    """The bytes that the process gained: at its `peak`, and `kept` at the end.

    It looks from a thread, since the system's own peak is that of the process's whole life.
    """

    def __enter__(self) -> Self:
        self._process, self._done = psutil.Process(), threading.Event()
        self._before, self.peak, self.kept = self._process.memory_info().rss, 0, 0
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self._look()

    def _watch(self) -> None:
        while not self._done.wait(LOOK_SECONDS):
            self._look()

    def _look(self) -> None:
        self.kept = max(self._process.memory_info().rss - self._before, 0)
        self.peak = max(self.peak, self.kept)
