"""A question's answers in the scorer's space: the one place where a scorer is put together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import pairwise

import numpy as np
from scipy import sparse

from ...support.arrays import FloatArray, IntArray, first_equals
from ..finetuning.ensemble import FEWEST_GRADES, FineTuning
from .clues import Clues, learn_clues, place_references
from .levels import fit_cuts, fit_decision
from .process import Ingredients, fit_process
from .scorer import Fit, FittedScorer
from .space import REFERENCE_ANSWERS, Points, Space, learn_space

KEPT_PRODUCTS = 2**25
EVERYTHING = Ingredients()


@dataclass(frozen=True)
class AnswerPool:
    space: Space
    points: Points
    clues: Clues | None = None

    def with_clues(self, hints: FloatArray | None, references: Sequence[str]) -> "AnswerPool":
        """`hints` has another engine's score for each answer, or NaN."""
        if clues := learn_clues(
            self.points, self.space, hints, place_references(self.space, references)
        ):
            return AnswerPool(self.space, clues.added_to(self.points, self.space, hints), clues)
        return self

    def fit(
        self,
        rows: IntArray,
        levels: IntArray,
        positions: FloatArray,
        ingredients: Ingredients = EVERYTHING,
        finetuning: FineTuning | None = None,
    ) -> Fit:
        """Learn that these rows have these levels, on a scale whose levels lie at `positions`."""
        levels = levels.astype(int)
        process, unseen = fit_process(self.space, self.points[rows], positions[levels], ingredients)
        # Graded answers need not be typical ones, so the decision is fitted to the whole pool.
        step = -(-len(self.points) // REFERENCE_ANSWERS)
        others = np.setdiff1d(np.arange(len(self.points)), rows)[::step]
        encoders, (means, sds) = None, process.predict(self.points[others])
        if finetuning and len(rows) >= FEWEST_GRADES and np.ptp(levels):
            encoders, unseen[0] = finetuning.join(rows, positions[levels], unseen[0])
            means = encoders.joined(means, [finetuning.texts[row] for row in others])
        cuts = fit_cuts(unseen[0], unseen[1], levels, positions)
        graded, ungraded = cuts.chances(*unseen), cuts.chances(means, sds)
        decision = fit_decision(np.vstack([graded[::step], ungraded]), positions)
        scorer = FittedScorer(process, cuts, decision, encoders)
        return Fit(scorer, levels, unseen, graded, ungraded)

    @cached_property
    def twins(self) -> IntArray:
        """For each answer, the first one that the scorer cannot tell it from."""
        terms, dense = self.points.terms.sorted_indices(), self.points.dense
        parts = (
            [terms.indices[start:end], *(block[row] for block in dense)]
            for row, (start, end) in enumerate(pairwise(terms.indptr))
        )
        return first_equals(sha256(b"".join(p.tobytes() for p in own)).digest() for own in parts)


def learn_pool(
    indicators: sparse.csr_array, dense: Sequence[FloatArray], size: int, *, many_fits: bool = False
) -> tuple[AnswerPool, Points]:
    """The first `size` answers as a pool, and the rest, which have no say in it, in its space."""
    space = learn_space(indicators[:size], [values[:size] for values in dense])
    points = space.place(indicators, dense)
    if many_fits and size * len(points) <= KEPT_PRODUCTS:
        points, _ = space.related(points, points[:size])  # the pool is on every kernel's right
    return AnswerPool(space, points[:size]), points[size:]
