"""The scorer as an ordinary backend."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..datasets.scale import Scale
from ..features.groups.hashed_ngrams import as_all_runs, is_hashed
from ..features.matrix import FeatureMatrix
from ..scorer.finetuning.ensemble import FEWEST_GRADES, FineTuning, model_to_finetune
from ..scorer.finetuning.inputs import file_hashes
from ..scorer.flags.flagger import learn_flagger
from ..scorer.process.covariates import place_references, share_by_reference
from ..scorer.process.pool import MAX_GRADED, AnswerPool, FittedScorer, learn_pool
from ..scorer.process.process import ProcessOptions
from ..scorer.process.space import Vectors
from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError
from ..support.notes import note
from .base import Prediction, ScoringTask

_pools: WeakKeyDictionary[FeatureMatrix, tuple[AnswerPool, Vectors]] = WeakKeyDictionary()


def pool_and_test(matrix: FeatureMatrix) -> tuple[AnswerPool, Vectors]:
    """Made once for a matrix, and shared with the strategies that select with the scorer."""
    if matrix not in _pools:
        dense = [block.values for block in matrix.blocks if block.is_dense]
        size = matrix.pool_size or matrix.row_count  # an unseen question has only its test texts
        indicators = as_all_runs(matrix) if is_hashed(matrix) else matrix.indicators
        pool, test = learn_pool(indicators, dense, size, many_fits=True)
        _pools[matrix] = pool, test if matrix.pool_size else pool.vectors
    return _pools[matrix]


@dataclass(frozen=True)
class GaussianProcess(ProcessOptions):
    """shortscore's own scorer: a Gaussian process that also learns from the ungraded answers."""

    spread: bool = True
    references: bool = True
    finetune: bool = False
    features = "hashed"
    max_sample = MAX_GRADED
    needs_grades = False  # where there are references
    needs_order = True

    def pretrained_fingerprint(self, language: str) -> list[str]:
        model = model_to_finetune(self.finetune, language)
        return file_hashes(model) if model else []

    def prepare_text(self, task: ScoringTask) -> "ProcessLearner":
        assert task.matrix is not None
        pool, test = pool_and_test(task.matrix)
        references = task.references if self.references and is_hashed(task.matrix) else ()
        pool = pool.with_covariates(None, references)
        test = pool.covariates.added_to(test, pool.space, None) if pool.covariates else test
        return ProcessLearner(self, task, positions_of(task.score_names), pool, test, references)

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "ProcessLearner":
        """On a matrix alone, with evenly spaced levels."""
        names = list(map(str, range(levels)))
        return self.prepare_text(ScoringTask("", "", (), (), (), names, matrix=matrix))


@dataclass(frozen=True)
class ProcessLearner:
    options: GaussianProcess
    task: ScoringTask
    positions: FloatArray
    pool: AnswerPool
    test: Vectors
    references: Sequence[str]

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        if not len(rows):
            return self._by_references()
        task, finetuning = self.task, None
        if model := model_to_finetune(self.options.finetune, task.language):
            finetuning = FineTuning(task.pool, model, task.seed, threads=1)
            if len(rows) < FEWEST_GRADES:
                note(f"Fine-tuning pays from {FEWEST_GRADES} grades. Smaller samples go without.")
        scorer = self.pool.fit(rows, labels, self.positions, self.options, finetuning).scorer
        means, sds = scorer.process.predict(self.test)
        means = scorer.joined(means, task.test)
        chances = scorer.probit.chances(means, sds)
        unrounded = self._in_levels(chances @ self.positions)
        scores = scorer.rounding.levels(chances) if self.options.spread else self._in_levels(means)
        if np.ptp(labels) == 0:  # as every other backend has it
            scores = np.full(len(means), labels[0])
        marks = self._marks(scorer, rows, labels, chances) if self.task.wants_marks else None
        return Prediction(scores, unrounded=unrounded, chances=chances, marks=marks)

    def _by_references(self) -> Prediction:
        if not (references := place_references(self.pool.space, self.references)):
            raise ShortscoreError("With no grades, gp needs references, and the features hashed.")
        shares = share_by_reference(references, self.test, self.pool.space)
        return Prediction(self._in_levels(shares * self.positions[-1]))

    def _marks(
        self, scorer: FittedScorer, rows: IntArray, labels: IntArray, chances: FloatArray
    ) -> list[str]:
        task, levels = self.task, np.full(len(self.task.pool), -1)
        levels[rows] = labels
        flagger = learn_flagger(
            task.pool, levels, task.question, task.references, scorer.unlike_below()
        )
        return flagger.reasons(task.test, chances, scorer.likeness(self.test))

    def _in_levels(self, positions: FloatArray) -> FloatArray:
        return np.asarray(np.interp(positions, self.positions, np.arange(len(self.positions))))


def positions_of(score_names: Sequence[str]) -> FloatArray:
    """As on a teacher's scale: numbers keep their distances, and labels are a step apart."""
    with suppress(ValueError):
        if (numbers := list(map(float, score_names))) == sorted(set(numbers)):
            return np.array(Scale(tuple(numbers)).positions)
    return np.arange(len(score_names), dtype=float)
