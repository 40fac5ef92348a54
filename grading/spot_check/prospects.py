"""Where a question's spot check stands, and what checking more would bring."""

from dataclasses import dataclass
from typing import NamedTuple

from ..live import Desk, Standing
from ..project import Project
from .bound import Bound, bound_before_any, bound_of
from .checking import result
from .scores import answers_to, signed_scores, unread_scores
from .stored import Check, checks
from .tally import Tally

ROUNDS = (20, 50, 100, 200)
AIMS = (10, 5, 2, 1)  # percent of the question's scores


class Round(NamedTuple):
    more: int
    at_best: Bound  # if every one agrees
    likely: Bound | None  # if they differ as often as is expected


@dataclass(frozen=True)
class Prospects:
    checks: list[Check]
    tally: Tally | None  # of the check under way
    bound: Bound  # its own, or that of a check that would start now
    different: int  # unread answers, since a check settles its copies too
    rate: float | None  # the share of checks that will probably differ
    graded_since: int  # gradings after the sign-off

    @property
    def left(self) -> int:
        return min(self.bound.left, self.different)

    @property
    def is_signed(self) -> bool:
        """Signed off, and nothing has changed since."""
        signed, bound = self.tally.check.signed if self.tally else None, self.bound
        if not signed or self.graded_since:
            return False
        return (signed.most_wrong, signed.answers) == (bound.most_wrong, bound.answers)

    @property
    def rounds(self) -> list[Round]:
        """Only those that leave something unread, unless a check is nearly through."""
        bound, rate = self.bound, self.rate
        sizes = [more for more in ROUNDS if more < self.left]
        if self.tally and not sizes and self.left:
            return [Round(self.left, bound.after(bound.left), bound.after(bound.left))]
        return [
            Round(n, bound.after(n), None if rate is None else bound.after(n, round(n * rate)))
            for n in sizes
        ]

    @property
    def aim(self) -> tuple[int, int] | None:
        """The next round percentage below the bound, and the fewest checks that could reach it."""
        percent = next((aim for aim in AIMS if aim < self.bound.percent), 0)
        more = self.bound.checks_needed(percent)
        return (percent, more) if percent and more and more < self.left else None


def prospects(project: Project, desk: Desk, number: int, standing: Standing) -> Prospects:
    """It never waits for a model."""
    so_far, answers = checks(project, number), answers_to(project, number)
    unread = unread_scores(project, number, signed_scores(project, desk, number, wait=False))
    keys, wrong = project.question(number).keys, standing.probably_wrong
    different = len({keys[position] for position in unread})
    rate = wrong / standing.left if wrong is not None and standing.left else None
    if not so_far or not so_far[-1].is_current:
        bound = bound_before_any(unread, answers, len(so_far))
        return Prospects(so_far, None, bound, different, rate, 0)
    tally, signed = result(project, number, so_far[-1]), so_far[-1].signed
    if tally.drawn >= ROUNDS[0]:
        rate = len(tally.misses) / tally.drawn
    since = {e.action for e in project.history(number) if signed and e.action > signed.revision}
    return Prospects(so_far, tally, bound_of(tally, unread, answers), different, rate, len(since))
