"""Which answers to grade: those that tell most about the others."""

from collections import Counter

import numpy as np
from scipy import linalg

from ..datasets.question import Question
from ..datasets.results import Pick
from ..support.arrays import FloatArray, IntArray, compiled
from ..support.seeds import generator
from ..support.threads import threads_for
from .process import kernels
from .process.pool import AnswerPool, FittedScorer
from .process.space import Vectors
from .training_set import (
    UNGRADED_KEPT,
    TrainingSet,
    training_set,
    vectors_in_blocks,
    written_answers,
)

CANDIDATES = 3000  # distinct answers weighed at once; more only where more are to be picked
MAX_PICKS = 3000
SELECTION_NOISE = 1.0
COPIES_POWER = 0.7  # a frequent answer matters more, but kappa turns on the rare ones
CALM_SHARE = 0.3


def select(
    pool: AnswerPool,
    graded: IntArray,
    count: int,
    random: np.random.Generator,
    scorer: FittedScorer | None = None,
) -> IntArray:
    """Up to `count` rows, best first, none the twin of another or of a graded one.

    Each pick is the one that most reduces the pool's predictive variance. With a `scorer`, the
    variance is its own, and counts most where its scores are in doubt.
    """
    candidates, copies = _candidates(pool.twins, graded, max(CANDIDATES, 2 * count), random)
    if not len(candidates):
        return candidates
    vectors, known = pool.vectors[candidates], pool.vectors[graded]
    importance = copies**COPIES_POWER
    weights = kernels.prior_weights(len(vectors.dense))
    if scorer is not None:
        weights = scorer.process.settings.weights
        chances, positions = scorer.predict(vectors).chances, scorer.rounding.positions
        doubt = chances @ positions**2 - (chances @ positions) ** 2
        importance *= doubt + CALM_SHARE * np.average(doubt, weights=copies) + 1e-9

    def prior(left: Vectors, right: Vectors) -> FloatArray:
        return pool.space.kernel(left, right, weights) + np.float32(kernels.MEAN_VARIANCE)

    covariance = prior(vectors, vectors)
    if len(graded):
        among = prior(known, known) + SELECTION_NOISE * np.eye(len(graded))
        explained = linalg.solve_triangular(
            linalg.cholesky(among, lower=True), prior(known, vectors), lower=True
        ).astype(np.float32)
        covariance -= explained.T @ explained
    # Without grades the first pick is drawn, so that another seed gives another set.
    first = None if len(graded) else int(random.choice(len(copies), p=copies / copies.sum()))
    return candidates[_greedy(covariance, importance / importance.sum(), count, first)]


def _candidates(
    twins: IntArray, graded: IntArray, limit: int, random: np.random.Generator
) -> tuple[IntArray, IntArray]:
    rows, copies = np.unique(twins[~np.isin(twins, twins[graded])], return_counts=True)
    if len(rows) <= limit:
        return rows, copies
    kept = np.sort(random.choice(len(rows), limit, replace=False, p=copies / copies.sum()))
    # An answer that stands alone now also stands for those like it that were not drawn.
    return rows[kept], np.maximum(copies[kept], round(copies.sum() / limit))


def _greedy(
    covariance: FloatArray, importance: FloatArray, count: int, first: int | None
) -> IntArray:
    """Works in place, one rank-one update for each pick."""
    importance = importance.astype(np.float32)
    picks: list[int] = []
    for _ in range(min(count, len(covariance))):
        variances = np.maximum(covariance.diagonal(), 0) + SELECTION_NOISE
        gains = _weighted_squares(covariance, importance) / variances
        gains[picks] = -1
        picks.append(first if first is not None and not picks else int(gains.argmax()))
        told = covariance[picks[-1]] / np.sqrt(variances[picks[-1]])
        linalg.blas.sger(-1, told, told, a=covariance.T, overwrite_a=True)
    return np.array(picks, dtype=np.int64)


@compiled(fastmath=True)
def _weighted_squares(covariance: FloatArray, importance: FloatArray) -> FloatArray:
    sums = np.empty(len(covariance), np.float32)
    for row in range(len(covariance)):
        total = np.float32(0)
        for column in range(len(covariance)):
            total += importance[column] * covariance[row, column] ** 2
        sums[row] = total
    return sums


def pick_answers(question: Question, count: int, encoder: str | None, seed: int) -> list[Pick]:
    """Most useful first. There are fewer where the scorer can tell no more answers apart."""
    corrected = {question.keys[at] for at in question.corrections}
    settled = (at for at, key in enumerate(question.keys) if key in corrected)
    question = question.changed(damaged=question.damaged.union(settled))  # leaves them out
    copies = Counter(answer.text for answer in written_answers(question) if answer.grade is None)
    if not copies:
        return []
    kept = UNGRADED_KEPT
    training = training_set(question, encoder, seed, kept)
    while kept < copies.total() and len(set(training.pool.twins)) < len(training.graded) + count:
        kept *= 4  # so many answers are the same that the sample has too few to pick from
        training = training_set(question, encoder, seed, kept)
    grades = {training.answers[row].grade for row in training.graded}
    scorer = training.fit().scorer if len(grades) > 1 else None
    with threads_for(len(training.answers)):
        rows = select(training.pool, training.graded, count, generator("select", seed), scorer)
    if not len(rows):
        return []
    counts = _stands_for(training, rows, copies, encoder)
    return [Pick(training.answers[row].position, n) for row, n in zip(rows, counts, strict=True)]


def _stands_for(
    training: TrainingSet, picks: IntArray, copies: Counter[str], encoder: str | None
) -> list[int]:
    """The ungraded answers that are more like this pick than like any other, or any graded one."""
    space, anchors = training.pool.space, training.pool.vectors[np.r_[picks, training.graded]]
    blocks = vectors_in_blocks(space, list(copies), encoder)
    nearest = np.concatenate([space.cosines(block, anchors).argmax(axis=1) for _, block in blocks])
    totals = np.bincount(nearest, list(copies.values()), len(anchors))
    return [max(int(total), 1) for total in totals[: len(picks)]]
