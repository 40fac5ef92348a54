import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_info, threadpool_limits

from shortscore import Answer, Documents, Prompt, qwk
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.gp import pool_and_test
from shortscore.features.groups.hashed_ngrams import hashed_runs, normalise
from shortscore.features.presets import build_matrices
from shortscore.harness.fitting import Batch, Fitter, prepare_prompt
from shortscore.scorer.process import kernels, levels
from shortscore.scorer.process.process import ProcessOptions, fit_process
from shortscore.scorer.process.products import weighted_products
from shortscore.scorer.selection import SELECTION_NOISE, _greedy
from shortscore.support.threads import threads_for


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's -2.5, well-known; X<Y!", "its - 2.5 well known x < y"),
        ("光合作用。", "光 合 作 用"),
        ("STRAßE ﬁn", "strasse fin"),
    ],
)
def test_normalising(text, expected):
    assert normalise(text) == expected


@given(st.lists(st.text("ab c", max_size=12).map(normalise), min_size=1, max_size=4))
def test_hashes_overlap_as_the_runs_do(texts):
    padded = [f" {text} " if text else "" for text in texts]
    runs = [{t[i : i + n] for n in (2, 3) for i in range(len(t) - n + 1)} for t in padded]
    hashed = hashed_runs(texts, 2, 3, of_words=False)
    assert (hashed @ hashed.T).toarray().tolist() == [[len(a & b) for b in runs] for a in runs]


@given(st.integers(0, 1000))
def test_weighted_products(seed):
    random = np.random.default_rng(seed)
    left, right = (random.random((n, 60)) < np.geomspace(0.01, 0.9, 60) for n in (40, 90))
    weights = random.random(60, dtype=np.float32)
    found = weighted_products(*(sparse.csr_array(m, dtype="i1") for m in (left, right)), weights)
    assert found == pytest.approx(left * weights @ right.T, abs=1e-4)


def test_predictions_and_leave_one_out_equal_kernel_ridge(problem):
    task = problem("sample", "meadow")
    answers, test = pool_and_test(task.matrices["hashed"])
    space, pool = answers.space, answers.vectors
    graded, labels = pool[:40], task.train_scores[:40].astype(float)
    process, unseen = fit_process(space, graded, labels, ProcessOptions(prior=False))
    weights = process.settings.weights
    kernel = sum(w * k for w, k in zip(weights, space.kernels(graded), strict=True))
    assert kernel.diagonal() == pytest.approx(space.own_kernel(graded, weights), rel=1e-4)

    def ridge(rows, across):
        model = KernelRidge(alpha=float(process.settings.noise), kernel="precomputed")
        model.fit(kernel[rows, rows] + kernels.MEAN_VARIANCE, labels[rows] - labels.mean())
        return model.predict(across + kernels.MEAN_VARIANCE) + labels.mean()

    expected = ridge(slice(None), space.kernel(test, graded, weights))
    assert process.predict(test)[0] == pytest.approx(expected, abs=2e-3)
    assert unseen[0, 0] == pytest.approx(ridge(slice(1, None), kernel[:1, 1:])[0], abs=2e-3)


def test_the_evidence_finds_the_kernel_that_made_the_scores():
    random = np.random.default_rng(0)
    inputs = random.standard_normal((2, 150, 20)) / np.sqrt(20)
    scores = inputs[0] @ random.standard_normal(20) * 2 + 0.3 * random.standard_normal(150)
    weights, noise = kernels.most_probable([x @ x.T for x in inputs], np.ones(2), scores)
    assert weights[0] > 10 * weights[1] and 15 < weights[0] / noise < 100  # truly 4 / .09


def test_cuts_recover_an_ordered_probit():
    random = np.random.default_rng(0)
    means, sds = random.uniform(0, 2, 5000), np.full(5000, 0.3)
    labels = np.digitize(means + 0.45 * random.standard_normal(5000), [0.7, 1.4])
    probit = levels.fit_probit(means, sds, labels, np.arange(3.0))
    assert [*probit.positions, *probit.stretch] == pytest.approx([0.7, 1.4, 1.5], abs=0.06)


def test_the_decision_beats_rounding_and_expects_its_true_kappa():
    random = np.random.default_rng(0)
    chances = levels.OrderedProbit(np.array([0.5, 1.5, 2.5]), np.ones(1)).chances(
        random.normal(1.5, 0.6, 20_000), np.full(20_000, 0.8)
    )
    truth = (random.random((20_000, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    rounding = levels.fit_rounding(chances, np.arange(4.0))
    scores = rounding.levels(chances)
    assert qwk(truth, scores) > qwk(truth, np.rint(chances @ np.arange(4))) + 0.03
    assert rounding.expected_kappa(chances) == pytest.approx(qwk(truth, scores), abs=0.015)


def test_each_pick_leaves_the_least_variance():
    random = np.random.default_rng(0)
    inputs, importance = random.standard_normal((25, 6)), random.random(25)
    kernel, expected = inputs @ inputs.T, []

    def variance(rows):
        among = kernel[np.ix_(rows, rows)] + SELECTION_NOISE * np.eye(len(rows))
        return importance @ np.diag(kernel - kernel[:, rows] @ np.linalg.solve(among, kernel[rows]))

    for _ in range(5):
        expected.append(min(set(range(25)) - set(expected), key=lambda r: variance([*expected, r])))
    assert _greedy(kernel.astype(np.float32), importance, 5, None).tolist() == expected


def test_a_test_answer_has_no_say_in_anothers_score(corpus):
    prompt = corpus("sample").prompts[1]
    size, labels = len(prompt.train), np.array([answer.score for answer in prompt.train])

    def scores(texts):
        matrix = build_matrices(Documents(texts, size), ["hashed"])["hashed"]
        learner = BACKENDS.create("gp:spread=false").prepare(matrix, 3, 0)
        return learner.fit_predict(np.arange(50), labels[:50]).scores

    assert scores(prompt.texts[: size + 5]) == pytest.approx(scores(prompt.texts)[:5], abs=1e-3)


@pytest.mark.parametrize("strategy", ["coverage", "active", "uncertainty"])
def test_strategies_pay_for_every_grade_and_vary_with_the_repeat(problem, strategy):
    batch = Batch("curve", "sample", "spoon", "hashed", "gp", strategy, 20, range(2), 2)
    fits = Fitter(problem("sample", "spoon"), 0).run([batch])
    assert fits.select("cost", "human_labels", "error").rows() == [(20, 20, None)] * 2
    assert fits["sample"][0].to_list() != fits["sample"][1].to_list()


def test_active_stops_when_every_different_answer_is_graded():
    answers = [Answer(str(n), f"answer {n % 10}", n % 2) for n in range(40)]
    prompt = Prompt("1", answers[:30], answers[30:], "01")
    task = prepare_prompt("toy", prompt, Documents(prompt.texts, 30), ["hashed"])
    assert Fitter(task, 0).sample("active", 25, 0)[1] == 10


@pytest.mark.parametrize("pool_size", [3, 0], ids=["seen question", "unseen question"])
def test_with_no_grades_an_answer_that_is_the_reference_gets_the_top_score(pool_size):
    reference = "metal conducts heat well"
    answers = [Answer(str(n), text, 0) for n, text in enumerate([reference, "no idea", "magic"])]
    prompt = Prompt("1", answers[:pool_size], answers, "012", references=[reference])
    problem = prepare_prompt("toy", prompt, Documents(prompt.texts, pool_size), ["hashed"])
    batch = Batch("curve", "toy", "1", "hashed", "gp", "random", 0, range(1), 1)
    assert Fitter(problem, 0).run([batch])["predictions"].to_list() == [[2, 0, 0]]


def test_only_a_large_problem_gets_several_threads():
    def threads(answers):
        with threadpool_limits(2), threads_for(answers):
            return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    assert 1 in threads(200) and threads(5000) == {2}
