"""What is usual in a class, learned so that the gamed answers among its own do not shift it."""

from typing import NamedTuple

import numpy as np

from ...support.arrays import BoolArray, FloatArray
from . import signs
from .usage import Usage, learn_usage
from .words import Words


class Limit(NamedTuple):
    """Of a sign: its 85th percentile and `gaps` times that one's lead over the median.

    A higher percentile would lie among the gamed answers themselves.
    """

    least: float
    gaps: float

    def of(self, values: FloatArray) -> float:
        middle, high = _quantile(values, 0.5), _quantile(values, 0.85)
        return max(self.least, high + self.gaps * (high - middle))


DISORDER, STRAYING = Limit(5.0, 1.6), Limit(7.0, 2.2)
# Answers past both this quantile of a sign and this value are not learned from.
LISTING_ASIDE, STRAYING_ASIDE = (0.9, 3.0), (0.95, 6.0)


class Norms(NamedTuple):
    usage: Usage
    affinities: FloatArray
    new_pairs: float
    most_disorder: float  # that goes unmarked
    most_straying: float
    familiarity: float
    familiarity_sd: float


def learn_norms(words: Words, answers: BoolArray, vouched: BoolArray) -> Norms:
    """`answers` are the students' texts, and `vouched` those that a person wrote or credited."""
    trusted = np.zeros(len(answers), bool)
    trusted[np.unique(words.fingerprints, return_index=True)[1]] = True
    trusted &= words.sizes > 1
    distinct = trusted & answers

    # Similar gamed answers would vouch for each other, so a first look sets the suspects aside.
    usage = learn_usage(words, trusted)
    reading = usage.read(words)
    listing = signs.listing(reading, signs.learn_affinities(reading, trusted))
    straying = signs.straying(reading, signs.new_pair_share(reading, trusted), usage)
    for sign, (share, least) in ((listing, LISTING_ASIDE), (straying, STRAYING_ASIDE)):
        trusted &= vouched | (sign <= max(_quantile(sign[distinct], share), least))

    usage = learn_usage(words, trusted)
    reading = usage.read(words)
    affinities = signs.learn_affinities(reading, trusted)
    new_pairs = signs.new_pair_share(reading, trusted)
    disorder = signs.disorder(reading, affinities, usage)
    most_disorder = DISORDER.of(disorder[distinct])
    straying = signs.straying(reading, new_pairs, usage)[distinct & (disorder <= most_disorder)]
    familiarity = signs.familiarity(reading)[answers] if answers.any() else np.zeros(1)
    return Norms(
        usage=usage,
        affinities=affinities,
        new_pairs=new_pairs,
        most_disorder=most_disorder,
        most_straying=STRAYING.of(straying),
        familiarity=float(familiarity.mean()),
        familiarity_sd=float(familiarity.std()),
    )


def _quantile(values: FloatArray, share: float) -> float:
    return float(np.quantile(values, share)) if len(values) else 0.0
