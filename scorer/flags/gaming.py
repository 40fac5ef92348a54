"""Measures of how little an answer looks like an honest attempt, and what is usual in a class.

Each word adds a rough log of the odds, and an answer is judged by its worst stretch of words,
so that an honest part cannot make up for the rest.
"""

from typing import NamedTuple

import numpy as np

from ...support.arrays import BoolArray, FloatArray, IntArray
from .words import GRAMMAR, LENGTHS, LONG, SHORT, SORTS, WordCounts, Words, WordUsage, learn_usage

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


def learn_affinities(counted: WordCounts, trusted: BoolArray) -> FloatArray:
    """For each sort of word after each, how much more often it comes there than by chance."""
    pairs = _sort_pairs(counted)[counted.words.spread(trusted)]
    counts = np.bincount(pairs, minlength=SORTS**2).reshape(SORTS, SORTS)
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(pairs), 1)
    return np.asarray((counts + 1) / (by_chance + 1), dtype=np.float32)


def listing(counted: WordCounts, affinities: FloatArray) -> FloatArray:
    """Of a list of keywords. It goes by sorts alone, so lists cannot vouch for each other."""
    order = np.log(affinities).take(_sort_pairs(counted))
    return counted.words.greatest_stretch(_listed(counted, order), AT_ENDS)


def disorder(counted: WordCounts, affinities: FloatArray, usage: WordUsage) -> FloatArray:
    """Of words that are shuffled or listed."""
    affinity = affinities.take(_sort_pairs(counted))
    expected = counted.uses * np.roll(counted.uses, 1) * affinity / max(int(usage.uses.sum()), 1)
    order = np.log(affinity * (counted.pair_users + PAIR_PRIOR) / (expected + PAIR_PRIOR))
    order = order.clip(*ORDER_RANGE)
    listed = counted.words.greatest_stretch(_listed(counted, order), AT_ENDS)
    return np.maximum(listed, counted.words.greatest_stretch(SHUFFLED - order, 0))


def new_pair_share(counted: WordCounts, trusted: BoolArray) -> float:
    is_new = counted.pair_users[counted.words.spread(trusted)] == 0
    return float((is_new.sum() + 1) / (len(is_new) + 2))


def straying(counted: WordCounts, new_pairs: float, usage: WordUsage) -> FloatArray:
    """Of another subject: pairs that no other answer has, without the class's own long words."""
    usual = np.r_[np.full(SHORT, SUBJECT_FROM[0]), SUBJECT_FROM] * (len(usage.answers) + 1)
    lengths = np.where(_joined(counted), LONG, counted.words.lengths)
    rarity = np.log(usual.astype(np.float32).take(lengths) / (counted.users + 0.5))
    # A misspelt word is as rare as a word can be, and must not count for much.
    values = np.minimum(rarity, RARE_AT_MOST) + STRAYED
    odds = np.log([(1 - NEW_PAIRS) / (1 - new_pairs), NEW_PAIRS / new_pairs], dtype=np.float32)
    values += odds.take(counted.pair_users == 0) / 2  # each word is in two pairs
    return counted.words.greatest_stretch(values, STRAYED_AT_ENDS)


def familiarity(counted: WordCounts) -> FloatArray:
    """How widely the class uses an answer's words, other than those of grammar."""
    content = counted.sorts < GRAMMAR
    return counted.words.sums(counted.users * content) / np.maximum(counted.words.sums(content), 1)


def _sort_pairs(counted: WordCounts) -> IntArray:
    return np.roll(counted.sorts, 1) * SORTS + counted.sorts


def _listed(counted: WordCounts, order: FloatArray) -> FloatArray:
    """Characters that make one word count once, because their order tells nothing."""
    of_sorts = np.full(SORTS, OTHER_WORD, np.float32)
    of_sorts[1:LENGTHS], of_sorts[GRAMMAR:] = KEYWORD, GRAMMAR_WORD
    joined = _joined(counted)
    values = np.where(np.roll(joined, -1), KEYWORD, of_sorts.take(counted.sorts))
    return np.asarray((values - order) * ~joined)


def _joined(counted: WordCounts) -> BoolArray:
    """Characters that make one word with the one before, as far as the class's usage shows."""
    single = counted.words.lengths == 1
    fewer_users = np.minimum(counted.users, np.roll(counted.users, 1))
    together = counted.pair_users > JOINED_SHARE * fewer_users
    return np.asarray(single & np.roll(single, 1) & together)


class Limit(NamedTuple):
    """Of a measure: its 85th percentile and `gaps` times that one's lead over the median.

    A higher percentile would lie among the gamed answers themselves.
    """

    least: float
    gaps: float

    def of(self, values: FloatArray) -> float:
        middle, high = _quantile(values, 0.5), _quantile(values, 0.85)
        return max(self.least, high + self.gaps * (high - middle))


DISORDER, STRAYING = Limit(5.0, 1.6), Limit(7.0, 2.2)
# Answers past both this quantile of a measure and this value are not learned from.
LISTING_ASIDE, STRAYING_ASIDE = (0.9, 3.0), (0.95, 6.0)


class UsualWriting(NamedTuple):
    """Learned so that the gamed answers among a class's own do not shift it."""

    usage: WordUsage
    affinities: FloatArray
    new_pairs: float
    most_disorder: float  # that goes unflagged
    most_straying: float
    familiarity: float
    familiarity_sd: float


def learn_usual_writing(words: Words, answers: BoolArray, vouched: BoolArray) -> UsualWriting:
    """`answers` are the students' texts, and `vouched` those that a person wrote or credited."""
    trusted = np.zeros(len(answers), bool)
    trusted[np.unique(words.fingerprints, return_index=True)[1]] = True
    trusted &= words.sizes > 1
    distinct = trusted & answers

    # Similar gamed answers would vouch for each other, so a first look sets the suspects aside.
    usage = learn_usage(words, trusted)
    counted = usage.count(words)
    listed = listing(counted, learn_affinities(counted, trusted))
    strayed = straying(counted, new_pair_share(counted, trusted), usage)
    for measure, (share, least) in ((listed, LISTING_ASIDE), (strayed, STRAYING_ASIDE)):
        trusted &= vouched | (measure <= max(_quantile(measure[distinct], share), least))

    usage = learn_usage(words, trusted)
    counted = usage.count(words)
    affinities = learn_affinities(counted, trusted)
    new_pairs = new_pair_share(counted, trusted)
    disordered = disorder(counted, affinities, usage)
    most_disorder = DISORDER.of(disordered[distinct])
    strayed = straying(counted, new_pairs, usage)[distinct & (disordered <= most_disorder)]
    familiar = familiarity(counted)[answers] if answers.any() else np.zeros(1)
    return UsualWriting(
        usage=usage,
        affinities=affinities,
        new_pairs=new_pairs,
        most_disorder=most_disorder,
        most_straying=STRAYING.of(strayed),
        familiarity=float(familiar.mean()),
        familiarity_sd=float(familiar.std()),
    )


def _quantile(values: FloatArray, share: float) -> float:
    return float(np.quantile(values, share)) if len(values) else 0.0
