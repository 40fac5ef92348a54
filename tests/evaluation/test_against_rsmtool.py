"""The expected figures are RSMTool's own, as record_rsmtool.py wrote them down."""

import json
from pathlib import Path

import pytest

from shortscore.api.evaluate import evaluate

HERE = Path(__file__).parent
CASES = json.loads((HERE / "rsmtool_figures.json").read_text())["cases"]


def assert_equal(found, expected):
    for name, value in expected.items():
        if isinstance(value, dict):
            assert_equal(found[name], value)
        else:
            assert found[name] == pytest.approx(value, abs=1e-12), name


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['system']}-{case['trimmed']}")
def test_every_figure_equals_rsmtools(case):
    found = evaluate(
        HERE / "rsmtool_scores.csv",
        human="human",
        system=case["system"],
        human2=case["human2"],
        by=["group"],
        score_range=(0, 4) if case["trimmed"] else None,
    ).as_dict()
    assert_equal(found, case["overall"])
    assert_equal(found["subgroups"]["group"]["a"], case["group a"])
