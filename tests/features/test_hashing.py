import subprocess
import sys

import pytest
from hypothesis import given, strategies as st

from shortscore.features.groups.hashed_ngrams import TEXTS_AT_ONCE, hashed_runs, normalise


def plain_hash(state, units):
    for unit in units:
        state = ((state ^ unit ^ state >> 29) * 0x9E3779B97F4A7C15 + 1) % 2**64
    return state


def plain_columns(text, shortest, longest, of_words):
    """Model format 1's hashes, one run at a time, in Python's own integers."""
    if of_words:
        units = [plain_hash(1, map(ord, word)) for word in text.split()]
    else:
        units = [*map(ord, f" {text} " if text else "")]
    runs = [
        units[start : start + length]
        for start in range(len(units))
        for length in range(shortest, min(longest, len(units) - start) + 1)
    ]
    return [*dict.fromkeys(plain_hash(2, [*run, 0]) >> 42 for run in runs)]


def rows_of(matrix):
    ends = matrix.indptr
    return [matrix.indices[ends[row] : ends[row + 1]].tolist() for row in range(len(ends) - 1)]


@given(
    st.lists(st.text("ab é光😀-", max_size=20).map(normalise), max_size=5),
    st.integers(1, 4),
    st.integers(1, 7),
    st.booleans(),
)
def test_columns_and_their_order_are_the_plain_loops(texts, shortest, longest, of_words):
    found = hashed_runs(texts, shortest, longest, of_words=of_words)
    assert rows_of(found) == [plain_columns(text, shortest, longest, of_words) for text in texts]


@pytest.mark.parametrize("of_words", [False, True])
def test_more_texts_than_are_hashed_at_once(of_words):
    texts = [" ".join([f"word{n}"] * (n % 4)) for n in range(2 * TEXTS_AT_ONCE + 3)]
    found = hashed_runs(texts, 1, 3, of_words=of_words)
    assert rows_of(found) == [plain_columns(text, 1, 3, of_words) for text in texts]


def test_a_small_pool_needs_neither_numba_nor_the_parser():
    script = """
import sys
from shortscore.scorer.process.space import learn_space
from shortscore.features.groups.hashed_ngrams import all_runs
learn_space(all_runs([f"answer number {n}" for n in range(200)]), [])
print(*{"numba", "shortscore.features.documents"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
