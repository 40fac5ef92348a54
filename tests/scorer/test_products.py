import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse

from shortscore.scorer.process import products
from shortscore.scorer.process.compiled_products import compiled_products


def shuffled_indicators(random, rows, columns):
    """As hashing leaves them, with each row's columns in no order."""
    shares = np.geomspace(0.005, 0.9, columns)
    entries = [random.permutation(np.flatnonzero(random.random(columns) < shares)) for _ in rows]
    indices, ends = np.concatenate(entries), np.cumsum([0, *map(len, entries)])
    return sparse.csr_array((np.ones(len(indices), "i1"), indices, ends), (len(rows), columns))


@settings(deadline=None, max_examples=20)
@given(st.integers(0, 1000))
def test_products_are_the_same_to_the_bit_with_and_without_numba(seed):
    random = np.random.default_rng(seed)
    left, right = (shuffled_indicators(random, range(count), 300) for count in (40, 90))
    weights = random.random(300, dtype=np.float32)
    arguments = left, right.tocsc(), weights
    assert np.array_equal(products.sparse_products(*arguments), compiled_products(*arguments))

    found = []
    for is_worth_it in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(products, "_is_worth_compiling", lambda _, answer=is_worth_it: answer)
            found.append(products.weighted_products(left, right, weights))
    assert np.array_equal(*found)
    assert found[0] == pytest.approx(left.toarray() * weights @ right.toarray().T, abs=1e-4)
