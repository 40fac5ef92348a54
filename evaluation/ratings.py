"""The rows to evaluate, with the system's scores fitted to each question's own scale."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from ..support.arrays import FloatArray, IntArray
from .steps import Steps

Range = tuple[float, float]


@dataclass(frozen=True)
class Ratings:
    human: FloatArray
    system: FloatArray
    second: FloatArray  # NaN where there is no second rating
    rounded: FloatArray  # the system's scores on the humans' scale
    system_steps: FloatArray  # from the human's score to the rounded one
    second_steps: FloatArray  # from the human's score to the second rater's

    @classmethod
    def of(
        cls,
        human: FloatArray,
        system: FloatArray,
        second: FloatArray,
        steps: Steps,
        stated: Range | None = None,
    ) -> Self:
        """One question's. The system's scores are clipped only to a range that is stated."""
        if stated:
            system = steps.trim(system, *stated)
        rounded = steps.nearest(system, *(stated or (human.min(), human.max())))
        return cls(
            human, system, second, rounded, steps.apart(human, rounded), steps.apart(human, second)
        )

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(part._arrays() for part in parts), strict=True)))

    def take(self, rows: IntArray) -> Self:
        return type(self)(*(array[rows] for array in self._arrays()))

    def _arrays(self) -> list[FloatArray]:
        return [getattr(self, field.name) for field in fields(self)]
