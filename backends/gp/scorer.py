"""A fitted scorer for one question: the process, its calibration, and its way of deciding."""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import FloatArray, IntArray
from .levels import Cuts, Decision
from .process import Process
from .space import Points

MAX_GRADED = 10_000
ENOUGH_UNGRADED = 50


@dataclass(frozen=True)
class FittedScorer:
    process: Process
    cuts: Cuts
    decision: Decision

    def chances(self, points: Points) -> FloatArray:
        """One row for each answer, one column for each level."""
        return self.cuts.chances(*self.process.predict(points))

    def decide(self, chances: FloatArray) -> tuple[IntArray, FloatArray]:
        """The level to give to each answer, and the chance that a grader would give it too."""
        levels = self.decision.levels(chances)
        # Few grades cannot rule out a score that none of them has.
        ceiling = 1 - 1 / (len(self.process.labels) + 2)
        return levels, np.minimum(chances[np.arange(len(levels)), levels], ceiling)


@dataclass(frozen=True)
class Fit:
    """With the chances that the scorer gives to graded answers unseen, and to ungraded ones."""

    scorer: FittedScorer
    levels: IntArray  # of the graded answers
    graded_chances: FloatArray
    ungraded_chances: FloatArray

    @property
    def target_chances(self) -> FloatArray:
        """For the answers that are left to score, or where those are few, for the whole pool."""
        if len(self.ungraded_chances) >= ENOUGH_UNGRADED:
            return self.ungraded_chances
        return np.vstack([self.graded_chances, self.ungraded_chances])
