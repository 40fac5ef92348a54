import numpy as np
import pytest
from scipy.stats import hypergeom

from shortscore.evaluation.risk import most_wrong


@pytest.mark.parametrize(
    ("population", "drawn", "wrong", "bound"),
    [
        (10, 0, 0, 10),
        (10, 10, 3, 3),
        (10, 4, 4, 10),
        # One wrong score escapes all but one draw with chance 1/N: a ratio of N, against 20.
        (19, 18, 0, 1),
        (21, 20, 0, 0),
        # 0, 1, 2 and 3 wrong scores escape 7 draws with chances 1, 3/10, 1/15 and 1/120.
        # For 2: 15 (1 + .707 * .3) / 1.707 = 10.7. For 3: 120 * 1.251 / 2.284 = 65.7.
        (10, 7, 0, 2),
        # 1, 2 and 3 wrong scores show one in 8 draws with chances 4/5, 16/45 and 1/15.
        # For 3: 15 (.707 * .8 + .577 * .356) / 2.284 = 5.1, and 4 cannot be.
        (10, 8, 1, 3),
    ],
)
def test_bounds_worked_out_on_paper(population, drawn, wrong, bound):
    assert most_wrong(population, drawn, wrong) == bound


def chances_of_ever_being_too_low(population, bound):
    """For each true number, over every order, for someone who stops once the bound is false."""
    truth = np.arange(population + 1)[:, None]
    going, failed = np.ones((population + 1, 1)), np.zeros(population + 1)
    for drawn in range(1, population + 1):
        next_is_wrong = (truth - np.arange(drawn)) / (population - drawn + 1)
        going = np.pad(going * (1 - next_is_wrong), ((0, 0), (0, 1))) + np.pad(
            going * next_is_wrong, ((0, 0), (1, 0))
        )
        too_low = np.array([bound(drawn, wrong) for wrong in range(drawn + 1)]) < truth
        failed += (going * too_low).sum(axis=1)
        going[too_low] = 0
    assert np.allclose(failed + going.sum(axis=1), 1)
    return failed


@pytest.mark.parametrize(
    ("population", "risk"), [(7, 0.05), (21, 0.05), (60, 0.025), (60, 0.3), (150, 0.05)]
)
def test_the_bound_holds_whenever_one_stops(population, risk):
    failed = chances_of_ever_being_too_low(
        population, lambda drawn, wrong: most_wrong(population, drawn, wrong, risk)
    )
    assert risk / 2 < failed.max() <= risk


def test_the_usual_exact_bound_does_not():
    numbers = np.arange(41)
    failed = chances_of_ever_being_too_low(
        40, lambda drawn, wrong: numbers[hypergeom.cdf(wrong, 40, numbers, drawn) > 0.05].max()
    )
    assert failed.max() > 0.15
