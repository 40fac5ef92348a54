"""The one thing to do next in a question."""

from typing import Literal, NamedTuple

from ..audit.checks import Bound
from .progress import Progress

Step = Literal["stop", "rescore", "grade", "read flagged", "read late", "read", "check", "sign off"]


class Advice(NamedTuple):
    step: Step
    answers: int = 0  # different ones, to read or to check
    bound: Bound | None = None  # after the checks, if all of them agree


def advice(progress: Progress, bound: Bound | None, different: int) -> Advice:
    """`bound` is that of the spot check under way, which has `different` answers left to draw."""
    if not progress.waiting:
        return Advice("stop")
    if bound and progress.held_back:
        if progress.held_back <= bound.uncovered:  # late answers, which the check cannot draw
            return Advice("read late", progress.held_back)
        more = bound.checks_needed(progress.decisions.limit.percent)
        if more == 0 and bound.drawn:
            return Advice("sign off", bound=bound)
        if more is not None and (count := min(max(more, 1), different)):
            return Advice("check", count, bound.after(max(more, 1)))
        return Advice("read", len(progress.order))
    if progress.would_rescore:
        return Advice("rescore")
    if progress.unscored or (progress.held_back and progress.figure is None):
        return Advice("grade")
    return Advice("read" if progress.held_back else "read flagged", progress.to_read)
