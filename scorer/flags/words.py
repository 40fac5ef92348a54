"""Many texts as words by hash, and how a class uses them. Saved models depend on this file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...features.groups.hashed_ngrams import COLUMNS, HASH_BITS, MULTIPLIER, UNSPACED
from ...support.arrays import BoolArray, FloatArray, IntArray

Value = TypeVar("Value", bound=np.generic)

STEM = 4  # letters that count, so that most endings and many misspellings do not
LONG = 5  # letters, from which all lengths are alike
GAP, LETTER, WORD = 1, 2, 3  # what a character is
_KINDS = np.zeros(0x110000, np.uint8)  # filled in as characters turn up
STANDS_ALONE = re.compile(f"[{UNSPACED}]")
WHOLE_WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")


@dataclass(frozen=True)
class Words:
    """Each text opens with an empty word, so no text is without one, and no pair spans two."""

    stems: IntArray
    lengths: IntArray  # up to LONG
    starts: IntArray  # of the texts
    text: str  # all of them, folded
    offsets: IntArray  # of the words in it

    @cached_property
    def sizes(self) -> IntArray:
        return np.diff(self.starts, append=len(self.stems))

    @cached_property
    def pairs(self) -> IntArray:
        """Each word with the one before it."""
        pairs = _pairs(np.roll(self.stems, 1), self.stems)
        pairs[self.starts] = 0
        return pairs

    @cached_property
    def fingerprints(self) -> IntArray:
        """The same for texts that differ only in case, punctuation or endings."""
        return np.asarray(np.add.reduceat(self.pairs * self.stems, self.starts))

    def are_among(self, wanted: Sequence[str]) -> BoolArray:
        """To the letter, where a stem would take "with" for "without"."""
        exact, found = set(wanted), places(self.stems, np.unique(words_of(wanted).stems)) > 0
        found[self.starts] = False
        matches = (WHOLE_WORD.match(self.text, at) for at in self.offsets[found].tolist())
        found[found] = [match is not None and match[0] in exact for match in matches]
        return found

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
    return Words(_shortened(stems), lengths, np.searchsorted(places, openings), joined, places)


def _kind(character: str) -> int:
    if unicodedata.category(character)[0] not in "LMN":
        return GAP
    return WORD if STANDS_ALONE.match(character) else LETTER


def _pairs(first: IntArray, second: IntArray) -> IntArray:
    return _shortened(first << HASH_BITS | second)


def _shortened(numbers: IntArray) -> IntArray:
    mixed = numbers.astype(np.uint64) * MULTIPLIER
    mixed = (mixed ^ mixed >> np.uint64(29)) * MULTIPLIER
    return np.asarray(mixed >> np.uint64(64 - HASH_BITS)).view(np.int64)


# A word's sort stands in for its part of speech: its length, and whether the class knows it.
# The most frequent short words are mostly grammar in any language, and each is a sort of its own.
SHORT = 3  # letters
GRAMMAR_WORDS = 16
LENGTHS = LONG - SHORT + 1
OPENING = 2 * LENGTHS
GRAMMAR = OPENING + 1
SORTS = GRAMMAR + GRAMMAR_WORDS
KNOWN_FROM = 2  # other answers
TABLE_FROM = 30_000  # look-ups, from which a table of every hash is faster than searching


class WordCounts(NamedTuple):
    """For each word of some texts, what the class's other answers say of it."""

    words: Words
    uses: FloatArray
    users: FloatArray  # answers that have it
    pair_users: FloatArray  # answers that have it after the same word
    sorts: IntArray


@dataclass(frozen=True)
class WordUsage:
    """Hashes, in order, and their counts."""

    answers: IntArray  # fingerprints
    stems: IntArray
    uses: IntArray
    users: IntArray
    grammar: IntArray  # for each stem: its sort if it is a word of grammar, or else 0
    pairs: IntArray
    pair_users: IntArray

    def count(self, words: Words) -> WordCounts:
        """An answer that was learned from is left out, and so are its copies."""
        own = words.spread(np.isin(words.fingerprints, self.answers))
        stems, pairs = places(words.stems, self.stems), places(words.pairs, self.pairs)
        users = _others(self.users, stems, own)
        uses = _others(self.uses, stems, own) * (users > 0)
        sorts = np.maximum(words.lengths - SHORT, 0) + (users < KNOWN_FROM) * np.int8(LENGTHS)
        sorts = np.maximum(sorts, np.r_[0, self.grammar].astype(np.int16).take(stems))
        sorts[words.starts] = OPENING
        return WordCounts(words, uses, users, _others(self.pair_users, pairs, own), sorts)

    def users_of_pairs(self, first: IntArray, second: IntArray) -> IntArray:
        """How many answers have each of the `second` stems right after the `first`."""
        return np.asarray(np.r_[0, self.pair_users][places(_pairs(first, second), self.pairs)])


def learn_usage(words: Words, trusted: BoolArray) -> WordUsage:
    """From the trusted ones of distinct texts."""
    kept = words.spread(trusted)
    texts = words.spread(np.arange(len(trusted)))[kept]
    stems, uses = np.unique(words.stems[kept], return_counts=True)
    short = np.isin(stems, words.stems[(words.lengths > 0) & (words.lengths <= SHORT)])
    frequent = np.argsort(-uses, kind="stable")
    frequent = frequent[short[frequent]][:GRAMMAR_WORDS]
    grammar = np.zeros(len(stems), int)
    grammar[frequent] = GRAMMAR + np.arange(len(frequent))
    users = _users(words.stems[kept], texts)[1]
    answers = np.sort(words.fingerprints[trusted])
    return WordUsage(answers, stems, uses, users, grammar, *_users(words.pairs[kept], texts))


def places(hashes: IntArray, among: IntArray) -> IntArray:
    """Counted from 1, and 0 for a hash that is not among the ordered ones."""
    if len(hashes) < TABLE_FROM:
        after = np.searchsorted(among, hashes, side="right")
        return np.asarray(after * (np.r_[-1, among][after] == hashes))
    table = np.zeros(COLUMNS, np.min_scalar_type(len(among)))
    table[among] = np.arange(1, len(among) + 1)
    return table.take(hashes).astype(np.intp)


def _others(counts: IntArray, places: IntArray, own: BoolArray) -> FloatArray:
    found = np.r_[0, counts].astype(np.float32).take(places)
    return np.asarray(np.maximum(found - own, 0))


def _users(hashes: IntArray, texts: IntArray) -> tuple[IntArray, IntArray]:
    """The distinct hashes, and how many texts have each."""
    both = np.sort(hashes.astype(np.int64) << HASH_BITS | texts)
    return np.unique(both[np.diff(both, prepend=-1) > 0] >> HASH_BITS, return_counts=True)
