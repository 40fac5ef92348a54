"""How a class uses words: which ones, how often, and after which others."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...features.groups.hashed_ngrams import COLUMNS, HASH_BITS
from ...support.arrays import BoolArray, FloatArray, IntArray
from .words import LONG, Words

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
