"""How long an answer is."""

import math
from dataclasses import dataclass

import numpy as np

from ..documents import Documents
from ..matrix import Block, indicator_block


@dataclass(frozen=True)
class Length:
    """The number of tokens, punctuation included."""

    def extract(self, documents: Documents) -> Block:
        counts = np.array([len(tokens) for tokens in documents.tokens], dtype=float)
        return Block("length", ["tokens"], counts[:, None])


@dataclass(frozen=True)
class LengthBins:
    """One indicator for each value of floor(ln(1 + characters))."""

    def extract(self, documents: Documents) -> Block:
        def bins(text: str) -> list[str]:
            return [str(math.floor(math.log(1 + len(text))))]

        return indicator_block("length-bins", documents.texts, bins, documents.pool_size)
