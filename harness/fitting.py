"""One fit: draw the sample, train, predict, measure. The same code for every backend."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from ..backends.base import Prediction, SampleKey, ScoringTask, TextBackend
from ..backends.catalog import NamedBackends
from ..datasets.corpus import Corpus, Prompt, scores_of
from ..evaluation.kappa import to_levels
from ..evaluation.metrics import UNSCORED, measure
from ..features.documents import Documents
from ..features.matrix import FeatureMatrix, indicator_block
from ..features.presets import build_matrices
from ..support.arrays import FloatArray, IntArray, compiled
from ..support.errors import StopRun
from .records import FIT_SCHEMA
from .samples import Sampler
from .strategies.base import Pool, Sample


@dataclass(frozen=True)
class PreparedPrompt:
    dataset: str
    prompt: str
    levels: int
    train_scores: IntArray
    test_scores: IntArray
    matrices: dict[str, FeatureMatrix]
    words: sparse.csr_array  # which lowercased tokens each answer of the pool has
    log2_chars: FloatArray
    task: ScoringTask  # without matrix and seed
    variant_of: str = ""  # the corpus whose name seeds the samples, if not its own
    stand_ins: Mapping[str, TextBackend] = field(default_factory=dict)  # for backends, by name

    def describe(self, rows: IntArray, labels: IntArray) -> tuple[int, int, float | None]:
        """A sample's word types, its smallest class, and its answers' mean log2 length."""
        if not len(rows):
            return 0, 0, None
        types = _count_columns(self.words.indptr, self.words.indices, rows, self.words.shape[1])
        smallest = np.bincount(labels, minlength=self.levels)[self._levels_in_pool].min()
        return types, int(smallest), float(self.log2_chars[rows].sum() / len(rows))

    @cached_property
    def _levels_in_pool(self) -> IntArray:
        return np.unique(self.train_scores)


def prepare_prompt(
    dataset: str, prompt: Prompt, documents: Documents, features: Sequence[str]
) -> PreparedPrompt:
    pool_size = len(prompt.train)
    task = ScoringTask(
        dataset,
        prompt.id,
        pool=[answer.text for answer in prompt.train],
        test=[answer.text for answer in prompt.test],
        test_ids=[answer.id for answer in prompt.test],
        score_names=prompt.score_names,
        ordered=prompt.ordered,
        question=prompt.question,
        references=prompt.references,
        rubric=prompt.rubric,
        language=documents.language,
    )
    return PreparedPrompt(
        dataset,
        prompt.id,
        prompt.levels,
        scores_of(prompt.train),
        scores_of(prompt.test),
        build_matrices(documents, features),
        indicator_block("words", documents.tokens[:pool_size], iter, pool_size).values,
        np.log2([max(len(answer.text), 1) for answer in prompt.train]),
        task,
    )


def with_others(problem: PreparedPrompt, corpus: Corpus) -> PreparedPrompt:
    """The other prompts come sorted, so that selecting some prompts changes no result."""
    prompts = sorted([*corpus.prompts, *corpus.background], key=lambda prompt: prompt.id)
    others = [replace(p, test=()) for p in prompts if p.train and p.id != problem.prompt]
    return replace(problem, task=replace(problem.task, others=others))


@compiled()
def _count_columns(ends: IntArray, columns: IntArray, rows: IntArray, width: int) -> int:
    seen = np.zeros(width, np.uint8)
    for row in rows:
        for column in columns[ends[row] : ends[row + 1]]:
            seen[column] = 1
    return int(np.count_nonzero(seen))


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


class Fitter(Sampler):
    """Runs batches on one problem, preparing each backend once."""

    def __init__(
        self, problem: PreparedPrompt, seed: int, lineup: NamedBackends | None = None
    ) -> None:
        pool = Pool(len(problem.train_scores), problem.levels, problem.matrices)
        corpus = problem.variant_of or problem.dataset
        super().__init__(corpus, problem.prompt, pool, problem.train_scores, seed)
        self._problem = problem
        self._lineup = lineup or NamedBackends()
        self._learners: dict[tuple[str, str], tuple[Any, bool]] = {}

    def run(self, batches: Sequence[Batch]) -> pl.DataFrame:
        rows = [self._record(batch, repeat) for batch in batches for repeat in batch.repeats]
        columns = {name: [row.get(name) for row in rows] for name in FIT_SCHEMA}
        return pl.DataFrame(columns, schema=FIT_SCHEMA)

    def predict(self, batch: Batch, repeat: int, sample: Sample) -> Prediction:
        learner, needs_grades = self._learner(batch.backend, batch.features)
        prediction: Prediction
        if hasattr(learner, "predict_sample"):
            prediction = learner.predict_sample(SampleKey(batch.strategy, batch.size, repeat))
        elif needs_grades and (sample.labels == sample.labels[0]).all():
            # As Weka's SMO does; others would throw.
            prediction = Prediction(np.full(len(self._problem.task.test), sample.labels[0]))
        else:
            prediction = learner.fit_predict(sample.rows, sample.labels)
        return prediction

    def _record(self, batch: Batch, repeat: int) -> dict[str, Any]:
        record = dict(zip(FIT_SCHEMA, (*batch.key, repeat), strict=False))
        try:
            self._measure(batch, repeat, record)
        except StopRun:
            raise
        except Exception as error:  # any learner may fail in any way; the report shows it
            record["error"] = cause_of(error)
        return record

    def _measure(self, batch: Batch, repeat: int, record: dict[str, Any]) -> None:
        problem, task = self._problem, self._problem.task
        sample, record["human_labels"] = self.sample(batch.strategy, batch.size, repeat)
        record["cost"], record["trained_on"] = sample.cost, len(sample.rows)
        description = problem.describe(sample.rows, sample.labels)
        record["word_types"], record["smallest_class"], record["mean_log2_chars"] = description

        self._learner(batch.backend, batch.features)  # preparing is not timed
        started = time.perf_counter()
        prediction = self.predict(batch, repeat, sample)
        record["seconds"], record["tokens"] = time.perf_counter() - started, prediction.tokens

        record["unscored"] = 0 if prediction.unscored is None else len(prediction.unscored)
        predicted, unrounded = in_levels(prediction, problem)
        record |= measure(problem.test_scores, predicted, unrounded, task.score_names, task.ordered)
        record["chosen_c"], record["largest_c_won"] = prediction.chosen_c, prediction.largest_c_won
        if repeat < batch.kept:
            record["sample"], record["labels"] = sample.rows.tolist(), sample.labels.tolist()
            record["predictions"] = predicted.tolist()
            record["unrounded"] = None if unrounded is None else unrounded.tolist()

    def _learner(self, name: str, features: str) -> tuple[Any, bool]:
        """With whether it needs grades."""
        if (name, features) not in self._learners:
            problem = self._problem
            backend = problem.stand_ins.get(name) or self._lineup.create(name)
            if hasattr(backend, "prepare_text"):
                others = problem.task.others if getattr(backend, "reads_others", False) else ()
                matrix = problem.matrices.get(features)
                task = replace(problem.task, others=others, matrix=matrix, seed=self._seed)
                learner = backend.prepare_text(task)
            else:
                if problem.task.wants_chances and hasattr(backend, "wants_chances"):
                    backend.wants_chances = True
                learner = backend.prepare(problem.matrices[features], problem.levels, self._seed)
            self._learners[name, features] = learner, getattr(backend, "needs_grades", True)
        return self._learners[name, features]


def cause_of(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:MAX_ERROR_LENGTH]


def in_levels(
    prediction: Prediction, problem: PreparedPrompt
) -> tuple[IntArray, FloatArray | None]:
    """The rounded scores, and the unrounded ones where they differ; both clipped to the scale."""
    scores, count = np.asarray(prediction.scores), len(problem.test_scores)
    if scores.shape != (count,):
        raise ValueError(f"the learner gave scores of the shape {scores.shape} for {count} answers")
    unscored = np.asarray(() if prediction.unscored is None else prediction.unscored, dtype=int)
    if unscored.size:
        scores = scores.copy()
        scores[unscored] = 0
    predicted, unrounded = to_levels(scores, problem.levels), prediction.unrounded
    if unrounded is None and scores.dtype.kind == "f" and (scores != np.rint(scores)).any():
        if not problem.task.ordered:
            raise ValueError("these labels have no order, so they need a classifier, no regressor")
        unrounded = scores.astype(float)
    if unrounded is not None:
        unrounded = np.clip(np.asarray(unrounded, dtype=float), 0, problem.levels - 1)
        unrounded[unscored] = UNSCORED
    if unscored.size:
        predicted[unscored] = UNSCORED
        if (predicted == UNSCORED).all():
            raise ValueError(f"none of the {count:,} test answers got a score")
    return predicted, unrounded if problem.task.ordered else None
