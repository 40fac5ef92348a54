"""Peak memory is a whole process's, so that Java's heap and libraries in C count too."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context


def fresh_process():
    """A process that pytest started itself would inherit pytest's peak."""
    return ProcessPoolExecutor(1, get_context("forkserver"))


def megabytes(usage):
    return round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def peak_of(process):
    return megabytes(process.submit(resource.getrusage, resource.RUSAGE_SELF).result())


def peak_of_call(function, *arguments):
    with fresh_process() as process:
        process.submit(_call, function, *arguments).result()
        return peak_of(process)


def _call(function, *arguments):
    function(*arguments)  # sending its result back would take memory too
