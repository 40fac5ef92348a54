"""From a spot check's tally to the most wrong scores among those that are handed out."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...datasets.scale import Score
from ...evaluation.risk import RISK, most_wrong
from .checks import Tally

LOOSE_ABOVE = 10  # percent


def risk_of(index: int) -> float:
    """A question's checks share one risk, so the best of them is as safe as a single one."""
    return RISK * 0.75 * 0.25**index


@dataclass(frozen=True)
class Bound:
    population: int  # frozen scores
    risk: float
    answers: int  # the question's, one for each student
    unchecked: int  # frozen scores that are handed out, and that the check has not found right
    drawn: int = 0
    wrong: int = 0  # of those drawn
    replaced: int = 0  # of those wrong, by a person's grade
    uncovered: int = 0  # other scores that nobody has read, all of which may be wrong

    @cached_property
    def most_wrong(self) -> int:
        """Corrections outside the sample earn nothing: they may show a change of mind."""
        among_frozen = most_wrong(self.population, self.drawn, self.wrong, self.risk)
        return min(min(among_frozen - self.replaced, self.unchecked) + self.uncovered, self.answers)

    @property
    def percent(self) -> float:
        """Of all the question's scores. Rounded up to a tenth, so that it stays a bound."""
        return -(-1000 * self.most_wrong // max(self.answers, 1)) / 10

    @property
    def is_loose(self) -> bool:
        """It may be signed, but must not look like a clean bill of health."""
        return self.percent > LOOSE_ABOVE

    @property
    def left(self) -> int:
        """Answers that can still be checked."""
        return min(self.unchecked, self.population - self.drawn)

    def after(self, more: int, wrong: int = 0) -> Self:
        """What it would be after `more` checks, `wrong` of which find a wrong score."""
        return replace(
            self,
            drawn=self.drawn + more,
            wrong=self.wrong + wrong,
            replaced=self.replaced + wrong,
            unchecked=self.unchecked - more,
        )

    def checks_needed(self, percent: float) -> int | None:
        """The fewest that reach `percent`, if all of them agree. None if no number does."""
        steps = range(self.left + 1)
        more = bisect_left(steps, True, key=lambda more: self.after(more).percent <= percent)
        return more if more in steps else None


def bound_of(tally: Tally, unread: Mapping[int, Score | None], answers: int) -> Bound:
    """`unread` has, by position, the scores to hand out that no person gave.

    They may be any, since a score that is not the frozen one is taken to be wrong.
    """
    order = tally.check.start.order
    covered = {each.position for each in order if unread.get(each.position) == each.score}
    found_right = {each.position for each in order[: tally.drawn]} - tally.misses
    return Bound(
        len(order),
        tally.check.start.risk,
        answers,
        unchecked=len(covered - found_right),
        drawn=tally.drawn,
        wrong=len(tally.misses),
        replaced=len(tally.misses - covered),
        uncovered=len(unread) - len(covered),
    )


def bound_before_any(unread: Mapping[int, Score | None], answers: int, earlier: int) -> Bound:
    """Of a check that would start now, after `earlier` ones."""
    scored = sum(score is not None for score in unread.values())
    return Bound(scored, risk_of(earlier), answers, scored, uncovered=len(unread) - scored)
