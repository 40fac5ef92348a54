import numpy as np
import pytest

from shortscore.evaluation.risk import to_read


@pytest.mark.parametrize(
    ("allowed", "expected"),
    [(0, [0, 1, 3]), (0.3, [0, 3]), (0.69, [0, 3]), (0.7, [0]), (1.2, [])],
)
def test_the_least_sure_are_read_until_the_rest_is_allowed(allowed, expected):
    # Expected wrong scores: .5, .3, 0 and .4.
    marks = to_read(np.array([0.5, 0.1, 0.0, 0.2]), np.array([1, 3, 9, 2]), allowed)
    assert np.flatnonzero(marks).tolist() == expected
