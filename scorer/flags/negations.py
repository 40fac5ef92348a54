"""Denials: "the solution is not A" looks like "the solution is A", and means the opposite."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from ...features.groups.hashed_ngrams import normalise
from ...support.arrays import BoolArray, IntArray, evenly_spaced
from .words import WordCounts, WordUsage, words_of

TELLING_ANSWERS, TELLING_CHARACTERS = 100, 300  # enough to tell a class's language
SHORT_ANSWER = 16  # words
TOGETHER_FROM = 2  # answers
USUAL_FROM = 0.3  # of the answers that have the two words together, those that negate the second


class Language(NamedTuple):
    common: frozenset[str]
    negations: frozenset[str]


@cache
def languages() -> list[Language]:
    stored = tomllib.loads(files(__package__).joinpath("negations.toml").read_text("utf-8"))
    return [
        Language(**{name: frozenset(words.split()) for name, words in own.items()})
        for own in stored.values()
    ]


@cache
def any_negation() -> frozenset[str]:
    """Those of every language, as `normalise` writes words."""
    return frozenset().union(*(language.negations for language in languages()))


def negations_in(texts: Sequence[str]) -> list[str]:
    """Those of the class's languages, or of all where its answers are too short to tell."""
    some = [texts[row][:TELLING_CHARACTERS] for row in evenly_spaced(len(texts), TELLING_ANSWERS)]
    uses = Counter(normalise(" ".join(some)).split())
    found = {own: sum(uses[word] for word in own.common) for own in languages()}
    most = max(found.values())
    spoken = [own for own in found if found[own] >= most / 2 or most < len(some) / 2]
    return sorted({word for own in spoken for word in own.negations})


@dataclass(frozen=True)
class Denials:
    negations: Sequence[str]
    graded: Sequence[str]  # the answers that the scorer learned from

    def found(self, counted: WordCounts, usage: WordUsage, nearest: IntArray) -> BoolArray:
        """The answers with more negations than the credited answer that is `nearest` to each.

        A long answer often has more by chance. So there, one of them must also stand
        between two words that the class writes together, and seldom with a negation.
        """
        words = counted.words
        is_negation = words.are_among(self.negations)
        has_more = words.sums(is_negation) > self._in_graded[nearest]
        inside = np.flatnonzero(is_negation[:-1] & (words.lengths[1:] > 0))
        together = usage.users_of_pairs(words.stems[inside - 1], words.stems[inside + 1])
        is_odd = np.zeros(len(is_negation), bool)
        is_odd[inside] = (together >= TOGETHER_FROM) & (
            counted.pair_users[inside + 1] < USUAL_FROM * together
        )
        return np.asarray(has_more & ((words.sizes <= SHORT_ANSWER + 1) | (words.sums(is_odd) > 0)))

    @cached_property
    def _in_graded(self) -> IntArray:
        words = words_of(self.graded)
        return words.sums(words.are_among(self.negations)).astype(int)
