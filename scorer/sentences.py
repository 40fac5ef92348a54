"""Whether some sentence of an answer makes a key point, learned from ticks of whole answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtr, ndtri, softmax

from ..features.groups.hashed_ngrams import all_runs
from ..support.arrays import FloatArray, IntArray
from .process.kernels import MEAN_VARIANCE, PRIOR_NOISE, prior_weights
from .process.levels import SLIP, OrderedProbit, fit_probit
from .process.process import FOLDS, NO_KEY_TERMS, Hyperparameters, Process
from .process.space import Space, Vectors

_END = re.compile(r"(?<=[.;!?])\s+|(?<=[\u3002\uff01\uff1b\uff1f])(?=\S)")
sentences_of = partial(_END.split, maxsplit=19)  # the rest of a longer answer counts as one
REFITS = 2
WEIGHTS = prior_weights(0) * [1, 1, 1, 1, 0, 0]  # untuned, so that points share a kernel
UNUSED = np.zeros(()), np.zeros(3), np.zeros(()), np.zeros(2)  # key terms and the prior mean
UNTUNED = Hyperparameters(WEIGHTS, np.array(PRIOR_NOISE), *UNUSED)
SHARES = np.linspace(0, 1, 7)  # that a sentence's reading may have beside the whole answer's


class SentenceScorer(NamedTuple):
    process: Process
    rows: IntArray  # the sentences that it learned from
    probit: OrderedProbit
    blends: FloatArray  # how likely each of SHARES is


class Sentences:
    """Those of some answers, without embeddings, and their kernel with the `graded` ones."""

    def __init__(self, texts: Sequence[str], space: Space, graded: "Sentences | None") -> None:
        split = list(map(sentences_of, texts))
        self.answers = np.repeat(np.arange(len(split)), list(map(len, split)))
        self.space = replace(space, widths=space.widths[:2])
        placed = space.place(all_runs([own for text in split for own in text]), [])
        pair = space.related(placed, graded.vectors if graded else placed)
        self.vectors: Vectors = pair[0]
        self.base = self.space.kernel(*pair, WEIGHTS)

    def learn(self, judged: IntArray, made: IntArray, whole: FloatArray) -> SentenceScorer:
        """From the answers `judged`, and their chances as a `whole` when each is left out."""
        folds, unseen = np.argsort(np.argsort(made, stable=True)) % FOLDS, np.empty((2, len(made)))
        for held in folds == np.unique(folds)[:, None]:  # any tick moves the picks, so pick anew
            unseen[:, held] = self._read(*self._fit(judged[~held], made[~held]))[:, judged[held]]
        probit = fit_probit(unseen[0], unseen[1], made, np.arange(2.0))
        right = abs(1 - made[:, None] - _blended(whole, probit.chances(*unseen)[:, 1])) + SLIP
        return SentenceScorer(*self._fit(judged, made), probit, softmax(np.log(right).sum(axis=0)))

    def chances(self, own: SentenceScorer, whole: FloatArray) -> FloatArray:
        """That each answer makes the point, by its likeliest sentence and as a `whole`."""
        by_sentence = own.probit.chances(*self._read(own.process, own.rows))[:, 1]
        return np.asarray(_blended(whole, by_sentence) @ own.blends)

    def _fit(self, judged: IntArray, made: IntArray) -> tuple[Process, IntArray]:
        """No sentence of an answer without the point makes it. Of one with it, the likeliest does:
        at first by a fit in which an answer is the sum of its sentences, then by the last.
        """
        members = sparse.csr_array(judged[:, None] == self.answers, dtype=np.float32)
        summed = members @ self.base
        among = members @ summed.T + MEAN_VARIANCE + PRIOR_NOISE * np.eye(len(made))
        values, labels = np.linalg.solve(among, made) @ summed, made @ members
        for _ in range(REFITS):
            rows = np.union1d(self._best(values)[judged], np.flatnonzero((1 - made) @ members))
            graded, base = self.vectors[rows], self.base[:, rows]
            process = Process(self.space, UNTUNED, NO_KEY_TERMS, graded, labels[rows], base[rows])
            values = process.means(self.vectors, base)
        return process, rows

    def _read(self, process: Process, rows: IntArray) -> FloatArray:
        """The mean and the SD of each answer's likeliest sentence."""
        best = self._best(process.means(self.vectors, base := self.base[:, rows]))
        return process.predict(self.vectors[best], base[best])

    def _best(self, values: FloatArray) -> IntArray:
        firsts = np.unique(self.answers, return_index=True)[1]
        return np.asarray(np.lexsort([-values, self.answers])[firsts])


def _blended(whole: FloatArray, by_sentence: FloatArray) -> FloatArray:
    """Two readings' chances, averaged on the probit scale. A column for each of SHARES."""
    probits = ndtri(np.clip(np.c_[whole, by_sentence], 1e-9, 1 - 1e-9))
    return np.asarray(ndtr(probits @ [1 - SHARES, SHARES]))
