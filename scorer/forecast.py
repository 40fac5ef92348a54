"""Kappa at other numbers of grades: a prior from the answers, moved by a pilot if there is one.

On the scale of `to_loss`, a question's curve is its own level plus a shared, falling power of size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..features.groups.hashed_ngrams import normalise
from ..support.arrays import FloatArray, evenly_spaced
from .agreement import Agreement, Evidence, agreement_loss, interval
from .calibration import Calibration
from .process.scorer import ENOUGH_UNGRADED

REFERENCE_SIZE = 200
EXPONENT = 0.3
PROFILE_ANSWERS = 100
TYPICAL_WORDS = 20
VOLATILITY = 0.4


@dataclass(frozen=True)
class Profile:
    """What can be seen of a question's answers without a grade."""

    words: float  # on average
    variety: float  # the share of word pairs that no other of 100 answers has

    @property
    def terms(self) -> FloatArray:
        # Beyond the corpora's range of lengths there is nothing to go by.
        return np.array([1, np.log(np.clip(self.words, 2, 80) / TYPICAL_WORDS), self.variety])

    @property
    def volatility(self) -> float:
        """A factor on every SD: with short answers, kappa turns on a few rare ones."""
        return float(np.exp(-VOLATILITY * self.terms[1]))


def profile_of(texts: Sequence[str]) -> Profile:
    rows = evenly_spaced(len(texts), PROFILE_ANSWERS)
    answers = [["", *normalise(texts[row]).split(), ""] for row in rows]
    pairs = [f"{a} {b}" for words in answers for a, b in set(pairwise(words))]
    counts = np.unique(pairs, return_counts=True)[1]
    return Profile(float(np.mean([len(a) - 2 for a in answers])), (counts == 1).sum() / len(pairs))


def learning_terms(profile: Profile, size: int) -> FloatArray:
    """Varied answers are learned more slowly."""
    return np.asarray(profile.terms[[0, 2]] * ((size / REFERENCE_SIZE) ** -EXPONENT - 1))


def is_lone(pilot: Evidence) -> bool:
    """A pilot without ungraded answers around it learns less than the real job will."""
    return pilot.ungraded < ENOUGH_UNGRADED


def forecast_loss(
    profile: Profile, pilot: Evidence | None, size: int, calibration: Calibration
) -> tuple[float, FloatArray]:
    """The expected loss, and the terms of its variance: the level, the reach, the new sample."""
    level, variance = profile.terms @ calibration.prior_level, calibration.prior_sd**2
    reach = np.log(size / (pilot.grades if pilot else REFERENCE_SIZE))
    share = pilot.informative / pilot.grades if pilot else 1
    if pilot:
        seen = agreement_loss(pilot, calibration)[0]
        seen -= float(learning_terms(profile, pilot.grades) @ calibration.learning)
        seen += calibration.lone_shift * is_lone(pilot)
        noise = calibration.pilot_sd**2 / pilot.informative
        level += (seen - level) * variance / (variance + noise)
        variance *= noise / (variance + noise)
    loss = level + learning_terms(profile, size) @ calibration.learning
    return float(loss), np.array(
        [variance, reach**2, (share * size) ** -0.5]
    ) * profile.volatility**2


def forecast(
    profile: Profile, pilot: Evidence | None, size: int, calibration: Calibration
) -> Agreement:
    loss, terms = forecast_loss(profile, pilot, size, calibration)
    weights = calibration.forecast_sd if pilot else [1, *calibration.forecast_sd[1:]]
    return interval(loss, float(np.sqrt(terms @ weights)))
