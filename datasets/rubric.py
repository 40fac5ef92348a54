"""A question's key points, and the score and the feedback that follow from an answer's ticks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..support.messages import ShortscoreError
from .scale import Scale, Score
from .score_values import LARGEST_SCORE, distinct, meant

MOST_KEY_POINTS = 20
AnyScore = TypeVar("AnyScore", bound=Score | None)


class KeyPoint(NamedTuple):
    number: int  # from 1. It outlives any rewording, and a removed point's is never used again
    text: str
    points: float
    feedback: str = ""


class Ticks(NamedTuple):
    """What was judged of one answer, by the key points' numbers."""

    made: frozenset[int]
    judged: frozenset[int]  # it lacks a key point that was added since
    is_overridden: bool = False  # a person gave a score in place of the sum

    def renumbered(self, numbers: Mapping[int, int | None]) -> "Ticks":
        """Without those that `numbers` lacks."""
        made, judged = (frozenset(filter(None, map(numbers.get, own))) for own in self[:2])
        return Ticks(made, judged, self.is_overridden)

    def completed(self, other: "Ticks") -> "Ticks":
        """With the other's ticks for the key points that these do not judge."""
        made = self.made | (other.made - self.judged)
        return Ticks(made, self.judged | other.judged, self.is_overridden)


@dataclass(frozen=True)
class Rubric:
    """Points add up from 0 to the cap, and negative ones come off that, down to 0.

    Where no key point earns anything, every answer starts at the cap.
    """

    key_points: tuple[KeyPoint, ...]
    cap: float | None = None  # without one, the sum of all that can be earned

    def __post_init__(self) -> None:
        if not 0 < len(self.key_points) <= MOST_KEY_POINTS:
            raise ShortscoreError(f"A rubric has from 1 to {MOST_KEY_POINTS} key points.")
        numbers = [self.cap or 0, *(point.points for point in self)]
        if not all(abs(number) <= LARGEST_SCORE for number in numbers):
            raise ShortscoreError(f"Points must be numbers of up to {LARGEST_SCORE:,}.")
        if not self.full_score > 0:
            raise ShortscoreError(
                "These key points earn nothing. Give one some points, or give the points possible "
                "from which they come off."
            )
        self.scale()  # refuses too many different sums

    def __iter__(self) -> Iterator[KeyPoint]:
        return iter(self.key_points)

    @cached_property
    def numbers(self) -> frozenset[int]:
        return frozenset(point.number for point in self)

    @cached_property
    def full_score(self) -> float:
        earned = sum(meant(point.points) for point in self if point.points > 0)
        return round(earned, 4) if self.cap is None else self.cap

    @cached_property
    def worths(self) -> tuple[float, dict[int, float]]:
        """The full score, and each key point's points: equal where ticks give the same totals."""
        return self.full_score, {point.number: meant(point.points) for point in self}

    @cached_property
    def only_deducts(self) -> bool:
        worths = [point.points for point in self]
        return min(worths) < 0 and max(worths) <= 0

    def is_fault(self, point: KeyPoint) -> bool:
        """Whether an answer is the worse for having it."""
        return point.points < 0 or self.only_deducts

    def score_of(self, earned: float, lost: float) -> float:
        """From the sums of the positive and of the negative points, both given as positive."""
        full = meant(self.full_score)
        return round(max(0.0, (full if self.only_deducts else min(earned, full)) - lost), 4)

    def total(self, ticks: Ticks) -> float:
        return self.score_of(*self._sums(ticks))

    def worth(self, score: AnyScore, ticks: Ticks | None) -> AnyScore | float:
        """The sum of the ticks, unless there are none or a person gave `score` in its place."""
        return self.total(ticks) if ticks and not ticks.is_overridden else score

    def beside(self, ticks: Ticks, score: Score | None) -> Ticks:
        """Overridden, if the score that was given with them is not their sum."""
        is_sum = score is None or Scale((self.total(ticks),)).find(score) is not None
        return ticks._replace(is_overridden=not is_sum)

    def feedback_points(self, ticks: Ticks) -> list[KeyPoint]:
        """The faults that an answer has, and what it misses, unless it earned the cap without."""
        is_capped = round(self._sums(ticks)[0], 4) >= round(meant(self.full_score), 4)
        missed = frozenset() if is_capped else ticks.judged - ticks.made
        return [p for p in self if p.number in (ticks.made if self.is_fault(p) else missed)]

    def unjudged(self, ticks: Ticks | None) -> frozenset[int]:
        return self.numbers - ticks.judged if ticks else self.numbers

    def current(self, ticks: Ticks) -> Ticks:
        """Without the key points that were removed."""
        return ticks._replace(made=ticks.made & self.numbers, judged=ticks.judged & self.numbers)

    def scale(self, given: Iterable[float] = ()) -> Scale:
        """Every sum that ticks can give, with these scores that people have given."""
        earned, lost = (self._reachable(sign) for sign in (1, -1))
        sums = {self.score_of(up, down) for up in earned for down in lost}
        return Scale(distinct([0.0, self.full_score, *sums, *given]), has_true_bottom=True)

    def _sums(self, ticks: Ticks) -> tuple[float, float]:
        made = [points for number, points in self.worths[1].items() if number in ticks.made]
        return sum(own for own in made if own > 0), -sum(own for own in made if own < 0)

    def _reachable(self, sign: int) -> set[float]:
        sums, full = {0.0}, meant(self.full_score)
        for worth in (sign * meant(point.points) for point in self if sign * point.points > 0):
            sums = set(distinct(sums | {round(min(own + worth, full), 9) for own in sums}))
        return sums
