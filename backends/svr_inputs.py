"""One sample as SVR takes it. A kernel from the Gram matrix gives the sparse table's results."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..features.matrix import FeatureMatrix
from ..support.arrays import FloatArray, IntArray
from .gram import gram_of


class KernelInputs:
    def __init__(self, matrix: FeatureMatrix, rows: IntArray, kernel: str, gamma: str) -> None:
        self.settings = {"kernel": "precomputed"}
        self._matrix, self._rows, self._kernel, self._gamma = matrix, rows, kernel, gamma
        self._gram = gram_of(matrix)
        self._measures, self._test_measures = matrix.scaled_measures(rows)
        self._known = matrix.indicators_known_to(rows)
        block, positions = self._gram.among(rows)
        self._products = block[positions][:, positions] + self._measures @ self._measures.T
        self._norms = self._products.diagonal()

    def fold(self, fitted: IntArray, held_out: IntArray) -> tuple[FloatArray, FloatArray]:
        columns = self._products.take(fitted, axis=1)
        kernel = self._from_products(columns, self._norms, fitted)
        return kernel[fitted], kernel[held_out]

    def train(self) -> FloatArray:
        return self._from_products(self._products.copy(), self._norms, slice(None))

    def test(self) -> Iterator[FloatArray]:
        # A test answer's norm counts only the columns that exist for this sample.
        is_known = np.zeros(self._matrix.indicators.shape[1])
        is_known[self._known] = 1
        norms = self._matrix.indicators[self._matrix.pool_size :] @ is_known
        norms += (self._test_measures**2).sum(axis=1)
        for block, positions, part in self._gram.with_test(self._rows):
            products = self._test_measures[part] @ self._measures.T
            products += block[positions].T
            yield self._from_products(products, norms[part], slice(None))

    def _from_products(
        self, products: FloatArray, norms: FloatArray, fitted: IntArray | slice
    ) -> FloatArray:
        """Works in place. The columns of `products` are the `fitted` part of the sample."""
        if self._kernel == "linear":
            return products
        products *= 2
        products -= norms[:, None]
        products -= self._norms[fitted]
        products *= self._gamma_for(fitted)
        return np.exp(products, out=products)

    def _gamma_for(self, fitted: IntArray | slice) -> float:
        columns = max(len(self._known) + self._measures.shape[1], 1)
        if self._gamma == "auto":
            return 1 / columns
        totals = self._gram.norms[self._rows[fitted]] + self._measures[fitted].sum(axis=1)
        variance = self._norms[fitted].mean() / columns - (totals.mean() / columns) ** 2
        return float(1 / (columns * variance)) if variance > 0 else 1.0


class SparseInputs:
    def __init__(self, matrix: FeatureMatrix, rows: IntArray, kernel: str, gamma: str) -> None:
        self.settings = {"kernel": kernel, "gamma": gamma}
        self._train, self._test = matrix.tables(rows)

    def fold(
        self, fitted: IntArray, held_out: IntArray
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        return self._train[fitted], self._train[held_out]

    def train(self) -> sparse.csr_array:
        return self._train

    def test(self) -> Iterator[sparse.csr_array]:
        yield self._test
