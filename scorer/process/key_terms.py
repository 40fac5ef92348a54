"""A kernel over the terms that go with the grades, for samples large enough to tell."""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import FloatArray, IntArray, evenly_spaced
from .products import distances_from, weighted_products
from .space import Vectors

KEPT = 3000
MIN_COUNT = 5
MAX_CUTS = 5
DECAY = 0.7


@dataclass(frozen=True)
class KeyTerms:
    """The weights hold the kernel's width: two answers' mean squared distance is DECAY."""

    columns: IntArray
    weights: FloatArray

    def kernel(self, left: Vectors, right: Vectors) -> FloatArray:
        a, b = left.terms[:, self.columns], right.terms[:, self.columns]
        products = weighted_products(a, b, self.weights)
        distances = distances_from(products, a @ self.weights, b @ self.weights)
        return np.exp(np.negative(distances, out=distances), out=distances)


def find_key_terms(graded: Vectors, labels: FloatArray) -> KeyTerms:
    """A term's weight is how much it tells, beyond an answer's size, of reaching each score."""
    cuts = np.unique(labels)[1:]
    cuts = cuts[evenly_spaced(len(cuts), MAX_CUTS)]
    reached = (labels[:, None] >= cuts).astype(np.float32)
    known = np.column_stack([np.ones(len(labels), np.float32), graded.trends[:, 0]])
    residuals = reached - known @ np.linalg.lstsq(known, reached)[0]
    counts = np.bincount(graded.terms.indices, minlength=graded.terms.shape[1])
    spreads = counts * (1 - counts / len(labels))
    evidence = ((graded.terms.T @ residuals) ** 2).sum(axis=1) / (spreads + MIN_COUNT)
    columns = np.flatnonzero(counts > 1)
    columns = np.sort(columns[np.argsort(-evidence[columns], kind="stable")[:KEPT]])
    mean_distance = 2 * evidence[columns] @ spreads[columns] / len(labels)
    weights = evidence[columns] * DECAY / max(mean_distance, 1e-9)
    return KeyTerms(columns, weights.astype(np.float32))
