"""A question's score levels, in order."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from ..support.errors import ShortscoreError
from . import labels

Score = float | str

LARGEST_SCORE = 10_000
MAX_LEVELS = 201
PARTS_OF_A_POINT = (1, 2, 3, 4, 5, 6, 8, 10, 20, 100, 1000)
ROUNDING = 0.0051  # thirds are typed as 0.33 and 0.67


@dataclass(frozen=True)
class Scale:
    """The scores that can be given, lowest first: all numbers, or all labels."""

    values: tuple[Score, ...]
    has_true_bottom: bool = False  # its lowest score was declared, and is not just the lowest seen

    @classmethod
    def of(cls, scores: Iterable[Score | None], points_possible: float | None = None) -> Self:
        """These scores and no others, but for 0 and the points possible. None is passed over."""
        given = [score for score in scores if score is not None]
        if points_possible is not None and not any(isinstance(score, str) for score in given):
            return cls(_numbers([*given, 0.0, points_possible]), has_true_bottom=True)
        if not given:
            raise ShortscoreError("There are no scores yet. Grade some answers first.")
        if problem := misfit(given):
            raise ShortscoreError(f"The score {problem[1]}")
        if isinstance(given[0], str):
            places = {_label_place(label): label for label in sorted(set(map(str, given)))}
            return cls(tuple(labels.known_label(places[p]) or "" for p in sorted(places)))
        return cls(_numbers(given))

    @classmethod
    def declared(cls, scores: str | Iterable[Score]) -> Self:
        """From `0,1,2,3`, or a list. Labels are any words, from worst to best."""
        words = scores.split(",") if isinstance(scores, str) else list(scores)
        try:
            return cls(_numbers(words), has_true_bottom=True)
        except ValueError:
            return cls(tuple(str(word).strip() for word in words), has_true_bottom=True)

    def in_even_steps(self) -> Self:
        """With a level for every step between two numbers, as a corpus's prompts have."""
        if self.is_labels:
            return self
        return type(self)(_even_steps(list(map(float, self.values))), self.has_true_bottom)

    @property
    def is_labels(self) -> bool:
        return isinstance(self.values[0], str)

    @cached_property
    def positions(self) -> tuple[float, ...]:
        """Each level's distance from the lowest, in usual steps: 0, 1, 2 on any even scale."""
        if self.is_labels or len(self.values) < 2:
            return tuple(map(float, range(len(self.values))))
        numbers = list(map(float, self.values))
        step = statistics.median_low(high - low for low, high in pairwise(numbers))
        return tuple(round((number - numbers[0]) / step, 6) for number in numbers)

    def level(self, score: Score) -> int:
        if score in self._levels:
            return self._levels[score]
        for level, value in enumerate(self.values):
            if isinstance(score, str) and isinstance(value, str):
                if _label_place(score) == _label_place(value):
                    return level
            elif not isinstance(score, str) and not isinstance(value, str):
                neighbour = float(self.values[level - 1 if level else -1])
                if abs(score - value) <= min(2 * ROUNDING, abs(value - neighbour) / 10):
                    return level
        known = ", ".join(map(score_name, self.values))
        raise ShortscoreError(f"'{score_name(score)}' is not on the scale. Use one of: {known}.")

    def name(self, level: int) -> str:
        return score_name(self.values[level])

    @cached_property
    def _levels(self) -> dict[Score, int]:
        return {value: level for level, value in enumerate(self.values)}


def score_name(score: Score) -> str:
    return score if isinstance(score, str) else f"{score:.10g}"


def misfit(scores: Iterable[Score | None]) -> tuple[Score, str] | None:
    """A score that cannot share a scale with the rest, and a sentence that says why."""
    counts = Counter(score for score in scores if score is not None)
    kinds = {s: _label_place(s)[0] if isinstance(s, str) else None for s in counts}
    if len(set(kinds.values())) > 1:
        usual = counts.most_common(1)[0][0]
        odd = next(score for score in counts if kinds[score] != kinds[usual])
        return odd, (
            f"'{score_name(odd)}' does not go with scores such as '{score_name(usual)}'. "
            "Grade a question with numbers, or with one set of labels."
        )
    numbers = {float(s): count for s, count in counts.items() if not isinstance(s, str)}
    for number in numbers:
        if not abs(number) <= LARGEST_SCORE:
            return number, f"{number:g} is beyond the limit of {LARGEST_SCORE:,}. Mend it."
    for sign in (1, -1):
        if far := _far_above({sign * number: count for number, count in numbers.items()}):
            wild, *others = (sign * number + 0.0 for number in far)
            return wild, (
                f"{wild:g} lies far from the others, which run from {min(others):g} to "
                f"{max(others):g}. Mend it, or empty the cell if the answer is not graded."
            )
    return None


def _far_above(counts: dict[float, int]) -> tuple[float, float, float] | None:
    """A slip such as 33 among 0 to 3, or a code such as 99; with the range of the rest."""
    values, total = sorted(counts), sum(counts.values())
    above = total
    # The rest must show a range, and a lone 0 is a real score however well the others did.
    for position, value in enumerate(values[:-1]):
        above -= counts[value]
        span, following = value - values[0], values[position + 1]
        gap = following - value
        if not position or following == 0 or gap < 7 * max(1, span / position):
            continue
        rare = above <= max(2, total / 20) and 3 * above < total
        if (rare and gap > (2.5 if span <= 10 else 4) * span) or (
            3 * above <= total and gap > 20 * max(span, 1)
        ):
            return following, values[0], value
    return None


def _numbers(scores: Iterable[Score]) -> tuple[float, ...]:
    numbers = sorted(set(map(float, scores)))
    if len(numbers) > MAX_LEVELS:
        raise ShortscoreError(
            f"There are {len(numbers):,} different scores, and the limit is {MAX_LEVELS}. "
            "Round them to coarser steps."
        )
    return tuple(numbers)


def _label_place(label: str) -> tuple[int, int]:
    place = labels.place_of(label)
    if place is None:
        raise ShortscoreError(
            f"The order of the label '{label}' is not known. "
            f"Replace the labels with numbers, or with known ones: {labels.EXAMPLES}."
        )
    return place


def _even_steps(given: list[float]) -> tuple[float, ...]:
    for parts in PARTS_OF_A_POINT:
        tolerance = ROUNDING if parts in (3, 6, 8) else 1e-6
        if all(abs(value - round(value * parts) / parts) <= tolerance for value in given):
            break
    typed = {round(value * parts): value for value in given}
    # 0, 50 and 100 are three levels; 0 and 2 more likely lack a 1.
    stride = math.gcd(*typed)
    if parts > 1 or stride < (5 if len(typed) > 2 else 10):
        stride = 1
    steps = range(min(typed), max(typed) + 1, stride)
    if len(steps) > MAX_LEVELS:
        raise ShortscoreError(
            f"Scores from {given[0]:g} to {given[-1]:g} in steps of {stride / parts:g} make "
            f"{len(steps):,} levels, and the limit is {MAX_LEVELS}. Round them to coarser steps."
        )
    return tuple(typed.get(step, round(step / parts, 3)) for step in steps)
