import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVR

from shortscore.backends import svr
from shortscore.backends.base import PlannedFit, SampleKey
from shortscore.backends.catalog import BACKENDS
from shortscore.support.messages import keeping_notes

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


@pytest.mark.parametrize("seed", range(20))
def test_a_fit_that_is_skipped_would_give_every_answer_the_median(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(int(random.integers(12, 60)), 3))
    labels = np.digitize(points[6:, 0], np.sort(random.normal(size=3)))
    kernel = rbf_kernel(points, points[6:], gamma=10 ** random.uniform(-3, 0))
    flat_below, median = svr.flat_fits(kernel[6:], kernel[:6], labels)
    assert (flat_below > 0) == (np.median(labels) in labels)
    if flat_below:
        model = SVR(kernel="precomputed", C=flat_below).fit(kernel[6:], labels)
        assert set(np.rint(model.predict(kernel))) == {median}


def test_says_what_to_expect_of_large_fits_that_are_still_to_do():
    sizes = {5000: False, 8000: False, 20_000: False, 30_000: True}
    fits = [PlannedFit("a", SampleKey("random", n, 0), [], done) for n, done in sizes.items()]
    with keeping_notes() as notes:
        svr.Svr().announce(fits[:1])
        svr.Svr().announce(fits)
    (said,) = notes
    assert "2 fits on over 5,000 answers, up to 20,000" in said
