"""One fit: draw the sample, train, predict, measure. The same code for every backend."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from ...backends.base import Learner, Prediction
from ...backends.catalog import BACKENDS
from ...evaluation.kappa import qwk, to_levels
from ...support.seeds import generator
from ..grader import Grader
from ..strategies.base import Draw, Pool, Sample
from ..strategies.catalog import STRATEGIES
from .problem import Problem
from .records import ALL_DATA, FIT_SCHEMA

MAX_ERROR_LENGTH = 300


@dataclass(frozen=True)
class Batch:
    """Fits that differ in their repeat alone. Those below `kept` store sample and predictions."""

    protocol: str
    dataset: str
    prompt: str
    features: str
    backend: str
    strategy: str
    size: int
    repeats: Sequence[int]
    kept: int

    @property
    def key(self) -> tuple[str, str, str, str, str, str, int]:
        names = (self.protocol, self.dataset, self.prompt, self.features, self.backend)
        return (*names, self.strategy, self.size)


class Fitter:
    """Runs batches on one problem, preparing each backend and strategy once."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._seed = problem, seed
        self._pool = Pool(len(problem.train_scores), problem.levels, problem.matrices)
        self._learners: dict[tuple[str, str], Learner] = {}
        self._grader = Grader(problem.train_scores)
        self._strategy = cache(STRATEGIES.create)

    def run(self, batches: Sequence[Batch]) -> pl.DataFrame:
        rows = [self._record(batch, repeat) for batch in batches for repeat in batch.repeats]
        columns = {name: [row.get(name) for row in rows] for name in FIT_SCHEMA}
        return pl.DataFrame(columns, schema=FIT_SCHEMA)

    def sample(self, strategy: str, size: int, repeat: int) -> tuple[Sample, int]:
        """The sample and its count of human labels. No backend has a say in it."""
        problem, grader = self._problem, self._grader.anew()
        if strategy == ALL_DATA:
            rows = np.arange(self._pool.size)
            return Sample(rows, grader.grade(rows), len(rows)), len(rows)
        random = generator(self._seed, problem.dataset, problem.prompt, strategy, size, repeat)
        draw = Draw(size, repeat, self._seed, random)
        chosen = self._strategy(strategy).choose(self._pool, draw, grader)
        rows, labels = np.asarray(chosen.rows, np.int64), np.asarray(chosen.labels, np.int64)
        if not grader.decisions <= chosen.cost <= size:
            raise ValueError(
                f"the strategy asked for {grader.decisions} grading decisions and claimed "
                f"{chosen.cost}, where {size} were allowed"
            )
        if not 0 < len(rows) == len(labels) or rows.min() < 0 or rows.max() >= self._pool.size:
            raise ValueError("the strategy must return rows of the pool, and a label for each")
        return Sample(rows, labels, int(chosen.cost)), grader.human_labels(rows, labels)

    def _record(self, batch: Batch, repeat: int) -> dict[str, Any]:
        record = dict(zip(FIT_SCHEMA, (*batch.key, repeat), strict=False))
        try:
            self._measure(batch, repeat, record)
        except Exception as error:  # any learner may fail in any way; the report shows it
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            record |= {"error": cause[:MAX_ERROR_LENGTH], "qwk": None}
        return record

    def _measure(self, batch: Batch, repeat: int, record: dict[str, Any]) -> None:
        problem = self._problem
        sample, record["human_labels"] = self.sample(batch.strategy, batch.size, repeat)
        record["cost"], record["trained_on"] = sample.cost, len(sample.rows)
        description = problem.describe(sample.rows, sample.labels)
        record["word_types"], record["smallest_class"], record["mean_log2_chars"] = description

        learner = self._learner(batch.backend, batch.features)
        started = time.perf_counter()
        if (sample.labels == sample.labels[0]).all():  # as Weka's SMO does; others would throw
            prediction = Prediction(np.full(len(problem.test_scores), sample.labels[0]))
        else:
            prediction = learner.fit_predict(sample.rows, sample.labels)
        record["seconds"] = time.perf_counter() - started

        predicted = to_levels(prediction.scores, problem.levels)
        record["qwk"] = qwk(problem.test_scores, predicted)
        record["chosen_c"], record["largest_c_won"] = prediction.chosen_c, prediction.largest_c_won
        if repeat < batch.kept:
            record["sample"], record["labels"] = sample.rows.tolist(), sample.labels.tolist()
            record["predictions"] = predicted.tolist()

    def _learner(self, backend: str, features: str) -> Learner:
        if (backend, features) not in self._learners:
            self._learners[backend, features] = BACKENDS.create(backend).prepare(
                self._problem.matrices[features], self._problem.levels, self._seed
            )
        return self._learners[backend, features]
