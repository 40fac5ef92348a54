"""How well a scorer will agree with its grader, judged without a test set.

Chosen answers are not typical ones, so cross-validation among them would mislead. The estimate is
the kappa that the scorer's own chances imply for the answers left to score, corrected by how far
those chances were off for the graded answers.
"""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import FloatArray
from .calibration import Z_80, Calibration, packaged
from .process.scorer import Fit

FEWEST_GRADES = 8
OFFSET = 0.1  # keeps the logarithm of 1 - kappa finite, and errors about even along the scale
CORRECTION_HALF = 50  # with this many grades, half of the correction is believed


@dataclass(frozen=True)
class Agreement:
    """Quadratic weighted kappa with its 80% interval."""

    qwk: float
    low: float
    high: float


@dataclass(frozen=True)
class Evidence:
    kappa: float  # before calibration
    grades: int
    informative: float  # grades, discounted where nearly all answers get one score
    to_score: int
    ungraded: int


def to_loss(kappa: FloatArray | float) -> FloatArray:
    """The scale on which learning curves are nearly parallel."""
    return np.asarray(np.log(1 + OFFSET - np.asarray(kappa)))


def interval(loss: float, sd: float) -> Agreement:
    kappas = 1 + OFFSET - np.exp([loss, loss + Z_80 * sd, loss - Z_80 * sd])
    return Agreement(*np.clip(kappas, -1, 1).round(3).tolist())


def weigh_evidence(fit: Fit) -> Evidence | None:
    """None where there are too few grades, or they are all the same."""
    labels, decision = fit.levels, fit.scorer.decision
    if len(labels) < FEWEST_GRADES or np.ptp(labels) == 0:
        return None
    target, unseen = fit.target_chances, fit.graded_chances
    errors = (decision.positions - decision.positions[decision.levels(unseen), None]) ** 2
    surprise = errors[np.arange(len(labels)), labels].sum() / max((unseen * errors).sum(), 1e-9)
    belief = len(labels) / (len(labels) + CORRECTION_HALF)
    kappa = 1 - (1 - decision.expected_kappa(target)) * (1 + belief * (min(surprise, 3) - 1))
    variety = 1 - (target.mean(axis=0) ** 2).sum()
    informative = len(labels) * min(2 * variety, 1) + 1
    return Evidence(
        max(kappa, -0.5), len(labels), informative, len(target), len(fit.ungraded_chances)
    )


def agreement_loss(evidence: Evidence, calibration: Calibration) -> tuple[float, float]:
    """The calibrated estimate on the scale of `to_loss`, and its SD."""
    loss = to_loss(evidence.kappa) + bias_terms(evidence) @ calibration.agreement_bias
    return float(loss), float(np.sqrt(sd_terms(evidence) @ calibration.agreement_sd))


def bias_terms(evidence: Evidence) -> FloatArray:
    """With few grades, an estimate is drawn toward the middle."""
    return np.asarray([1, to_loss(evidence.kappa)] / np.sqrt(evidence.informative))


def sd_terms(evidence: Evidence) -> FloatArray:
    """Variances: from the luck of the grades, and of the answers to score."""
    share = evidence.informative / evidence.grades
    return np.array([1 / evidence.informative, 1 / (share * evidence.to_score)])


def estimate_agreement(fit: Fit) -> Agreement | None:
    evidence = weigh_evidence(fit)
    return interval(*agreement_loss(evidence, packaged())) if evidence else None
