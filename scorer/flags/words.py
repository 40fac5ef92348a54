"""Many texts as one array of words, by hash. Saved models depend on everything in this file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...features.groups.hashed_ngrams import HASH_BITS, MULTIPLIER, UNSPACED
from ...support.arrays import BoolArray, FloatArray, IntArray

Value = TypeVar("Value", bound=np.generic)

STEM = 4  # letters that count, so that most endings and many misspellings do not
LONG = 5  # letters, from which all lengths are alike
GAP, LETTER, WORD = 1, 2, 3  # what a character is
_KINDS = np.zeros(0x110000, np.uint8)  # filled in as characters turn up
STANDS_ALONE = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Words:
    """Each text opens with an empty word, so no text is without one, and no pair spans two."""

    stems: IntArray
    lengths: IntArray  # up to LONG
    starts: IntArray  # of the texts

    @cached_property
    def sizes(self) -> IntArray:
        return np.diff(self.starts, append=len(self.stems))

    @cached_property
    def pairs(self) -> IntArray:
        """Each word with the one before it."""
        both = np.roll(self.stems, 1) << HASH_BITS | self.stems
        both[self.starts] = 0
        return _shortened(both)

    @cached_property
    def fingerprints(self) -> IntArray:
        """The same for texts that differ only in case, punctuation or endings."""
        return np.asarray(np.add.reduceat(self.pairs * self.stems, self.starts))

    def spread(self, of_texts: NDArray[Value]) -> NDArray[Value]:
        """Each text's value, once for each of its words."""
        return np.repeat(of_texts, self.sizes)

    def sums(self, values: FloatArray | BoolArray) -> FloatArray:
        return np.asarray(np.add.reduceat(values * (self.lengths > 0), self.starts, dtype=float))

    def greatest_stretch(self, values: FloatArray, at_ends: float) -> FloatArray:
        """For each text, the greatest sum of the values of words that stand together.

        `at_ends` is added for each end of the text that a stretch reaches.
        """
        steps = values.astype(float)
        ends = self.starts + self.sizes - 1
        steps[ends] += at_ends
        steps[np.minimum(self.starts + 1, ends)] += at_ends
        steps[self.starts] = -1e6  # so that no stretch reaches back into the text before
        totals = np.cumsum(steps)
        return np.asarray(np.maximum.reduceat(totals - np.minimum.accumulate(totals), self.starts))


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words_of(texts: Sequence[str]) -> Words:
    """Without case or punctuation. A character of a script without spaces counts as a word."""
    texts = [folded(text).replace("'", "").replace("’", "") for text in texts]
    joined = "  ".join(["", *texts, " " * LONG])
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype="<u4")
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in np.unique(codes[kinds == 0]).tolist():
            _KINDS[code] = _kind(chr(code))
        kinds = _KINDS.take(codes)
    letters = kinds == LETTER
    goes_on = np.r_[False, letters[1:] & letters[:-1]]
    opens = (kinds > GAP) & ~goes_on
    openings = np.cumsum([1, *(len(text) + 2 for text in texts)])[:-1]
    opens[openings] = True
    places = np.flatnonzero(opens)
    stems, alive = codes[places].astype(np.uint64), kinds[places] > GAP
    lengths = alive.astype(np.int8)
    for offset in range(1, LONG):
        alive &= goes_on[offset:].take(places)
        lengths += alive
        if offset < STEM:
            stems = stems * MULTIPLIER + codes[offset:].take(places) * alive
    return Words(_shortened(stems), lengths, np.searchsorted(places, openings))


def _kind(character: str) -> int:
    if unicodedata.category(character)[0] not in "LMN":
        return GAP
    return WORD if STANDS_ALONE.match(character) else LETTER


def _shortened(numbers: IntArray) -> IntArray:
    mixed = numbers.astype(np.uint64) * MULTIPLIER
    mixed = (mixed ^ mixed >> np.uint64(29)) * MULTIPLIER
    return np.asarray(mixed >> np.uint64(64 - HASH_BITS)).view(np.int64)
