from collections.abc import Sequence
from typing import Unpack

from ..support.errors import ShortscoreError
from .curve import run_curves
from .options import CurveOptions
from .runs import Run, distinct


def compare(data: str, /, *, backend: Sequence[str], **options: Unpack[CurveOptions]) -> Run:
    """Run backends on the same samples: which is better, how surely, and at what cost?

    Args:
        data: A corpus (see `shortscore list`), or your own file of graded answers.
        backend: A learner; give the flag twice or more.
    """
    backends = distinct(backend)
    if len(backends) < 2:
        raise ShortscoreError("compare needs two different backends: --backend A --backend B.")
    return run_curves("compare", data, backends, 5, options)
