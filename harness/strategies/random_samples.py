"""Grading answers at random."""

from dataclasses import dataclass

import numpy as np

from ..grader import Grader
from .base import Draw, Pool, Sample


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
