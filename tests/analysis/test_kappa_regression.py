import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from shortscore.harness.papers.heilman_madnani import kappa_regression
from shortscore.harness.papers.heilman_madnani.kappa_regression import Observation

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(30, 4))
KAPPAS = np.tanh(0.6 + X @ [0.2, 0.1, -0.1, 0] + GENERATOR.normal(0, 0.1, 30))
OBSERVATIONS = [Observation("abc"[i // 10], str(i // 5), tuple(X[i]), KAPPAS[i]) for i in range(30)]


def predict(held_out):
    model = LinearRegression().fit(X[~held_out], np.arctanh(KAPPAS[~held_out]))
    return np.tanh(model.predict(X[held_out]))


def errors(true, predicted):
    return (
        stats.pearsonr(true, predicted).statistic,
        stats.spearmanr(true, predicted).statistic,
        np.sqrt(np.mean((true - predicted) ** 2)),
        np.mean(np.abs(true - predicted)),
    )


def test_correlations_are_scipys():
    expected = [stats.pearsonr(X[:, column], KAPPAS).statistic for column in range(4)]
    assert list(kappa_regression.correlations(OBSERVATIONS).values()) == pytest.approx(expected)


def test_a_constant_variable_has_no_correlation():
    observations = [Observation("a", "1", (n, n, 7.1, 2), n / 10) for n in range(3)]
    found = kappa_regression.correlations(observations)
    assert list(found.values()) == [pytest.approx(1), pytest.approx(1), None, None]


def test_holding_out_a_corpus_agrees_with_scikit_learn():
    held_out = np.arange(30) // 10 == 1
    found = kappa_regression.errors_by_held_out_corpus(OBSERVATIONS)["b"]
    assert found == pytest.approx(errors(KAPPAS[held_out], predict(held_out)))


def test_holding_out_prompts_pools_their_predictions():
    predicted = np.concatenate([predict(np.arange(30) // 5 == prompt) for prompt in range(6)])
    found = kappa_regression.errors_with_prompts_held_out(OBSERVATIONS)
    assert found == pytest.approx(errors(KAPPAS, predicted))


def test_one_corpus_cannot_be_held_out():
    assert kappa_regression.errors_by_held_out_corpus(OBSERVATIONS[:10]) == {}
