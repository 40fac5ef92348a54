"""From runs of characters or words to columns, by a hash that is the same on every machine."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..support.arrays import IntArray

Hashes = NDArray[np.uint64]

# Saved models depend on the hashes: a change to them needs a new model format.
HASH_BITS = 22
COLUMNS = 2**HASH_BITS
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
WORD_SEED, RUN_SEED = 1, 2
SPACE = ord(" ")
NO_RUN = COLUMNS  # stands for a run that would pass the end of its text
TEXTS_AT_ONCE = 128  # so that the arrays stay in the processor's cache


def hashed_runs(
    normalised: Sequence[str], shortest: int, longest: int, *, of_words: bool
) -> sparse.csr_array:
    """Which runs of so many characters, or words, each text has, in the order of their starts."""
    lengths = range(max(shortest, 1), longest + 1)
    scratch = np.empty(COLUMNS + 1, np.int32)
    columns: list[IntArray] = [np.zeros(0, np.int32)]
    counts: list[IntArray] = [np.zeros(1, np.int32)]
    for start in range(0, len(normalised), TEXTS_AT_ONCE):
        units, ends = _characters(normalised[start : start + TEXTS_AT_ONCE])
        if of_words:
            units, ends = _words(units, ends)
        runs, ends = _run_columns(units, ends, lengths), ends * len(lengths)
        kept = _first_in_each_text(runs, ends, scratch)
        columns.append(runs[kept].astype(np.int32))
        counts.append(np.diff(np.searchsorted(kept, ends)))
    indices, row_ends = np.concatenate(columns), np.concatenate(counts).cumsum(dtype=np.int32)
    values = np.ones(len(indices), dtype=np.int8)
    return sparse.csr_array((values, indices, row_ends), shape=(len(normalised), COLUMNS))


def _mix(states: Hashes, units: Hashes | np.uint64) -> Hashes:
    mixed = states >> np.uint64(29)
    mixed ^= states
    mixed ^= units
    mixed *= MULTIPLIER
    mixed += np.uint64(1)
    return mixed


def _characters(texts: Sequence[str]) -> tuple[Hashes, IntArray]:
    """The code points of all the texts, each between spaces, and where each text ends."""
    padded = [f" {text} " if text else "" for text in texts]
    characters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), dtype="<u4")
    return characters.astype(np.uint64), np.cumsum([0, *map(len, padded)])


def _words(characters: Hashes, ends: IntArray) -> tuple[Hashes, IntArray]:
    """A hash for each word, and where each text's words end. All words advance together."""
    opens_word = characters == SPACE
    opens_word[ends[ends > 0] - 1] = False
    starts = np.flatnonzero(opens_word) + 1
    words = np.full(len(starts), WORD_SEED, np.uint64)
    unfinished, offset = np.flatnonzero(characters[starts] != SPACE), 0
    while len(unfinished):
        positions = starts[unfinished] + offset
        words[unfinished] = _mix(words[unfinished], characters[positions])
        unfinished, offset = unfinished[characters[positions + 1] != SPACE], offset + 1
    return words, np.searchsorted(starts, ends)


def _run_columns(units: Hashes, ends: IntArray, lengths: range) -> IntArray:
    """For each start in turn, the column of the run of each length."""
    columns = np.full((len(units), len(lengths)), NO_RUN)
    states = np.full(len(units), RUN_SEED, np.uint64)
    for length in range(1, lengths.stop):
        last_units = units[length - 1 :]
        states = _mix(states[: len(last_units)], last_units)
        if length in lengths:
            of_length = columns[:, lengths.index(length)]
            of_length[: len(states)] = _mix(states, np.uint64(0)) >> np.uint64(64 - HASH_BITS)
            too_late = (ends[:, None] - np.arange(1, length)).ravel()
            of_length[too_late[too_late >= 0]] = NO_RUN
    return columns.ravel()


def _first_in_each_text(columns: IntArray, ends: IntArray, scratch: IntArray) -> IntArray:
    """The positions at which a text has a column for the first time."""
    positions = np.arange(len(columns), dtype=np.int32)
    firsts = np.empty_like(positions)
    for start, end in pairwise(ends.tolist()):
        own = columns[start:end]
        # NumPy keeps the last value that is assigned to an index, so the first is written last.
        scratch[own[::-1]] = positions[start:end][::-1]
        firsts[start:end] = scratch[own]
    return np.flatnonzero((firsts == positions) & (columns != NO_RUN))
