"""A claim as data, and the verdict that a run gives it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from .evidence import Evidence, NotMeasuredError
from .published import Paper
from .results import Results

Verdict = Literal["reproduced", "differs", "not testable", "not run"]
NO_BACKEND = "none"  # the claim is about a corpus


@dataclass(frozen=True)
class Measurement:
    text: str
    values: dict[str, float]
    holds: bool | None  # None where the published value rests on private data
    remark: str | None = None


@dataclass(frozen=True)
class ClaimDefinition:
    id: str
    paper: Paper
    source: str  # where in the paper
    topic: str
    published: str
    rule: str
    measure: Callable[[Evidence], Measurement]
    backend: str  # the one that decides
    likely_cause: str | None = None  # given only with the verdict `differs`
    reading: str | None = None  # `paper` or `code`, where the two describe different experiments
    # The strategies as the authors' code has them. Their result is told, and decides nothing.
    as_coded: Mapping[str, str] | None = None


@dataclass(frozen=True)
class BackendValue:
    """The same measurement on a backend that does not decide the claim."""

    backend: str
    measured: str
    values: dict[str, float]
    shortfalls: list[str]


@dataclass(frozen=True)
class Claim:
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
    provisional: bool = False
    shortfalls: list[str] = field(default_factory=list)  # why it is provisional
    likely_cause: str | None = None
    remark: str | None = None
    values: dict[str, float] = field(default_factory=dict)
    other_backends: list[BackendValue] = field(default_factory=list)

    @property
    def label(self) -> str:
        """The id, with the reading where there are two."""
        return f"{self.id} ({self.reading})" if self.reading else self.id


def judge(definition: ClaimDefinition, results: Results) -> Claim:
    measurement, shortfalls = _measure(definition, results, definition.backend)
    verdict = _verdict(measurement)
    provisional = bool(shortfalls) and verdict in ("reproduced", "differs")
    return Claim(
        id=definition.id,
        reading=definition.reading,
        paper=definition.paper.citation,
        source=definition.source,
        topic=definition.topic,
        backend=definition.backend,
        published=definition.published,
        measured=measurement.text if measurement else None,
        verdict=verdict,
        rule=definition.rule,
        provisional=provisional,
        shortfalls=shortfalls if provisional else [],
        likely_cause=definition.likely_cause if verdict == "differs" else None,
        remark=_remark(definition, results, measurement) if measurement else None,
        values=measurement.values if measurement else {},
        other_backends=_other_backends(definition, results),
    )


def tally(claims: Iterable[Claim]) -> dict[Verdict, int]:
    """How many claims got each verdict, for the verdicts that occur."""
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in get_args(Verdict) if counts[verdict]}


def within(measured: float, published: float, tolerance: float) -> bool:
    return abs(measured - published) <= tolerance + 1e-12  # .69 - .67 is not .02 in binary


def _verdict(measurement: Measurement | None) -> Verdict:
    if measurement is None:
        return "not run"
    if measurement.holds is None:
        return "not testable"
    return "reproduced" if measurement.holds else "differs"


def _measure(
    definition: ClaimDefinition, results: Results, backend: str
) -> tuple[Measurement | None, list[str]]:
    evidence = Evidence(results, definition.paper, backend)
    try:
        return definition.measure(evidence), evidence.shortfalls()
    except NotMeasuredError:
        return None, []


def _remark(definition: ClaimDefinition, results: Results, measurement: Measurement) -> str | None:
    if not definition.as_coded:
        return measurement.remark
    evidence = Evidence(results, definition.paper, definition.backend, definition.as_coded)
    try:
        coded = definition.measure(evidence)
    except NotMeasuredError:
        return measurement.remark
    outcome = "hold" if coded.holds else "fail"
    sentence = (
        f"With the selection as the authors coded it, the rule would {outcome}: {coded.text}."
    )
    return f"{measurement.remark} {sentence}" if measurement.remark else sentence


def _other_backends(definition: ClaimDefinition, results: Results) -> list[BackendValue]:
    if definition.backend == NO_BACKEND:
        return []
    others = []
    for backend in results.backends_of(definition.paper.protocol):
        if backend != definition.backend:
            measurement, shortfalls = _measure(definition, results, backend)
            if measurement:
                others.append(
                    BackendValue(backend, measurement.text, measurement.values, shortfalls)
                )
    return others
