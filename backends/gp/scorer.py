"""A fitted scorer for one question: the process, its calibration, and its way of deciding."""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import FloatArray, IntArray
from .levels import Cuts, Decision, fit_cuts, fit_decision
from .process import Ingredients, Process, fit_process
from .space import REFERENCE_ANSWERS, Points, Space

MAX_GRADED = 10_000
ENOUGH_UNGRADED = 50
EVERYTHING = Ingredients()


@dataclass(frozen=True)
class Scorer:
    process: Process
    cuts: Cuts
    decision: Decision

    def chances(self, points: Points) -> FloatArray:
        """One row for each answer, one column for each level."""
        return self.cuts.chances(*self.process.predict(points))


@dataclass(frozen=True)
class Fit:
    """With the chances that the scorer gives to graded answers unseen, and to ungraded ones."""

    scorer: Scorer
    graded_chances: FloatArray
    ungraded_chances: FloatArray

    @property
    def target_chances(self) -> FloatArray:
        """For the answers that are left to score, or where those are few, for the whole pool."""
        if len(self.ungraded_chances) >= ENOUGH_UNGRADED:
            return self.ungraded_chances
        return np.vstack([self.graded_chances, self.ungraded_chances])


def fit_scorer(
    space: Space,
    pool: Points,
    rows: IntArray,
    labels: IntArray,
    levels: int,
    ingredients: Ingredients = EVERYTHING,
) -> Fit:
    process, unseen = fit_process(space, pool[rows], labels.astype(float), ingredients)
    cuts = fit_cuts(unseen[0], unseen[1], labels.astype(int), levels)
    # Graded answers need not be typical ones, so the decision is fitted to the whole pool.
    step = -(-len(pool) // REFERENCE_ANSWERS)
    others = np.setdiff1d(np.arange(len(pool)), rows)[::step]
    graded, ungraded = cuts.chances(*unseen), cuts.chances(*process.predict(pool[others]))
    decision = fit_decision(np.vstack([graded[::step], ungraded]))
    return Fit(Scorer(process, cuts, decision), graded, ungraded)
