"""Running calls in this process, in joblib's workers, or on a Dask cluster."""

import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from ...support.errors import ShortscoreError
from ...support.notes import keeping_notes, note

Result = TypeVar("Result")
Calls = Sequence[tuple[Any, ...]]

MAX_DEATHS_IN_A_ROW = 3
MAX_DEFAULT_JOBS = 8  # each worker may hold a JVM


class Executor(Protocol):
    def map(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        """Each call's position with its result, as they finish."""


def default_jobs() -> int:
    return min(int(joblib.cpu_count()), MAX_DEFAULT_JOBS)


@dataclass(frozen=True)
class LocalExecutor:
    jobs: int

    def map(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        if self.jobs == 1 or len(calls) < 2:
            with threadpool_limits(1):  # as in a worker, so that sums add up in the same order
                yield from enumerate(function(*call) for call in calls)
            return
        waiting, deaths = dict(enumerate(calls)), 0
        while waiting:
            # loky spawns its workers; a fork would hang in a process that has started a JVM.
            with joblib.parallel_config("loky", inner_max_num_threads=1, initializer=_leave_ctrl_c):
                parallel = joblib.Parallel(
                    self.jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None
                )
            try:
                tasks = [joblib.delayed(in_worker)(function, *call) for call in waiting.items()]
                for position, result in with_notes_passed_on(parallel(tasks)):
                    del waiting[position]
                    deaths = 0
                    yield position, result
            except BrokenProcessPool as error:
                deaths += 1
                if deaths == MAX_DEATHS_IN_A_ROW:
                    raise ShortscoreError(
                        "Worker processes keep dying, perhaps for lack of memory. Finished fits "
                        "are stored: run the same command again, with fewer --jobs."
                    ) from error
                note("A worker process died. Starting another.")


def _leave_ctrl_c() -> None:
    """To the main process, which stops the workers. Their own tracebacks would only alarm."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def in_worker(
    function: Callable[..., Result], position: int, arguments: tuple[Any, ...]
) -> tuple[int, Result, list[str]]:
    """The call's position, its result, and its notes, which nobody would see in a worker."""
    with keeping_notes() as notes:
        return position, function(*arguments), notes


def with_notes_passed_on(
    replies: Iterable[tuple[int, Result, list[str]]],
) -> Iterator[tuple[int, Result]]:
    for position, result, notes in replies:
        for message in notes:
            note(message)
        yield position, result
