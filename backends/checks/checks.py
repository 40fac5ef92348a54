"""Which answers a person must read, however sure their scores are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...features.groups.hashed_ngrams import normalise
from ...features.hashing import hashed_runs
from ...support.arrays import FloatArray, IntArray

UNLIKE = "unlike any graded answer"


@dataclass(frozen=True)
class Checks:
    words: IntArray  # hashes of the words that several answers have
    unlike_below: float

    def reasons(self, texts: Sequence[str], chances: FloatArray, likeness: FloatArray) -> list[str]:
        """For each answer, why a person must read it, or else ""."""
        return [UNLIKE * unlike for unlike in (likeness < self.unlike_below).tolist()]

    def is_foreign(self, texts: Sequence[str]) -> bool:
        """Whether the answers as a whole are unlike those that were learned from."""
        words = _words(texts[:500])
        return len(words) > 100 and bool(np.isin(words, self.words).mean() < 0.3)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"words": self.words, "unlike_below": np.array(self.unlike_below)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Checks":
        if set(arrays) != {"words", "unlike_below"}:
            raise ValueError("its checks do not fit the rest")
        return cls(arrays["words"], float(arrays["unlike_below"]))


def learn_checks(
    texts: Sequence[str],
    levels: IntArray,
    question: str,
    references: Sequence[str],
    unlike_below: float,
) -> Checks:
    """From a class's written answers. A level is -1 where the answer is not graded."""
    words, counts = np.unique(_words(texts), return_counts=True)
    return Checks(words[counts > 1], unlike_below)


def _words(texts: Sequence[str]) -> IntArray:
    return np.asarray(hashed_runs(list(map(normalise, texts)), 1, 1, of_words=True).indices)
