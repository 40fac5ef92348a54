"""The project's record of which claims reproduce, and the check against it."""

import json
from collections.abc import Iterable
from importlib.resources import files

from .claims import Claim

Record = list[dict[str, str | None]]


def record_of(claims: Iterable[Claim]) -> Record:
    """The content of expected_claims.json: every verdict that is final."""
    return [
        {"id": claim.id, "reading": claim.reading, "verdict": claim.verdict}
        for claim in claims
        if not claim.provisional and claim.verdict != "not run"
    ]


def packaged_record() -> Record:
    text = files("shortscore.harness.analysis").joinpath("expected_claims.json").read_text("utf-8")
    record: Record = json.loads(text)
    return record


def stopped_reproducing(claims: Iterable[Claim], record: Record | None = None) -> list[Claim]:
    """The claims recorded as reproduced that now differ. A provisional verdict never counts."""
    entries = packaged_record() if record is None else record
    expected = {(e["id"], e["reading"]) for e in entries if e["verdict"] == "reproduced"}
    return [
        claim
        for claim in claims
        if claim.verdict == "differs"
        and not claim.provisional
        and (claim.id, claim.reading) in expected
    ]
