import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import sparse
from sklearn.svm import SVC

from shortscore import Block, FeatureMatrix
from shortscore.backends import gram, smo
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.smo_solver import solve
from shortscore.harness.fitting import Batch, Fitter


@pytest.mark.parametrize(
    ("dataset", "prompt", "features", "sizes"),
    [
        ("sample", "meadow", "zesch", (8, 32, 128)),
        ("sample", "dissolve", "heilman-madnani", (8, 32, 128)),
        ("asap", "6", "zesch", (8, 64, 512)),
        ("powergrading", "1", "zesch", (8, 64, 486)),
        ("powergrading", "3", "zesch", (8, 64, 486)),
    ],
)
def test_gives_the_answers_of_real_weka(problem, dataset, prompt, features, sizes):
    fitter = Fitter(problem(dataset, prompt), 0)

    def predictions(backend):
        batches = [
            Batch("curve", dataset, prompt, features, backend, "random", size, range(3), 3)
            for size in sizes
        ]
        return np.array(fitter.run(batches)["predictions"].to_list(), dtype=int)

    assert (predictions("smo") == predictions("weka-smo")).mean() >= 0.995


@pytest.mark.parametrize("equal_lengths", [True, False])
def test_equals_weka_on_duplicates_with_conflicting_scores(equal_lengths):
    random = np.random.default_rng(1)
    distinct, lengths = random.random((25, 30)) < 0.3, random.integers(1, 30, (25, 1))
    kinds = random.integers(0, 25, 400)
    if equal_lengths:
        lengths[:] = 4
    words = Block("words", list(map(str, range(30))), sparse.csr_array(distinct[kinds], dtype="i1"))
    matrix = FeatureMatrix([words, Block("length", ["tokens"], lengths[kinds] * 1.0)], 300)
    labels = np.where(random.random(300) < 0.2, random.integers(0, 3, 300), kinds[:300] % 3)
    ours, wekas = (
        BACKENDS.create(name).prepare(matrix, 3, 0).fit_predict(np.arange(300), labels).scores
        for name in ("smo", "weka-smo")
    )
    assert ours.tolist() == wekas.tolist()


@given(st.integers(0, 10_000), st.integers(2, 60))
def test_reaches_the_optimum_that_libsvm_finds(seed, count):
    random = np.random.default_rng(seed)
    table = (random.random((count, 12)) < 0.4).astype(np.uint16)
    measures = random.random((1, count), dtype=np.float32)
    signs = np.r_[-1.0, 1.0, random.choice([-1.0, 1.0], count - 2)]
    kernel = table @ table.T + measures.T.astype(float) @ measures
    positions, workspace = np.arange(count, dtype=np.uint32), np.empty(256, np.float32)
    ours, _ = solve(table @ table.T, positions, measures, signs, workspace)
    peer = SVC(kernel="precomputed", tol=1e-6).fit(kernel, signs)
    theirs = np.zeros(count)
    theirs[peer.support_] = peer.dual_coef_[0]
    objective = [weights @ kernel @ weights / 2 - signs @ weights for weights in (ours, theirs)]
    assert objective[0] == pytest.approx(objective[1], abs=0.01)
    assert ours.sum() == pytest.approx(0, abs=1e-6)


@given(st.integers(0, 10_000))
def test_products_are_the_matrix_product(seed):
    random = np.random.default_rng(seed)
    left, right = (random.random((n, 50)) < np.geomspace(0.005, 0.9, 50) for n in (7, 130))
    found = gram.products(*(sparse.csr_array(side, dtype="i1") for side in (left, right)))
    assert (found == left.astype(int) @ right.T).all()


@pytest.mark.parametrize("name", ["smo", "svr"])
def test_blocks_give_what_the_whole_gram_matrix_gives(problem, monkeypatch, name):
    task = problem("sample", "meadow")
    whole, rows = task.matrices["zesch"], np.arange(5, 120)

    def scores(matrix):
        learner = BACKENDS.create(name).prepare(matrix, task.levels, 0)
        return learner.fit_predict(rows, task.train_scores[rows]).scores

    expected = scores(whole)
    monkeypatch.setattr(gram, "KEPT_CELLS", 0)
    monkeypatch.setattr(gram, "BLOCK_ROWS", 17)
    monkeypatch.setattr(smo, "WORKSPACE_CELLS", 500)
    assert scores(FeatureMatrix(whole.blocks, whole.pool_size)) == pytest.approx(expected)
