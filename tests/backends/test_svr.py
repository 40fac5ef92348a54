import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVR

from shortscore.backends import svr
from shortscore.backends.catalog import BACKENDS

ROWS = np.arange(10, 130)


def plain_search(task, features, grid=(0.01, 0.1, 1, 10, 100), **options):
    def kappa(truth, scores):
        rounded = np.clip(np.rint(scores), 0, task.levels - 1)
        return cohen_kappa_score(truth, rounded, labels=range(task.levels), weights="quadratic")

    train, test = task.matrices[features].tables(ROWS)
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(SVR(**options), {"C": grid}, scoring=make_scorer(kappa), cv=folds)
    return search.fit(train, task.train_scores[ROWS]), train, test


def fit(name, task, features):
    learner = BACKENDS.create(name).prepare(task.matrices[features], task.levels, 0)
    return learner.fit_predict(ROWS, task.train_scores[ROWS])


@pytest.mark.parametrize("features", ["heilman-madnani", "zesch"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("svr", {"gamma": "auto"}),
        ("svr:gamma=scale", {"gamma": "scale"}),
        ("svr:kernel=linear", {"kernel": "linear"}),
        ("svr:grid=wide", {"gamma": "auto", "grid": [10.0**n for n in range(-2, 5)]}),
    ],
)
def test_equals_a_plain_grid_search(problem, features, name, options):
    task = problem("sample", "meadow")
    search, _, test = plain_search(task, features, **options)
    ours = fit(name, task, features)
    assert ours.chosen_c == search.best_params_["C"]
    assert ours.largest_c_won == (ours.chosen_c == search.param_grid["C"][-1])
    assert ours.scores == pytest.approx(search.predict(test), abs=0.005)


def test_rescaling_matches_the_sample_to_its_scores(problem):
    task = problem("sample", "meadow")
    ours = fit("svr:rescale=true", task, "heilman-madnani")
    search, train, test = plain_search(task, "heilman-madnani", [ours.chosen_c], gamma="auto")
    own, labels = search.predict(train), task.train_scores[ROWS]
    expected = (search.predict(test) - own.mean()) / own.std() * labels.std() + labels.mean()
    assert ours.scores == pytest.approx(expected, abs=0.005)


def test_a_sample_too_large_for_a_kernel_gets_the_same_scores(problem, monkeypatch):
    task = problem("sample", "meadow")
    expected = fit("svr", task, "heilman-madnani").scores
    monkeypatch.setattr(svr, "LARGEST_KERNEL", 10)
    assert fit("svr", task, "heilman-madnani").scores == pytest.approx(expected, abs=0.005)
