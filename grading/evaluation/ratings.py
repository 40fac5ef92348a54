"""The rows to evaluate, as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shortscore.support.arrays import FloatArray, IntArray

BLANK = "(blank)"


@dataclass(frozen=True)
class Ratings:
    human: FloatArray
    system: FloatArray
    rounded: FloatArray  # the system's scores on the humans' scale
    second: FloatArray  # NaN where there is no second rating
    labels: Mapping[float, str]  # what the numbers stand for, if the file has labels

    def take(self, rows: IntArray, labels: Mapping[float, str] | None = None) -> "Ratings":
        return Ratings(
            self.human[rows],
            self.system[rows],
            self.rounded[rows],
            self.second[rows],
            self.labels if labels is None else labels,
        )


def rows_by_value(cells: Sequence[str]) -> dict[str, IntArray]:
    """Each value's rows, in the order in which the values first appear."""
    codes: dict[str, int] = {}
    coded = np.array([codes.setdefault(cell.strip() or BLANK, len(codes)) for cell in cells])
    ends = np.cumsum(np.bincount(coded))
    return dict(zip(codes, np.split(np.argsort(coded, kind="stable"), ends[:-1]), strict=True))
