"""Learning curves: means over repeats, then over prompts. Correlations take Fisher means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from ...evaluation.kappa import fisher_mean
from ...evaluation.metrics import KAPPA, Metric

Statistic = Literal["mean", "plain_mean", "best", "worst"]


@dataclass(frozen=True)
class Cell:
    """The repeats of one prompt at one size, those that failed left out."""

    mean: float
    plain_mean: float
    best: float
    worst: float
    repeats: int
    prompts: int  # more than 1 only in a pooled corpus
    cost: float
    human_labels: float | None
    log2_smallest_class: float | None
    mean_log2_chars: float | None
    variety_correlation: float | None  # Pearson's r of word types and kappa over the repeats


@dataclass(frozen=True)
class Curve:
    """One backend and strategy on one corpus. It is empty, and false, where nothing ran."""

    cells: Mapping[int, Mapping[str, Cell]] = field(default_factory=dict)  # by size, then prompt
    failures: Mapping[int, int] = field(default_factory=dict)  # failed fits by size
    statistic: Statistic = "mean"
    metric: Metric = KAPPA

    def __bool__(self) -> bool:
        return bool(self.cells)

    @property
    def sizes(self) -> list[int]:
        return sorted(self.cells)

    @property
    def best(self) -> "Curve":
        return replace(self, statistic="best")

    @property
    def worst(self) -> "Curve":
        return replace(self, statistic="worst")

    @property
    def plain(self) -> "Curve":
        return replace(self, statistic="plain_mean")

    def by_prompt(self, size: int) -> dict[str, float]:
        cells = self.cells.get(size, {})
        return {prompt: getattr(cell, self.statistic) for prompt, cell in cells.items()}

    def at(self, size: int) -> float | None:
        return self._mean(self.by_prompt(size).values())

    def of_prompt(self, prompt: str) -> dict[int, float]:
        return {s: self.by_prompt(s)[prompt] for s in self.sizes if prompt in self.cells[s]}

    def at_largest_sizes(self) -> dict[str, float]:
        """Each prompt's last kappa: on all data, its only one."""
        return {p: kappa for size in self.sizes for p, kappa in self.by_prompt(size).items()}

    def overall(self) -> float | None:
        """The corpus's kappa on all data, where each prompt has a size of its own."""
        return self._mean(self.at_largest_sizes().values())

    def each_cell(self) -> list[tuple[int, str, Cell]]:
        return [(s, prompt, cell) for s in self.sizes for prompt, cell in self.cells[s].items()]

    def gain(self, smaller: int, larger: int) -> float | None:
        return paired_gap(self.by_prompt(larger), self.by_prompt(smaller))

    def doubling_gains(self) -> dict[int, float]:
        """What each doubling adds, by the size that it reaches."""
        doublings = [(a, b) for a, b in pairwise(self.sizes) if b == 2 * a]
        return {b: gain for a, b in doublings if (gain := self.gain(a, b)) is not None}

    def gaps_to(self, other: "Curve", rate: int = 1) -> dict[int, float]:
        """This curve minus the other, by size, where the other was run at `rate` times the size."""
        gaps = {s: paired_gap(self.by_prompt(s), other.by_prompt(s * rate)) for s in self.sizes}
        return {size: gap for size, gap in gaps.items() if gap is not None}

    def mean_gap_to(self, other: "Curve", rate: int = 1) -> float | None:
        return mean_or_none(self.gaps_to(other, rate).values())

    def _mean(self, values: Iterable[float]) -> float | None:
        in_z = self.metric.is_correlation and self.statistic != "plain_mean"
        return fisher_mean_or_none(values) if in_z else mean_or_none(values)


def paired_gap(first: Mapping[str, float], second: Mapping[str, float]) -> float | None:
    """The difference of two Fisher means, each over only the prompts that both sides have."""
    shared = [prompt for prompt in first if prompt in second]
    if not shared:
        return None
    return fisher_mean([first[p] for p in shared]) - fisher_mean([second[p] for p in shared])


def fisher_mean_or_none(kappas: Iterable[float]) -> float | None:
    values = list(kappas)
    return fisher_mean(values) if values else None


def mean_or_none(numbers: Iterable[float | None]) -> float | None:
    values = [number for number in numbers if number is not None]
    return sum(values) / len(values) if values else None
