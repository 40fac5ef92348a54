"""A prompt made ready for fitting: matrices, scores, and what describes its samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ...backends.base import ScoringTask, TextBackend
from ...datasets.corpus import Corpus, Prompt, scores_of
from ...features.documents import Documents
from ...features.matrix import FeatureMatrix, indicator_block
from ...features.presets import build_matrices
from ...support.arrays import FloatArray, IntArray, compiled


@dataclass(frozen=True)
class Problem:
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


def build_problem(
    dataset: str, prompt: Prompt, documents: Documents, features: Sequence[str]
) -> Problem:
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
    return Problem(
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


def with_others(problem: Problem, corpus: Corpus) -> Problem:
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
