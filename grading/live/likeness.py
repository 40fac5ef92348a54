"""Which of a question's answers are alike. It needs no model, so it is there at once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ...scorer.flags.words import words_of
from ...support.arrays import BoolArray, FloatArray
from .differences import distance

SHARED_WORDS = 0.6  # the cosine from which two answers are compared letter by letter
COMPARED_CHARACTERS = 6000  # for one answer, so that a card never takes long
MOST_COMPARED = 60


class Likeness:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        words = words_of(texts)
        stems, columns = np.unique(words.stems, return_inverse=True)
        entries = (words.lengths > 0).astype(np.float32), columns, [*words.starts, len(columns)]
        counts = sparse.csr_array(entries, (len(texts), len(stems)))
        counts.sum_duplicates()
        norms = np.sqrt(counts.multiply(counts).sum(axis=1)).clip(1)
        counts.data /= np.repeat(norms, np.diff(counts.indptr))
        self._vectors, self._by_stem = counts, counts.T.tocsr()

    def cosines(self, row: int) -> FloatArray:
        """Of one answer's words with each answer's."""
        own = slice(*self._vectors.indptr[row : row + 2])
        return np.asarray(self._vectors.data[own] @ self._by_stem[self._vectors.indices[own]])

    def nearest(self, row: int, among: BoolArray, count: int, least: float = 0) -> list[int]:
        cosines = self.cosines(row)
        rows = np.flatnonzero(among & (cosines >= least))
        rows = rows[rows != row]
        return [int(other) for other in rows[np.argsort(-cosines[rows], kind="stable")[:count]]]

    def close(self, row: int, among: BoolArray) -> list[int]:
        """Those that one grade will almost always fit, nearest first."""
        text = self.texts[row]
        count = min(MOST_COMPARED, 1 + COMPARED_CHARACTERS // (len(text) + 1))
        near = self.nearest(row, among, count, SHARED_WORDS)
        distances = {other: distance(text, self.texts[other]) for other in near}
        close = {other: share for other, share in distances.items() if share is not None}
        return sorted(close, key=close.__getitem__)

    def chain(self, first: int) -> list[int]:
        """All answers, each followed by the one most like it."""
        rows, left = [first], np.ones(len(self.texts), bool)
        for _ in self.texts[1:]:
            left[rows[-1]] = False
            rows += self.nearest(rows[-1], left, 1)
        return rows
