"""What a strategy is, and the plainest ones. It learns scores from the grader alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ...features.matrix import FeatureMatrix
from ...support.arrays import IntArray
from ..grader import Grader


@dataclass(frozen=True)
class Pool:
    """A prompt's ungraded answers. `memo` keeps work that several samples share."""

    size: int
    levels: int
    matrices: Mapping[str, FeatureMatrix]
    memo: dict[Any, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Draw:
    """Which sample is wanted. `random` is seeded by everything that names the sample."""

    size: int
    repeat: int
    seed: int
    random: np.random.Generator


@dataclass(frozen=True)
class Sample:
    """Rows of the pool to train on, their labels, and the grading decisions claimed."""

    rows: IntArray
    labels: IntArray
    cost: int


class Strategy(Protocol):
    """Optional attributes: `features`, the matrix it wants in the pool, and `max_pool`."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample: ...


@dataclass(frozen=True)
class Random:
    """Any answers, without replacement: Heilman & Madnani's way, and Zesch et al.'s code's."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        rows = np.sort(draw.random.choice(pool.size, draw.size, replace=False, shuffle=False))
        return Sample(rows, grader.grade(rows), draw.size)


@dataclass(frozen=True)
class RandomAllClasses:
    """Random samples that hold every score, as Zesch et al. describe them."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        rows = grader.draw_with_every_class(draw.size, draw.random)
        return Sample(rows, grader.grade(rows), draw.size)
