"""A prompt made ready for fitting: matrices, scores, and what describes its samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...datasets.corpus import Prompt, scores_of
from ...features.documents import Documents
from ...features.matrix import FeatureMatrix
from ...features.presets import build_matrices
from ...features.terms import indicator_block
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

    def describe(self, rows: IntArray, labels: IntArray) -> tuple[int, int, float]:
        """A sample's word types, its smallest class, and its answers' mean log2 length."""
        types = _count_columns(self.words.indptr, self.words.indices, rows, self.words.shape[1])
        in_pool = np.bincount(self.train_scores, minlength=self.levels) > 0
        smallest = np.bincount(labels, minlength=self.levels)[in_pool].min()
        return types, int(smallest), float(self.log2_chars[rows].sum() / len(rows))


def build_problem(
    dataset: str, prompt: Prompt, documents: Documents, features: Sequence[str]
) -> Problem:
    pool_size = len(prompt.train)
    return Problem(
        dataset,
        prompt.id,
        prompt.levels,
        scores_of(prompt.train),
        scores_of(prompt.test),
        build_matrices(documents, features),
        indicator_block("words", documents.tokens[:pool_size], iter, pool_size).values,
        np.log2([max(len(answer.text), 1) for answer in prompt.train]),
    )


@compiled()
def _count_columns(ends: IntArray, columns: IntArray, rows: IntArray, width: int) -> int:
    seen = np.zeros(width, np.uint8)
    for row in rows:
        for column in columns[ends[row] : ends[row + 1]]:
            seen[column] = 1
    return int(np.count_nonzero(seen))
