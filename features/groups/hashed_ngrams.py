"""Character and word n-grams by hash: no vocabulary and no tokenizer, in any script."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ..hashing import COLUMNS, hashed_runs
from ..matrix import Block, FeatureMatrix

if TYPE_CHECKING:  # it brings the parser, which scoring does not need
    from ..documents import Documents

# Saved models depend on everything in this file: a change here needs a new model format.

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces, so each character
# counts as a word. So does each sign: in "-2" or "x<y" it is the point of the answer.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_SIGNS = "#-&(-+/<->@[-^{-~\u00d7\u00f7\u2190-\u22ff"
_PUNCTUATION = '"`;:!?\u2010-\u2015\u201c-\u201e\u2026\u3001\u3002'
# A hyphen is silent before a letter, and a point or comma unless before a digit. Each pattern
# opens with one set of characters, which Python scans for much faster than for alternatives.
_ALONE = re.compile(f"([{UNSPACED}{_SIGNS}-])(?!(?<=-)[^\\W\\d])")
_SILENT = re.compile(f"[{_PUNCTUATION}.,-](?!(?<=[.,])\\d|(?<=-)(?![^\\W\\d]))")
_APOSTROPHES = re.compile("['\u2018\u2019]")


def normalise(text: str) -> str:
    """Lowercased words between single spaces, without the punctuation of sentences."""
    text = _APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(_ALONE.sub(r" \1 ", _SILENT.sub(" ", text)).split())


def all_runs(texts: Sequence[str]) -> sparse.csr_array:
    """The preset `hashed`, with a column for every hash: the characters', then the words'."""
    normalised = list(map(normalise, texts))
    parts = [group.runs(normalised) for group in (HashedCharacters(), HashedWords())]
    return sparse.hstack(parts, format="csr")


def is_hashed(matrix: FeatureMatrix) -> bool:
    names = [block.name for block in matrix.blocks if not block.is_dense]
    return names == ["hashed-characters", "hashed-words"]


def as_all_runs(matrix: FeatureMatrix) -> sparse.csr_array:
    """A hashed matrix's indicators in the columns of `all_runs`, to compare with other texts."""
    blocks = [block for block in matrix.blocks if not block.is_dense]
    hashes = [int(name, 16) + n * COLUMNS for n, own in enumerate(blocks) for name in own.columns]
    runs = matrix.indicators
    columns = np.array(hashes, runs.indices.dtype)[runs.indices]
    return sparse.csr_array((runs.data, columns, runs.indptr), (matrix.row_count, 2 * COLUMNS))


@dataclass(frozen=True)
class HashedCharacters:
    """Runs of 3 to 6 characters of the lowercased words, all kept, by hash."""

    shortest: int = 3
    longest: int = 6

    def runs(self, normalised: Sequence[str]) -> sparse.csr_array:
        return hashed_runs(normalised, self.shortest, self.longest, of_words=False)

    def extract(self, documents: Documents) -> Block:
        return _block("hashed-characters", self.runs(list(map(normalise, documents.texts))))


@dataclass(frozen=True)
class HashedWords:
    """Runs of 1 to 3 lowercased words, all kept, by hash."""

    shortest: int = 1
    longest: int = 3

    def runs(self, normalised: Sequence[str]) -> sparse.csr_array:
        return hashed_runs(normalised, self.shortest, self.longest, of_words=True)

    def extract(self, documents: Documents) -> Block:
        return _block("hashed-words", self.runs(list(map(normalise, documents.texts))))


def _block(name: str, runs: sparse.csr_array) -> Block:
    """Only the hashes that occur become columns."""
    used = np.bincount(runs.indices, minlength=COLUMNS) > 0
    columns = (np.cumsum(used, dtype=np.int32) - 1)[runs.indices]
    values = sparse.csr_array((runs.data, columns, runs.indptr), (runs.shape[0], used.sum()))
    values.sort_indices()
    return Block(name, [f"{bucket:06x}" for bucket in np.flatnonzero(used).tolist()], values)
