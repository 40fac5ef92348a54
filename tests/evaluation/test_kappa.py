import math

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st
from sklearn.metrics import cohen_kappa_score

from shortscore import ShortscoreError, fisher_mean, qwk
from shortscore.evaluation.kappa import kappa_from_means, to_levels


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([0, 1, 3, 3], [0, 1, 1, 3], 0.68),
        ([1, 2, 3, 3, 2, 1], [1, 1, 1, 2, 2, 2], 0),
        ([-1, 0, 1, 1], [-1, 0, 0, 1], 0.8),
        ([2, 2], [2, 2], 1),
        ([0, 1, 2], [1, 1, 1], 0),
        ([1, 1], [2, 2], 0),
    ],
)
def test_values_worked_out_on_paper(first, second, expected):
    assert qwk(first, second) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=40))
def test_equals_scikit_learn_over_the_whole_range(pairs):
    first, second = zip(*pairs, strict=True)
    assume(first != second)
    expected = cohen_kappa_score(first, second, labels=range(6), weights="quadratic")
    assert qwk(first, second) == pytest.approx(expected, abs=1e-9)


def test_kappa_from_weighted_means_equals_scikit_learn_in_any_shape():
    random = np.random.default_rng(0)
    a, b = random.integers(0, 4, (2, 30))
    weights = random.dirichlet(np.ones(30), (2, 3))
    found = kappa_from_means(weights @ a, weights @ b, weights @ (a**2 + b**2), weights @ (a * b))
    assert found.shape == (2, 3)
    for at in np.ndindex(2, 3):
        expected = cohen_kappa_score(a, b, weights="quadratic", sample_weight=weights[at])
        assert found[at] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("scores", [[0, 0, 0], [0.1, 0.1, 0.1], [1 / 3, 2 / 3, 7]])
def test_identical_raters_give_one_whatever_the_rounding(scores):
    a = np.array(scores, dtype=float)
    weights = np.random.default_rng(0).dirichlet(np.ones(3), 200)
    found = kappa_from_means(weights @ a, weights @ a, 2 * (weights * a) @ a, weights @ a**2)
    assert (found == 1).all()


def test_unequal_lengths_are_refused():
    with pytest.raises(ShortscoreError, match="equally long"):
        qwk([1, 2], [1])


def test_fisher_mean_clips_first():
    assert fisher_mean([1, 0]) == pytest.approx(math.tanh(math.log(1999) / 4))


def test_regression_output_is_clipped_and_rounded():
    assert to_levels(np.array([-3, 0.4, 1.6, 1e12]), 4).tolist() == [0, 0, 2, 3]
