"""A question's answers in the scorer's space, and the scorer that is fitted to some of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import pairwise

import numpy as np
from scipy import sparse

from ...support.arrays import FloatArray, IntArray, first_equals
from ..finetuning.ensemble import FEWEST_GRADES, Encoders, FineTuning
from .covariates import Covariates, learn_covariates, place_references
from .levels import KappaRounding, OrderedProbit, fit_probit, fit_rounding
from .process import Process, ProcessOptions, fit_process
from .space import REFERENCE_ANSWERS, Space, Vectors, learn_space

MAX_GRADED = 10_000
ENOUGH_UNGRADED = 50
UNLIKE_SHARE = 0.5  # of the likeness that a graded answer typically has to its nearest other
UNLIKE_AT_MOST = 0.2


@dataclass(frozen=True)
class FittedScorer:
    process: Process
    probit: OrderedProbit
    rounding: KappaRounding
    encoders: Encoders | None = None

    def joined(self, means: FloatArray, texts: Sequence[str]) -> FloatArray:
        """The process's means for these texts, joined with the fine-tuned encoders' if any."""
        return self.encoders.joined(means, texts) if self.encoders else means

    def chances(self, vectors: Vectors) -> FloatArray:
        """One row for each answer, one column for each level. Encoders would need the texts."""
        assert self.encoders is None
        return self.probit.chances(*self.process.predict(vectors))

    def likeness(self, vectors: Vectors) -> FloatArray:
        """Each answer's cosine to the nearest graded one."""
        return np.asarray(self.process.space.cosines(vectors, self.process.graded).max(axis=1))

    def unlike_below(self) -> float:
        """The likeness under which an answer is unlike any graded one."""
        some = self.process.graded[:: max(1, len(self.process.labels) // 1000)]
        nearest = (self.process.space.cosines(some, some) - np.eye(len(some))).max(axis=1)
        return min(UNLIKE_SHARE * float(np.median(nearest)), UNLIKE_AT_MOST)

    def decide(
        self, chances: FloatArray, levels: IntArray | None = None
    ) -> tuple[IntArray, FloatArray]:
        """Each answer's level, by default the best for kappa, and the chance that it is right."""
        levels = self.rounding.levels(chances) if levels is None else levels
        # Few grades cannot rule out a score that none of them has.
        ceiling = 1 - 1 / (len(self.process.labels) + 2)
        return levels, np.minimum(chances[np.arange(len(levels)), levels], ceiling)


@dataclass(frozen=True)
class ScorerFit:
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


KEPT_PRODUCTS = 2**25
EVERYTHING = ProcessOptions()


@dataclass(frozen=True)
class AnswerPool:
    space: Space
    vectors: Vectors
    covariates: Covariates | None = None

    def with_covariates(self, hints: FloatArray | None, references: Sequence[str]) -> "AnswerPool":
        """`hints` has another engine's score for each answer, or NaN."""
        if covariates := learn_covariates(
            self.vectors, self.space, hints, place_references(self.space, references)
        ):
            return AnswerPool(
                self.space, covariates.added_to(self.vectors, self.space, hints), covariates
            )
        return self

    def fit(
        self,
        rows: IntArray,
        levels: IntArray,
        positions: FloatArray,
        options: ProcessOptions = EVERYTHING,
        finetuning: FineTuning | None = None,
    ) -> ScorerFit:
        """Learn that these rows have these levels, on a scale whose levels lie at `positions`."""
        levels = levels.astype(int)
        process, unseen = fit_process(self.space, self.vectors[rows], positions[levels], options)
        # Graded answers need not be typical ones, so the decision is fitted to the whole pool.
        step = -(-len(self.vectors) // REFERENCE_ANSWERS)
        others = np.setdiff1d(np.arange(len(self.vectors)), rows)[::step]
        encoders, (means, sds) = None, process.predict(self.vectors[others])
        if finetuning and len(rows) >= FEWEST_GRADES and np.ptp(levels):
            encoders, unseen[0] = finetuning.join(rows, positions[levels], unseen[0])
            means = encoders.joined(means, [finetuning.texts[row] for row in others])
        probit = fit_probit(unseen[0], unseen[1], levels, positions)
        graded, ungraded = probit.chances(*unseen), probit.chances(means, sds)
        rounding = fit_rounding(np.vstack([graded[::step], ungraded]), positions)
        scorer = FittedScorer(process, probit, rounding, encoders)
        return ScorerFit(scorer, levels, unseen, graded, ungraded)

    @cached_property
    def twins(self) -> IntArray:
        """For each answer, the first one that the scorer cannot tell it from."""
        terms, dense = self.vectors.terms.sorted_indices(), self.vectors.dense
        parts = (
            [terms.indices[start:end], *(block[row] for block in dense)]
            for row, (start, end) in enumerate(pairwise(terms.indptr))
        )
        return first_equals(sha256(b"".join(p.tobytes() for p in own)).digest() for own in parts)


def learn_pool(
    indicators: sparse.csr_array, dense: Sequence[FloatArray], size: int, *, many_fits: bool = False
) -> tuple[AnswerPool, Vectors]:
    """The first `size` answers as a pool, and the rest, which have no say in it, in its space."""
    space = learn_space(indicators[:size], [values[:size] for values in dense])
    vectors = space.place(indicators, dense)
    if many_fits and size * len(vectors) <= KEPT_PRODUCTS:
        vectors, _ = space.related(vectors, vectors[:size])  # the pool is on every kernel's right
    return AnswerPool(space, vectors[:size]), vectors[size:]
