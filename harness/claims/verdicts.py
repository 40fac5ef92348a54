"""The verdict that a run gives a claim."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from ..statistics.results import Results
from .definition import NO_BACKEND, Claim, Measurement
from .evidence import Evidence, NotMeasuredError

Verdict = Literal["reproduced", "differs", "not testable", "not run"]


@dataclass(frozen=True)
class BackendValue:
    """The same measurement on a backend that does not decide the claim."""

    backend: str
    measured: str
    values: dict[str, float]
    shortfalls: list[str]


@dataclass(frozen=True)
class CheckedClaim:
    """An entry of claims.json. `measured` is for people; `values` holds its numbers unrounded."""

    id: str
    reading: str | None
    paper: str
    source: str
    topic: str
    backend: str
    published: str
    measured: str | None
    verdict: Verdict
    rule: str
    provisional: bool
    shortfalls: list[str]  # why it is provisional
    likely_cause: str | None
    remark: str | None
    values: dict[str, float]
    other_backends: list[BackendValue]

    @property
    def label(self) -> str:
        """The id, with the reading where there are two."""
        return f"{self.id} ({self.reading})" if self.reading else self.id


def tally(claims: Iterable[CheckedClaim]) -> dict[Verdict, int]:
    """How many claims got each verdict, for the verdicts that occur."""
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in get_args(Verdict) if counts[verdict]}


def check(claim: Claim, results: Results) -> CheckedClaim:
    found, shortfalls = _measure(claim, results, claim.backend, claim.reading)
    verdict = _verdict(found)
    provisional = bool(shortfalls) and verdict in ("reproduced", "differs")
    return CheckedClaim(
        id=claim.id,
        reading=claim.reading,
        paper=claim.paper.citation,
        source=claim.source,
        topic=claim.topic,
        backend=claim.backend,
        published=claim.published,
        measured=found.text if found else None,
        verdict=verdict,
        rule=claim.rule,
        provisional=provisional,
        shortfalls=shortfalls if provisional else [],
        likely_cause=claim.likely_cause if verdict == "differs" else None,
        remark=_remark(claim, results, found) if found else None,
        values=found.values if found else {},
        other_backends=_other_backends(claim, results),
    )


def _verdict(measurement: Measurement | None) -> Verdict:
    if measurement is None:
        return "not run"
    if measurement.holds is None:
        return "not testable"
    return "reproduced" if measurement.holds else "differs"


def _measure(
    claim: Claim, results: Results, backend: str, reading: str | None
) -> tuple[Measurement | None, list[str]]:
    evidence = Evidence(results, claim.paper, backend, as_coded=reading == "code")
    try:
        return claim.measure(evidence), evidence.shortfalls()
    except NotMeasuredError:
        return None, []


def _remark(claim: Claim, results: Results, found: Measurement) -> str | None:
    coded = _measure(claim, results, claim.backend, "code")[0] if claim.also_as_coded else None
    if coded is None:
        return found.remark
    would = "hold" if coded.holds else "fail"
    sentence = f"With the selection as the authors coded it, the rule would {would}: {coded.text}."
    return f"{found.remark} {sentence}" if found.remark else sentence


def _other_backends(claim: Claim, results: Results) -> list[BackendValue]:
    others = []
    for backend in results.backends_of(claim.paper.protocol):
        if claim.backend not in (backend, NO_BACKEND):
            found, shortfalls = _measure(claim, results, backend, claim.reading)
            if found:
                others.append(BackendValue(backend, found.text, found.values, shortfalls))
    return others
