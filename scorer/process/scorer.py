"""A fitted scorer for one question: the process, its calibration, and its way of deciding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...support.arrays import FloatArray, IntArray
from ..finetuning.ensemble import Encoders
from .levels import Cuts, Decision
from .process import Process
from .space import Points

MAX_GRADED = 10_000
ENOUGH_UNGRADED = 50
UNLIKE_SHARE = 0.5  # of the likeness that a graded answer typically has to its nearest other
UNLIKE_AT_MOST = 0.2


@dataclass(frozen=True)
class FittedScorer:
    process: Process
    cuts: Cuts
    decision: Decision
    encoders: Encoders | None = None

    def joined(self, means: FloatArray, texts: Sequence[str]) -> FloatArray:
        """The process's means for these texts, joined with the fine-tuned encoders' if any."""
        return self.encoders.joined(means, texts) if self.encoders else means

    def chances(self, points: Points) -> FloatArray:
        """One row for each answer, one column for each level. Encoders would need the texts."""
        assert self.encoders is None
        return self.cuts.chances(*self.process.predict(points))

    def likeness(self, points: Points) -> FloatArray:
        """Each answer's cosine to the nearest graded one."""
        return np.asarray(self.process.space.cosines(points, self.process.graded).max(axis=1))

    def unlike_below(self) -> float:
        """The likeness under which an answer is unlike any graded one."""
        some = self.process.graded[:: max(1, len(self.process.labels) // 1000)]
        nearest = (self.process.space.cosines(some, some) - np.eye(len(some))).max(axis=1)
        return min(UNLIKE_SHARE * float(np.median(nearest)), UNLIKE_AT_MOST)

    def decide(
        self, chances: FloatArray, levels: IntArray | None = None
    ) -> tuple[IntArray, FloatArray]:
        """Each answer's level, by default the best for kappa, and the chance that it is right."""
        levels = self.decision.levels(chances) if levels is None else levels
        # Few grades cannot rule out a score that none of them has.
        ceiling = 1 - 1 / (len(self.process.labels) + 2)
        return levels, np.minimum(chances[np.arange(len(levels)), levels], ceiling)


@dataclass(frozen=True)
class Fit:
    """With the chances that the scorer gives to graded answers unseen, and to ungraded ones."""

    scorer: FittedScorer
    levels: IntArray  # of the graded answers
    unseen: FloatArray  # their means and SDs, predicted without their own grades
    graded_chances: FloatArray
    ungraded_chances: FloatArray

    @property
    def target_chances(self) -> FloatArray:
        """For the answers that are left to score, or where those are few, for the whole pool."""
        if len(self.ungraded_chances) >= ENOUGH_UNGRADED:
            return self.ungraded_chances
        return np.vstack([self.graded_chances, self.ungraded_chances])
