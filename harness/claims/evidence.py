"""What a claim's rule may read, with a record of where that falls short of the protocol."""

from collections.abc import Mapping
from typing import TypeVar

from ...support.wording import counted
from ..protocols import Paper
from ..running.records import ALL_DATA, CorpusRecord
from ..statistics.curves import Curve
from ..statistics.results import Results

Needed = TypeVar("Needed")


class NotMeasuredError(Exception):
    """The run lacks the fits that a rule needs."""


def needed(value: Needed | None) -> Needed:
    """The value, unless it is None or an empty mapping."""
    if value is None or (isinstance(value, Mapping) and not value):
        raise NotMeasuredError
    return value


class Evidence:
    """One backend's results on one paper. Make a new one for each rule.

    With `as_coded`, a rule that asks for a strategy gets it as the authors' code has it.
    """

    def __init__(self, results: Results, paper: Paper, backend: str, as_coded: bool) -> None:
        self._stand_ins = paper.as_coded if as_coded else {}
        self.view = results.view(paper.protocol, backend)
        self._paper = paper
        self._read: dict[tuple[str, str], Curve] = {}

    def corpus(self, dataset: str) -> CorpusRecord:
        return needed(next((c for c in self.view.corpora if c.name == dataset), None))

    def curve(self, dataset: str, strategy: str) -> Curve:
        curve = self.view.curve(dataset, self._stand_ins.get(strategy, strategy))
        if not curve:
            raise NotMeasuredError
        self._read[dataset, strategy] = curve
        return curve

    def random(self, dataset: str) -> Curve:
        return self.curve(dataset, self._paper.random_strategy)

    def shortfalls(self) -> list[str]:
        """Why the curves read so far are less than the paper's whole experiment."""
        reasons = []
        repeats = [
            cell.repeats
            for (_, strategy), curve in self._read.items()
            if strategy == self._paper.random_strategy
            for *_, cell in curve.each_cell()
        ]
        if repeats and min(repeats) < self._paper.repeats:
            reasons.append(f"{min(repeats):,} of {self._paper.repeats:,} samples a size")
        if not all(self._is_whole(*key, curve) for key, curve in self._read.items()):
            reasons.append("not every prompt at every size")
        if failed := sum(sum(curve.failures.values()) for curve in self._read.values()):
            reasons.append(counted(failed, "failed fit"))
        return reasons

    def _is_whole(self, dataset: str, strategy: str, curve: Curve) -> bool:
        for prompt in self.corpus(dataset).prompts:
            ran = curve.of_prompt(prompt.id)
            wanted = [] if strategy == ALL_DATA else self._paper.sizes_for(len(prompt.train_ids))
            if not ran or not set(wanted) <= set(ran):
                return False
        return True
