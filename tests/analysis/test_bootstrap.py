"""Simulated scorers whose true kappa is known.

A scorer that gives the right one of equally common scores with chance q, and otherwise guesses,
has kappa q.
"""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from shortscore.harness.statistics.bootstrap import Bootstrap
from shortscore.harness.statistics.paired_predictions import PairedPredictions

from ..analysis.synthetic_runs import prompt

SKILLS = np.array([0.7, 0.55])  # in Fisher's z
TRUE_GAP = math.tanh(0.7) - math.tanh(0.55)
TRIALS = 300


def simulate(random, prompts, answers, repeats, prompt_sd, sample_sd, pooled=False):
    facts, predictions = [], []
    for number in range(prompts):
        human = random.integers(3, size=answers)
        skill = SKILLS[:, None, None, None] + random.normal(0, prompt_sd, (2, 1, 1, 1))
        skill = skill + random.normal(0, sample_sd, (2, 1, repeats, 1))
        # For half the answers a scorer's luck is the same in every repeat, as with real ones.
        lasting = random.random(answers) < 0.5
        fresh = (2, 1, repeats, answers)
        luck = np.where(lasting, random.random((2, 1, 1, answers)), random.random(fresh))
        guess = random.integers(3, size=(2, 1, 1, answers))
        predictions.append(np.where(luck < np.tanh(skill), human, guess))
        facts.append(prompt(str(number), pool=0, levels=3, test_scores=human.tolist()))
    present = np.ones((prompts, 1, repeats), bool)
    return PairedPredictions(["a", "b"], facts, [8], pooled, present, predictions)


@pytest.mark.parametrize(
    "design",
    [
        pytest.param((10, 100, 2, 0.15, 0.1), id="ten prompts"),
        pytest.param((5, 100, 2, 0.15, 0.1), id="five prompts"),
        pytest.param((30, 8, 2, 0.05, 0.05, True), id="pooled"),
        pytest.param((1, 80, 1, 0, 0), id="one prompt, one fit"),
        pytest.param((1, 80, 8, 0, 0.02), id="one prompt, where the answers matter"),
        pytest.param((1, 150, 6, 0, 0.25), id="one prompt, where the samples matter"),
        pytest.param((3, 60, 3, 0, 0.1), id="three prompts"),
    ],
)
@pytest.mark.parametrize("fisher", [False, True])
def test_95_percent_intervals_cover_the_truth_about_that_often(design, fisher):
    random = np.random.default_rng(0)
    luck = stats.norm.ppf(np.linspace(0.0005, 0.9995, 1000)) * math.hypot(*design[3:5])
    first, second = np.tanh(SKILLS[:, None] + luck).clip(0).mean(axis=1)
    truth = TRUE_GAP if fisher else first - second
    runs = (replace(simulate(random, *design), fisher=fisher) for _ in range(TRIALS))
    gaps = [Bootstrap(run, random, 200).gap(0, 1, [0]) for run in runs]
    coverage = np.mean([gap.low <= truth <= gap.high for gap in gaps])
    assert 0.91 <= coverage <= 0.985  # about three standard errors either way


def test_over_prompts_it_comes_close_to_the_paired_t_interval():
    random = np.random.default_rng(1)
    paired = simulate(random, 8, 200, 1, 0.08, 0)
    first, second = np.transpose(
        [
            [cohen_kappa_score(p.test_scores, own[0, 0], weights="quadratic") for own in both]
            for p, both in zip(paired.prompts, paired.predictions, strict=True)
        ]
    )
    gap = Bootstrap(paired, random).gap(0, 1, [0])
    expected = stats.ttest_rel(first, second).confidence_interval()
    assert (gap.low, gap.high) == pytest.approx(tuple(expected), abs=0.01)
