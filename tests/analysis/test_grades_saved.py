"""Simulated scorers whose kappa rises by .1 with each doubling of the grades."""

import numpy as np
import pytest

from shortscore.harness.statistics.bootstrap import FEWER, MORE, Bootstrap, crossing, match
from shortscore.harness.statistics.paired_predictions import PairedPredictions

from .synthetic_runs import HUMAN, comparison, corpus, fit, prompt, records, report_of, run_of

SIZES = [8, 16, 32, 64, 128]
WORTH = 1.5  # the second scorer does with n grades what the first does with 1.5 n


def simulate(random, prompts, answers, repeats):
    doublings = np.log2(np.outer([1, WORTH], SIZES) / 8)[:, :, None, None]
    facts, predictions = [], []
    for number in range(prompts):
        human, guess = random.integers(3, size=(2, answers))
        skill = 0.2 + 0.1 * doublings + random.normal(0, 0.03, (2, len(SIZES), repeats, 1))
        own = random.random((2, len(SIZES), repeats, answers))
        luck = np.where(random.random(answers) < 0.5, random.random(answers), own)
        predictions.append(np.where(luck < skill, human, guess))
        facts.append(prompt(str(number), pool=0, levels=3, test_scores=human.tolist()))
    present = np.ones((prompts, len(SIZES), repeats), bool)
    return PairedPredictions(["a", "b"], facts, SIZES, False, present, predictions)


@pytest.mark.parametrize("design", [(8, 100, 3), (1, 200, 6)])
def test_the_known_saving_is_found_and_covered(design):
    random, costs = np.random.default_rng(0), np.array([SIZES, SIZES], float)
    found = [
        match(Bootstrap(simulate(random, *design), random, 100), 1, 2, 0, costs) for _ in range(200)
    ]
    assert np.median([m.needed for m in found]) == pytest.approx(32 * WORTH, rel=0.06)
    coverage = np.mean([m.low <= 32 * WORTH <= m.high for m in found])
    print(coverage, np.median([m.needed for m in found]))
    assert 0.92 <= coverage < 1
    assert np.median([m.high / m.low for m in found]) < 3.5


@pytest.mark.parametrize(
    ("leads", "expected"),
    [
        ([-0.3, -0.1, 0.1, 0.2], 16 * 2**0.5),
        ([-0.3, 0.1, -0.3, 0.1], 32 * 2**0.5),  # the middle two become -.1
        ([-0.3, 0.0, 0.0, 0.2], 16),
        ([0.1, 0.2, 0.3, 0.4], FEWER),
        ([-0.4, -0.3, -0.2, -0.1], MORE),
    ],
)
def test_the_curve_is_made_monotone_and_never_extended(leads, expected):
    assert crossing([8, 16, 32, 64], np.array(leads)) == pytest.approx(expected)


def scorer(kappa):
    wrong = round(25 * (1 - kappa))
    return [1] * wrong + [0] * 50 + [1] * (50 - wrong)


def curve(kappas, **names):
    return [fit(size=size, qwk=k, predictions=scorer(k), **names) for size, k in kappas.items()]


def saved(report, id="saved-quiz-random"):
    return {(row["Baseline"], row["Size"]): row["Baseline needs"] for row in records(report, id)}


BASELINE = curve({8: 0.2, 32: 0.6}, backend="a") + curve({512: 0.76}, backend="a", strategy="all")


def test_all_data_ends_the_curve_and_a_size_of_its_own_is_matched():
    report = report_of(comparison(rows=BASELINE + curve({0: 0.4, 8: 0.68, 32: 0.8}, backend="b")))
    assert saved(report) == {("a", "0"): "16", ("a", "8"): "128", ("a", "32"): "more than 512"}
    text = report.conclusions[0].text
    assert "(.740 against .400;" in text
    assert "To match b with 8 grades, a needs 128 (95% interval " in text
    assert "so b saves 120. To match b with no grades, a needs 16 (" in text
    first, second = report.figures["comparison-curves"].panels[0].series
    assert [(p.size, p.all_data) for p in first.points] == [
        (8, False),
        (32, False),
        (512, True),
    ]
    assert [p.size for p in second.points] == [0, 8, 32]


def test_a_backend_that_has_only_size_0_is_matched_and_not_ranked():
    report = report_of(comparison(rows=BASELINE + curve({0: 0.12}, backend="b")))
    assert saved(report) == {("a", "0"): "8 or fewer"}
    assert report.conclusions[0].text.startswith("a and b have no size at which to compare")


def test_a_saving_within_the_noise_is_not_announced():
    rows = curve({8: 0.2, 32: 0.6}, backend="a") + curve({8: 0.24, 32: 0.6}, backend="b")
    text = report_of(comparison(rows=rows)).conclusions[0].text
    assert "a needs 9 (" in text and "so neither clearly saves grades." in text


def test_each_earlier_backend_is_a_baseline():
    rows = BASELINE + curve({8: 0.4, 32: 0.8}, backend="b") + curve({8: 0.6, 32: 0.8}, backend="c")
    table = report_of(comparison(rows=rows)).tables["saved-quiz-random"]
    assert [row[:2] + row[3:4] for row in table.rows if row[2] == "8"] == [
        ["b", "a", "16"], ["c", "a", "32"], ["c", "b", "16"]
    ]  # fmt: skip


def test_the_baseline_is_read_on_the_prompts_that_have_the_size():
    rows = curve({8: 0.2, 32: 0.6}, backend="a") + curve({8: 0.2, 32: 0.4}, backend="b")
    rows += curve({8: 0.92}, backend="a", prompt="2") + curve({8: 0.92}, backend="b", prompt="2")
    facts = corpus("quiz", [prompt(id, test_scores=HUMAN) for id in "12"])
    assert saved(report_of(run_of(rows, [facts], "compare", "ab"))) == {("a", "32"): "16"}


def test_strategies_are_compared_by_their_cost():
    rows = curve({8: 0.2, 32: 0.6}) + curve({512: 0.76}, strategy="all")
    rows += curve({8: 0.6}, strategy="clusters", cost=5) + curve({32: 0.68}, strategy="clusters")
    run = comparison(rows=rows)
    run.manifest["settings"] |= {"command": "curve", "strategies": ["random", "clusters"]}
    report = report_of(run)
    assert report.sections[0].title == "Which strategy is better"
    text = report.conclusions[0].text
    assert text.startswith("clusters is better than random by .240 kappa (.640 against .400;")
    assert "To match clusters with 5 grades, random needs 32, so clusters saves 27." in text
