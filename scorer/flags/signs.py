"""Signs that an answer is no honest attempt, as a number for each answer.

Each word adds a rough log of the odds, and an answer is judged by its worst stretch of words,
so that an honest part cannot make up for the rest.
"""

import numpy as np

from ...support.arrays import BoolArray, FloatArray, IntArray
from .usage import GRAMMAR, LENGTHS, SHORT, SORTS, Reading, Usage
from .words import LONG

AT_ENDS = 1.0  # what is added to an answer is mostly added before or after it
PAIR_PRIOR = 0.5  # how many uses of a pair its sorts are worth
ORDER_RANGE = (-3.0, 2.0)  # for one pair
SHUFFLED = -0.2  # for each word, so that words of which nothing is known end a stretch
KEYWORD, OTHER_WORD, GRAMMAR_WORD = 0.5, -1.0, -1.5  # a list has long words that the class uses
JOINED_SHARE = 0.5  # of the answers with the rarer of two characters, that have them together
NEW_PAIRS = 0.8  # their share in prose on another subject
SUBJECT_FROM = (1.0, 0.15, 0.04)  # the share of answers that makes a word the subject's, by length
RARE_AT_MOST = 0.8
STRAYED, STRAYED_AT_ENDS = -0.4, 2.0  # for each word, and for each end


def learn_affinities(reading: Reading, trusted: BoolArray) -> FloatArray:
    """For each sort of word after each, how much more often it comes there than by chance."""
    pairs = _sort_pairs(reading)[reading.words.spread(trusted)]
    counts = np.bincount(pairs, minlength=SORTS**2).reshape(SORTS, SORTS)
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(pairs), 1)
    return np.asarray((counts + 1) / (by_chance + 1), dtype=np.float32)


def listing(reading: Reading, affinities: FloatArray) -> FloatArray:
    """Of a list of keywords. It goes by sorts alone, so lists cannot vouch for each other."""
    order = np.log(affinities).take(_sort_pairs(reading))
    return reading.words.greatest_stretch(_listed(reading, order), AT_ENDS)


def disorder(reading: Reading, affinities: FloatArray, usage: Usage) -> FloatArray:
    """Of words that are shuffled or listed."""
    affinity = affinities.take(_sort_pairs(reading))
    expected = reading.uses * np.roll(reading.uses, 1) * affinity / max(int(usage.uses.sum()), 1)
    order = np.log(affinity * (reading.pair_users + PAIR_PRIOR) / (expected + PAIR_PRIOR))
    order = order.clip(*ORDER_RANGE)
    listed = reading.words.greatest_stretch(_listed(reading, order), AT_ENDS)
    return np.maximum(listed, reading.words.greatest_stretch(SHUFFLED - order, 0))


def new_pair_share(reading: Reading, trusted: BoolArray) -> float:
    is_new = reading.pair_users[reading.words.spread(trusted)] == 0
    return float((is_new.sum() + 1) / (len(is_new) + 2))


def straying(reading: Reading, new_pairs: float, usage: Usage) -> FloatArray:
    """Of another subject: pairs that no other answer has, without the class's own long words."""
    usual = np.r_[np.full(SHORT, SUBJECT_FROM[0]), SUBJECT_FROM] * (len(usage.answers) + 1)
    lengths = np.where(_joined(reading), LONG, reading.words.lengths)
    rarity = np.log(usual.astype(np.float32).take(lengths) / (reading.users + 0.5))
    # A misspelt word is as rare as a word can be, and must not count for much.
    values = np.minimum(rarity, RARE_AT_MOST) + STRAYED
    odds = np.log([(1 - NEW_PAIRS) / (1 - new_pairs), NEW_PAIRS / new_pairs], dtype=np.float32)
    values += odds.take(reading.pair_users == 0) / 2  # each word is in two pairs
    return reading.words.greatest_stretch(values, STRAYED_AT_ENDS)


def familiarity(reading: Reading) -> FloatArray:
    """How widely the class uses an answer's words, other than those of grammar."""
    counted = reading.sorts < GRAMMAR
    return reading.words.sums(reading.users * counted) / np.maximum(reading.words.sums(counted), 1)


def _sort_pairs(reading: Reading) -> IntArray:
    return np.roll(reading.sorts, 1) * SORTS + reading.sorts


def _listed(reading: Reading, order: FloatArray) -> FloatArray:
    """Characters that make one word count once, because their order tells nothing."""
    of_sorts = np.full(SORTS, OTHER_WORD, np.float32)
    of_sorts[1:LENGTHS], of_sorts[GRAMMAR:] = KEYWORD, GRAMMAR_WORD
    joined = _joined(reading)
    values = np.where(np.roll(joined, -1), KEYWORD, of_sorts.take(reading.sorts))
    return np.asarray((values - order) * ~joined)


def _joined(reading: Reading) -> BoolArray:
    """Characters that make one word with the one before, as far as the class's usage shows."""
    single = reading.words.lengths == 1
    fewer_users = np.minimum(reading.users, np.roll(reading.users, 1))
    together = reading.pair_users > JOINED_SHARE * fewer_users
    return np.asarray(single & np.roll(single, 1) & together)
