import json
from dataclasses import replace

import pytest

from shortscore.harness.claims.verdicts import Claim
from shortscore.harness.claims.record import packaged_record, record_of, stopped_reproducing
from shortscore.reports.run_report import CLAIMS

HOLDS = Claim(
    "Z13", "code", "paper", "source", "topic", "smo", "high", "high", "reproduced", "rule"
)
DIFFERS = replace(HOLDS, verdict="differs")
RECORD = json.loads(json.dumps(record_of([HOLDS, replace(DIFFERS, reading="paper")])))


def test_a_recorded_claim_that_differs_has_stopped():
    assert stopped_reproducing([DIFFERS], RECORD) == [DIFFERS]


@pytest.mark.parametrize(
    "claim",
    [
        HOLDS,
        replace(DIFFERS, provisional=True),
        replace(DIFFERS, reading="paper"),
        replace(DIFFERS, id="Z14"),
        replace(HOLDS, verdict="not run"),
    ],
)
def test_nothing_else_counts(claim):
    assert stopped_reproducing([claim], RECORD) == []


def test_only_final_verdicts_are_recorded():
    claims = [HOLDS, replace(HOLDS, provisional=True), replace(HOLDS, verdict="not run")]
    assert record_of(claims) == [{"id": "Z13", "reading": "code", "verdict": "reproduced"}]


def test_the_packaged_record_names_only_known_claims():
    recorded = {(entry["id"], entry["reading"]) for entry in packaged_record()}
    assert recorded <= {(claim.id, claim.reading) for claim in CLAIMS}
