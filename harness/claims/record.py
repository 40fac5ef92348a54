"""The project's record of which claims reproduce, and the check against it."""

import json
from collections.abc import Iterable
from importlib.resources import files

from .verdicts import CheckedClaim, Verdict


def packaged_record() -> dict[str, Verdict]:
    """Each claim's verdict in a standard run at seed 0, by its label."""
    text = files(__package__).joinpath("expected_claims.json").read_text("utf-8")
    return dict(json.loads(text))


def stopped_reproducing(claims: Iterable[CheckedClaim]) -> list[CheckedClaim]:
    """The claims recorded as reproduced that now differ. A provisional verdict never counts."""
    record = packaged_record()
    failed = (claim for claim in claims if claim.verdict == "differs" and not claim.provisional)
    return [claim for claim in failed if record.get(claim.label) == "reproduced"]
