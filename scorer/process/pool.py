"""A question's answers in the scorer's space, and the scorer that is fitted to some of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import pairwise

import numpy as np
from scipy import sparse

from ...support.arrays import FloatArray, IntArray, first_equals
from ...support.threads import threads_for
from ..finetuning.ensemble import FEWEST_GRADES, Encoders, FineTuning
from ..flags.flagger import Flagger, learn_flagger
from ..flags.negations import Denials, negations_in
from .covariates import Covariates, learn_covariates, place_references
from .levels import (
    KappaRounding,
    OrderedProbit,
    ScoreChances,
    confidence_in,
    fit_probit,
    fit_rounding,
)
from .process import Process, ProcessOptions, fit_process
from .space import REFERENCE_ANSWERS, Space, Vectors, learn_space

MAX_GRADED = 10_000
ENOUGH_UNGRADED = 50
UNLIKE_SHARE = 0.5  # of the likeness that a graded answer typically has to its nearest other
UNLIKE_AT_MOST = 0.2
KEPT_PRODUCTS = 2**25
EVERYTHING = ProcessOptions()


@dataclass(frozen=True)
class FittedScorer:
    process: Process
    probit: OrderedProbit
    rounding: KappaRounding
    encoders: Encoders | None = None

    def predict(
        self, vectors: Vectors, texts: Sequence[str] = (), *, with_likeness: bool = False
    ) -> ScoreChances:
        """Only fine-tuned encoders need the answers' `texts`, and only flags their likeness."""
        process, space = self.process, self.process.space
        base = None
        with threads_for(max(len(vectors), len(process.graded))):
            if with_likeness:
                vectors, graded = space.related(vectors, process.graded)
                base = space.kernel(vectors, graded, process.settings.weights)
            means, sds = process.predict(vectors, base)
        means = self.joined(means, texts)
        predicted = ScoreChances.plain(means, self.probit.chances(means, sds))
        if with_likeness:
            cosines = space.cosines(vectors, graded)
            predicted.likeness[:] = cosines.max(axis=1)
            cosines *= process.labels > 0
            predicted.nearest_credited[:] = cosines.argmax(axis=1)
        return predicted

    def joined(self, means: FloatArray, texts: Sequence[str]) -> FloatArray:
        """The process's means for these texts, joined with the fine-tuned encoders' if any."""
        return self.encoders.joined(means, texts) if self.encoders else means

    def decide(self, chances: FloatArray) -> tuple[IntArray, FloatArray]:
        """Each answer's best level for kappa, and the chance that a grader gives it."""
        levels = self.rounding.levels(chances)
        return levels, confidence_in(levels, chances, len(self.process.labels))


@dataclass(frozen=True)
class ScorerFit:
    """A scorer with what it learned from, and the chances that it gives to its pool."""

    scorer: FittedScorer
    rows: IntArray
    levels: IntArray
    graded_chances: FloatArray  # predicted without their own grades
    repeated_chances: FloatArray  # of the answers whose grade only repeats an identical one's
    ungraded_chances: FloatArray
    graded_answers: int  # with those that repeat a grade

    @property
    def target_chances(self) -> FloatArray:
        """For the answers that are left to score, or where those are few, for the whole pool."""
        if len(self.ungraded_chances) >= ENOUGH_UNGRADED:
            return self.ungraded_chances
        return np.vstack([self.graded_chances, self.repeated_chances, self.ungraded_chances])

    def flagger(self, texts: Sequence[str], wording: str, references: Sequence[str]) -> Flagger:
        """`texts` are the pool's, and `wording` is the question's."""
        levels, process = np.full(len(texts), -1), self.scorer.process
        levels[self.rows] = self.levels
        some = process.graded[:: max(1, len(self.rows) // 1000)]
        nearest = (process.space.cosines(some, some) - np.eye(len(some))).max(axis=1)
        unlike_below = min(UNLIKE_SHARE * float(np.median(nearest)), UNLIKE_AT_MOST)
        flagger = learn_flagger(texts, levels, wording, references, unlike_below)
        denials = Denials(negations_in(texts), [texts[row] for row in self.rows])
        return replace(flagger, denials=denials)


@dataclass(frozen=True)
class AnswerPool:
    space: Space
    vectors: Vectors
    covariates: Covariates | None = None

    def with_covariates(self, hints: FloatArray | None, references: Sequence[str]) -> "AnswerPool":
        """`hints` has another engine's score for each answer, or NaN."""
        space, placed = self.space, place_references(self.space, references)
        if covariates := learn_covariates(self.vectors, space, hints, placed):
            return AnswerPool(space, covariates.added_to(self.vectors, space, hints), covariates)
        return self

    def fit(
        self,
        rows: IntArray,
        levels: IntArray,
        positions: FloatArray,
        options: ProcessOptions = EVERYTHING,
        finetuning: FineTuning | None = None,
        with_repeats: IntArray | None = None,
    ) -> ScorerFit:
        """Learn that these rows have these levels, on a scale whose levels lie at `positions`.

        `with_repeats` are all the graded rows, where `rows` leaves out copies. Those are neither
        learned from nor left to score.
        """
        levels = levels.astype(int)
        labels = positions[levels]
        # Graded answers need not be typical ones, so the rounding is fitted to the whole pool.
        step = -(-len(self.vectors) // REFERENCE_ANSWERS)
        others = np.setdiff1d(np.arange(len(self.vectors)), rows)[::step]
        with threads_for(len(self.vectors)):
            process, unseen = fit_process(self.space, self.vectors[rows], labels, options)
            encoders, (means, sds) = None, process.predict(self.vectors[others])
        if finetuning and len(rows) >= FEWEST_GRADES and np.ptp(levels):
            encoders, unseen[0] = finetuning.join(rows, labels, unseen[0])
            means = encoders.joined(means, [finetuning.texts[row] for row in others])
        with threads_for(len(rows)):
            probit = fit_probit(unseen[0], unseen[1], levels, positions)
        graded, ungraded = probit.chances(*unseen), probit.chances(means, sds)
        rounding = fit_rounding(np.vstack([graded[::step], ungraded]), positions)
        scorer = FittedScorer(process, probit, rounding, encoders)
        with_repeats = rows if with_repeats is None else with_repeats
        is_repeat = np.isin(others, with_repeats)
        chances = graded, ungraded[is_repeat], ungraded[~is_repeat]
        return ScorerFit(scorer, rows, levels, *chances, len(with_repeats))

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
    with threads_for(size):
        space = learn_space(indicators[:size], [values[:size] for values in dense])
    vectors = space.place(indicators, dense)
    if many_fits and size * len(vectors) <= KEPT_PRODUCTS:
        vectors, _ = space.related(vectors, vectors[:size])  # the pool is on every kernel's right
    return AnswerPool(space, vectors[:size]), vectors[size:]
