"""How many threads the linear algebra gets."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

THREADS_FROM = 1000  # answers

_thread_pools = cache(ThreadpoolController)  # finding them is slow


def threads_for(answers: int) -> AbstractContextManager[object]:
    """One for a small problem: more gain nothing there, and on a busy machine lose much."""
    if answers >= THREADS_FROM:
        return nullcontext()
    limited: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limited
