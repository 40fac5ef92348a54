"""Character and word n-grams by hash: no vocabulary and no tokenizer, in any script."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..support.arrays import IntArray, compiled
from .documents import Documents
from .matrix import Block

# Saved models depend on everything in this file: a change here needs a new model format.
HASH_BITS = 22
COLUMNS = 2**HASH_BITS
SPACE = ord(" ")

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces, so each character
# counts as a word. So does each sign: in "-2" or "x<y" it is the point of the answer.
_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_ALONE = re.compile(f"([{_UNSPACED}#-&(-+/<->@[-^{{-~\u00d7\u00f7\u2190-\u22ff]|-(?![^\\W\\d]))")
_SILENT = re.compile(
    '["`;:!?\u2010-\u2015\u201c-\u201e\u2026\u3001\u3002]|[.,](?!\\d)|-(?=[^\\W\\d])'
)
_APOSTROPHES = re.compile("['\u2018\u2019]")


def normalise(text: str) -> str:
    """Lowercased words between single spaces, without the punctuation of sentences."""
    text = _APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(_ALONE.sub(r" \1 ", _SILENT.sub(" ", text)).split())


def hashed_runs(
    normalised: Sequence[str], shortest: int, longest: int, *, of_words: bool
) -> sparse.csr_array:
    """Which runs of so many characters, or words, each text has."""
    padded = [f" {text} " if text else "" for text in normalised]
    ends = np.cumsum([0, *map(len, padded)])
    characters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), dtype="<u4")
    units: IntArray = characters.astype(np.uint64)
    if of_words:
        units, ends = _hash_words(units, ends)
    columns, ends = _hash_runs(units, ends, shortest, longest)
    values = np.ones(len(columns), dtype=np.int8)
    return sparse.csr_array((values, columns, ends), shape=(len(padded), COLUMNS))


def all_runs(texts: Sequence[str]) -> sparse.csr_array:
    """The preset `hashed`, with a column for every hash: the characters', then the words'."""
    normalised = list(map(normalise, texts))
    parts = [group.runs(normalised) for group in (HashedCharacters(), HashedWords())]
    return sparse.hstack(parts, format="csr")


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


@compiled(inline=True)
def _mix(state: np.uint64, unit: np.uint64) -> np.uint64:
    mixed = (state ^ unit ^ (state >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return mixed + np.uint64(1)


@compiled()
def _hash_words(characters: IntArray, ends: IntArray) -> tuple[IntArray, IntArray]:
    words, word_ends = np.empty(len(characters) // 2 + 1, np.uint64), np.zeros_like(ends)
    count = 0
    for text in range(len(ends) - 1):
        state = np.uint64(1)
        for character in characters[ends[text] + 1 : ends[text + 1]]:
            if character == SPACE:
                words[count], state = state, np.uint64(1)
                count += 1
            else:
                state = _mix(state, character)
        word_ends[text + 1] = count
    return words[:count], word_ends


@compiled()
def _hash_runs(
    units: IntArray, ends: IntArray, shortest: int, longest: int
) -> tuple[IntArray, IntArray]:
    columns = np.empty(len(units) * max(longest - shortest + 1, 0), np.int32)
    column_ends = np.zeros(len(ends), np.int32)
    last_text = np.zeros(COLUMNS, np.int32)
    count = 0
    for text in range(1, len(ends)):
        for start in range(ends[text - 1], ends[text]):
            state = np.uint64(2)
            for length in range(1, min(longest, ends[text] - start) + 1):
                state = _mix(state, units[start + length - 1])
                column = _mix(state, np.uint64(0)) >> np.uint64(64 - HASH_BITS)
                if length >= shortest and last_text[column] != text:
                    last_text[column], columns[count] = text, column
                    count += 1
        column_ends[text] = count
    return columns[:count], column_ends
