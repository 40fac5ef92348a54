import re
from dataclasses import replace
from pathlib import Path

import pytest

from shortscore.harness.analysis import Analysis
from shortscore.harness.papers.claims import packaged_record, stopped_reproducing

from ..analysis.synthetic_runs import reproduction

CLAIMS = {claim.label: claim for claim in Analysis(reproduction()).claims}
DIFFERS = replace(CLAIMS["Z13 (code)"], verdict="differs", provisional=False)
MANUAL = Path(__file__).parents[2] / "docs/researchers/reproduction.md"


def rows_of_the_manual():
    rows = re.findall(r"^\| ([ZH]\d+)(?:, (\w+))?: (.*) \|$", MANUAL.read_text("utf-8"), re.M)
    return {f"{id} ({reading})" if reading else id: rest.split(" | ") for id, reading, rest in rows}


def test_a_recorded_claim_that_differs_has_stopped():
    assert stopped_reproducing([DIFFERS]) == [DIFFERS]


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "reproduced"},
        {"verdict": "not run"},
        {"provisional": True},
        {"reading": "paper"},  # recorded as differing
        {"id": "Z14"},
    ],
)
def test_nothing_else_counts(change):
    assert stopped_reproducing([replace(DIFFERS, **change)]) == []


def test_every_claim_has_a_record_and_every_record_a_claim():
    assert list(packaged_record()) == list(CLAIMS)


def test_the_record_gives_the_verdicts_that_the_manual_does():
    assert packaged_record() == {label: row[-1] for label, row in rows_of_the_manual().items()}


def test_the_manual_states_each_claim_as_the_code_does():
    stated = {label: [c.topic, c.published, c.rule] for label, c in CLAIMS.items()}
    assert {label: [*row[:2], row[3]] for label, row in rows_of_the_manual().items()} == stated
