"""Weighted overlaps and distances of answers' terms."""

import numpy as np
from scipy import sparse

from ...support.arrays import FloatArray, IntArray, compiled

DENSE_SHARE = 0.004  # of pairs that share a term: past this, a matrix product is quicker
DENSE_CELLS = 2**24


def weighted_products(
    left: sparse.csr_array, right: sparse.csr_array, weights: FloatArray
) -> FloatArray:
    """For each pair of rows, the sum of the weights of the indicators that both have."""
    by_column = right.tocsc()
    pairs = np.bincount(left.indices, minlength=len(weights)) * np.diff(by_column.indptr)
    is_dense = pairs > DENSE_SHARE * left.shape[0] * right.shape[0]
    sums = np.zeros((left.shape[0], right.shape[0]), dtype=np.float32)
    structure = (
        part.astype(np.uint32) for t in (left, by_column) for part in (t.indptr, t.indices)
    )
    _add_sparse(sums, np.where(is_dense, np.float32(0), weights), *structure)
    dense, step = np.flatnonzero(is_dense), DENSE_CELLS // max(*sums.shape, 1)
    for columns in np.split(dense, range(step, len(dense), step)):
        weighted = by_column[:, columns].toarray() * weights[columns]
        sums += left[:, columns].toarray().astype(np.float32) @ weighted.T
    return sums


def distances_from(products: FloatArray, left: FloatArray, right: FloatArray) -> FloatArray:
    """Squared distances from products and squared norms, written over the products."""
    products *= -2
    products += left[:, None]
    products += right
    return np.maximum(products, 0, out=products)


@compiled()
def _add_sparse(
    sums: FloatArray,
    weights: FloatArray,
    row_ends: IntArray,
    row_columns: IntArray,
    column_ends: IntArray,
    column_rows: IntArray,
) -> None:
    for row in range(len(sums)):
        for column in row_columns[row_ends[row] : row_ends[row + 1]]:
            weight = weights[column]
            if weight != 0:
                for entry in range(column_ends[column], column_ends[column + 1]):
                    sums[row, column_rows[entry]] += weight
