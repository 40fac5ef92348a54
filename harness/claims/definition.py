"""A claim as data: what was published, and the rule that checks it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..protocols import Paper
from .evidence import Evidence

NO_BACKEND = "none"  # the claim is about a corpus


@dataclass(frozen=True)
class Measurement:
    text: str
    values: dict[str, float]
    holds: bool | None  # None where the published value rests on private data
    remark: str | None = None


Measure = Callable[[Evidence], Measurement]


@dataclass(frozen=True)
class Claim:
    paper: Paper
    id: str
    source: str  # where in the paper
    topic: str
    published: str
    rule: str  # our reading of the paper's words
    measure: Measure
    backend: str  # the one that decides
    likely_cause: str | None  # given only with the verdict `differs`
    reading: str | None  # `paper` or `code`, where the two describe different experiments
    also_as_coded: bool  # the coded strategies' result is told, and decides nothing


class Claims(list[Claim]):
    """A paper's claims. Each is added by decorating the function that measures it."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    def add(
        self,
        id: str,
        source: str,
        topic: str,
        *,
        published: str,
        rule: str,
        backend: str | None = None,
        likely_cause: str | None = None,
        reading: str | None = None,
        also_as_coded: bool = False,
    ) -> Callable[[Measure], Measure]:
        def decorate(measure: Measure) -> Measure:
            stated = self._paper, id, source, topic, published, rule
            deciding = backend or self._paper.backend
            self.append(Claim(*stated, measure, deciding, likely_cause, reading, also_as_coded))
            return measure

        return decorate


def within(measured: float, published: float, tolerance: float) -> bool:
    return abs(measured - published) <= tolerance + 1e-12  # .69 - .67 is not .02 in binary
