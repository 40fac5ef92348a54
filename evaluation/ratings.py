"""The rows to evaluate, as numbers."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..support.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Ratings:
    human: FloatArray
    system: FloatArray
    rounded: FloatArray  # the system's scores on the humans' scale
    second: FloatArray  # NaN where there is no second rating
    labels: Mapping[float, str]  # what the numbers stand for, if the file has labels

    def take(self, rows: IntArray, labels: Mapping[float, str]) -> "Ratings":
        return Ratings(
            self.human[rows], self.system[rows], self.rounded[rows], self.second[rows], labels
        )
