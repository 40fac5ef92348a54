"""The loop for large products. It is a module of its own so that a small job never loads numba."""

import numpy as np
from scipy import sparse

from ...support.arrays import FloatArray, IntArray, compiled


def compiled_products(
    left: sparse.csr_array, right: sparse.csc_array, weights: FloatArray
) -> FloatArray:
    """What `products.sparse_products` gives, to the last bit, without a sparse result between."""
    sums = np.zeros((left.shape[0], right.shape[0]), dtype=np.float32)
    structure = (part.astype(np.uint32) for t in (left, right) for part in (t.indptr, t.indices))
    _add_products(sums, weights.astype(np.float32), *structure)
    return sums


@compiled()
def _add_products(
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
