"""Strategies that select with shortscore's own scorer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...backends.gp import pool_and_test
from ...scorer.process.pool import AnswerPool, FittedScorer
from ...scorer.selection import CANDIDATES, select
from ...support.arrays import IntArray
from ...support.seeds import generator
from ..grader import Grader
from .base import Draw, Pool, Sample

FIRST_BATCH = 8
NO_ROWS = np.zeros(0, dtype=int)


@dataclass(frozen=True)
class _WithScorer:
    embeddings: str = ""

    @property
    def features(self) -> str:
        return f"hashed+embeddings:{self.embeddings}" if self.embeddings else "hashed"

    def _answers(self, pool: Pool) -> AnswerPool:
        return pool_and_test(pool.matrices[self.features])[0]

    def _covering(
        self,
        pool: Pool,
        draw: Draw,
        graded: IntArray,
        count: int,
        scorer: FittedScorer | None = None,
    ) -> IntArray:
        # Not seeded by the size, so that a larger sample goes on from a smaller one.
        random = generator("coverage", draw.seed, draw.repeat, pool.size, len(graded))
        return select(self._answers(pool), graded, count, random, scorer)

    def _without_grades(self, pool: Pool, draw: Draw, count: int) -> IntArray:
        if 2 * count > CANDIDATES:  # it weighs more candidates, so it starts differently
            return self._covering(pool, draw, NO_ROWS, count)
        key = ("coverage", self.features, draw.seed, draw.repeat)
        if len(pool.memo.get(key, ())) < count:
            pool.memo[key] = self._covering(pool, draw, NO_ROWS, count)
        return np.asarray(pool.memo[key][:count])

    def _in_batches(
        self,
        pool: Pool,
        draw: Draw,
        grader: Grader,
        rows: IntArray,
        pick: Callable[[IntArray, int, FittedScorer], IntArray],
    ) -> Sample:
        """Each batch adds half as many answers again as have been graded."""
        labels, positions = grader.grade(rows), np.arange(pool.levels, dtype=float)
        while count := min(len(rows) // 2, draw.size - len(rows)):
            key = (self, rows.tobytes(), count, draw.seed, draw.repeat)
            if key not in pool.memo:
                scorer = self._answers(pool).fit(rows, labels, positions).scorer
                pool.memo[key] = pick(rows, count, scorer)
            if not len(batch := pool.memo[key]):
                break
            rows, labels = np.r_[rows, batch], np.r_[labels, grader.grade(batch)]
        return Sample(rows, labels, draw.size)


class Coverage(_WithScorer):
    """The answers that tell most about the rest of the pool; needs no grades."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        rows = self._without_grades(pool, draw, draw.size)
        return Sample(rows, grader.grade(rows), draw.size)


class Active(_WithScorer):
    """Coverage in batches, each aimed at where the grades so far leave most doubt."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        first = self._without_grades(pool, draw, min(FIRST_BATCH, draw.size))
        return self._in_batches(
            pool, draw, grader, first, lambda *a: self._covering(pool, draw, *a)
        )


class Uncertainty(_WithScorer):
    """The baseline of active learning: a random start, then batches of the least sure answers."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        def least_sure(graded: IntArray, count: int, scorer: FittedScorer) -> IntArray:
            rest = np.setdiff1d(np.arange(pool.size), graded)
            chances = scorer.predict(self._answers(pool).vectors[rest]).chances
            return rest[np.argsort(chances.max(axis=1), kind="stable")[:count]]

        order = generator("uncertainty", draw.seed, draw.repeat).permutation(pool.size)
        return self._in_batches(
            pool, draw, grader, order[: min(FIRST_BATCH, draw.size)], least_sure
        )
