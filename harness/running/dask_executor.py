"""Sending tasks to a Dask cluster that the user has named."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ...support.errors import ShortscoreError
from ...support.notes import status
from .executors import Calls, Result, in_worker, with_notes_passed_on

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 3  # in flight: enough to keep workers busy, and the scheduler's memory small


@dataclass(frozen=True)
class DaskExecutor:
    """Dask gives a dead worker's tasks to another, and every task carries all that it needs."""

    address: str

    def map(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        return with_notes_passed_on(self._replies(function, calls))

    def _replies(self, function: Callable[..., Any], calls: Calls) -> Iterator[Any]:
        with self._connect() as client, warnings.catch_warnings():
            import distributed

            warnings.filterwarnings("ignore", "Sending large graph")
            waiting, running = iter(enumerate(calls)), distributed.as_completed(loop=client.loop)

            def fill() -> None:
                room = TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - running.count()
                for position, arguments in islice(waiting, max(room, 0)):
                    task = _Task(function, position, arguments)
                    running.add(client.submit(_Task.run, task, pure=False))

            try:
                if not client.nthreads():
                    status(f"Waiting for a worker to join {self.address}...")
                fill()
                for future in running:
                    yield future.result()
                    future.release()
                    fill()
            except (distributed.KilledWorker, CancelledError, OSError, ImportError) as error:
                raise ShortscoreError(
                    f"The cluster at {self.address} failed: {type(error).__name__}: {error}. Every "
                    "worker needs this shortscore installed. Finished fits are stored, and the "
                    "same command resumes."
                ) from error

    def _connect(self) -> Any:
        try:
            import distributed
        except ImportError as error:
            raise ShortscoreError(
                '--scheduler needs Dask. In the checkout, run: pip install ".[dask]"'
            ) from error
        try:
            return distributed.Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ShortscoreError(
                f"No Dask scheduler answers at {self.address} ({error}). Give the address that "
                "`dask scheduler` prints."
            ) from error


class _Task:
    """Opaque to Dask, which would search plain arguments for keys and nested tasks."""

    def __init__(self, function: Callable[..., Any], position: int, arguments: tuple[Any, ...]):
        self._call = (function, position, arguments)

    def run(self) -> tuple[int, Any, list[str]]:
        return in_worker(*self._call)
