"""How well a scorer will agree with its grader, judged without a test set.

Chosen answers are not typical ones, so cross-validation among them would mislead. The estimate is
the kappa that the scorer's own chances imply for the answers left to score, corrected by how far
those chances were off for the graded answers.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from ..support.arrays import FloatArray
from .process.pool import ScorerFit

Z_80 = 1.2816  # an 80% interval reaches this many SDs either way


@dataclass(frozen=True)
class Calibration:
    """Constants measured on the corpora's training answers. `tox -e calibrate` writes them.

    Each list weighs the terms that a function here or in planning.py gives.
    """

    agreement_bias: list[float]
    agreement_sd: list[float]
    prior_level: list[float]
    prior_sd: float
    learning: list[float]
    pilot_sd: float
    lone_shift: float
    forecast_sd: list[float]


@cache
def packaged() -> Calibration:
    return Calibration(**json.loads(files(__package__).joinpath("calibration.json").read_bytes()))


FEWEST_GRADES = 8
OFFSET = 0.1  # keeps the logarithm of 1 - kappa finite, and errors about even along the scale
CORRECTION_HALF = 50  # with this many grades, half of the correction is believed


@dataclass(frozen=True)
class ExpectedKappa:
    """Quadratic weighted kappa with its 80% interval."""

    qwk: float
    low: float
    high: float


@dataclass(frozen=True)
class KappaEvidence:
    kappa: float  # before calibration
    grades: int
    graded_answers: int  # with those whose grade only repeats an identical one's
    informative: float  # grades, discounted where nearly all answers get one score
    to_score: int
    ungraded: int


def to_loss(kappa: FloatArray | float) -> FloatArray:
    """The scale on which learning curves are nearly parallel."""
    return np.asarray(np.log(1 + OFFSET - np.asarray(kappa)))


def interval(loss: float, sd: float) -> ExpectedKappa:
    kappas = 1 + OFFSET - np.exp([loss, loss + Z_80 * sd, loss - Z_80 * sd])
    return ExpectedKappa(*np.clip(kappas, -1, 1).round(3).tolist())


def weigh_evidence(fit: ScorerFit) -> KappaEvidence | None:
    """None where there are too few grades, or they are all the same."""
    labels, rounding = fit.levels, fit.scorer.rounding
    if len(labels) < FEWEST_GRADES or np.ptp(labels) == 0:
        return None
    target, unseen = fit.target_chances, fit.graded_chances
    errors = (rounding.positions - rounding.positions[rounding.levels(unseen), None]) ** 2
    surprise = errors[np.arange(len(labels)), labels].sum() / max((unseen * errors).sum(), 1e-9)
    belief = len(labels) / (len(labels) + CORRECTION_HALF)
    kappa = 1 - (1 - rounding.expected_kappa(target)) * (1 + belief * (min(surprise, 3) - 1))
    variety = 1 - (target.mean(axis=0) ** 2).sum()
    informative = len(labels) * min(2 * variety, 1) + 1
    counts = len(labels), fit.graded_answers, informative
    return KappaEvidence(max(kappa, -0.5), *counts, len(target), len(fit.ungraded_chances))


def agreement_loss(evidence: KappaEvidence, calibration: Calibration) -> tuple[float, float]:
    """The calibrated estimate on the scale of `to_loss`, and its SD."""
    loss = to_loss(evidence.kappa) + bias_terms(evidence) @ calibration.agreement_bias
    return float(loss), float(np.sqrt(sd_terms(evidence) @ calibration.agreement_sd))


def bias_terms(evidence: KappaEvidence) -> FloatArray:
    """With few grades, an estimate is drawn toward the middle."""
    return np.asarray([1, to_loss(evidence.kappa)] / np.sqrt(evidence.informative))


def sd_terms(evidence: KappaEvidence) -> FloatArray:
    """Variances: from the luck of the grades, and of the answers to score."""
    share = evidence.informative / evidence.grades
    return np.array([1 / evidence.informative, 1 / (share * evidence.to_score)])


def estimate_agreement(fit: ScorerFit) -> ExpectedKappa | None:
    evidence = weigh_evidence(fit)
    return interval(*agreement_loss(evidence, packaged())) if evidence else None
