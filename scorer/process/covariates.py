"""What a teacher may have besides grades: another engine's scores, and reference answers.

Each is one number for each answer. The grades decide how much it counts, or that it does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy import linalg

from ...features.groups.hashed_ngrams import all_runs
from ...support.arrays import FloatArray
from .levels import levels_at
from .products import weighted_products
from .space import Space, Vectors

# What a covariate's slope may be, in SDs of the scores: a share of belief, a mean and an SD.
HINT_PRIOR = (
    (0.2, 0.9, 0.08),  # as good as a second rater
    (0.35, 0.55, 0.2),  # of some use
    (0.4, 0.0, 0.02),  # useless
    (0.05, -0.65, 0.25),  # reversed
)
REFERENCE_PRIOR = ((1.0, 0.3, 0.15),)
PRIOR_GRADES = 2  # the noise is judged as if so many more grades had been of the usual kind
FULL_COVERAGE = 0.8  # of a reference, for the top score. Half of it parts right from wrong
WILD_SPANS = 3
LEAST_SD = 0.4  # of the scores, in steps


@dataclass(frozen=True)
class Covariates:
    """Arrays have an entry for the hint, then one for the coverage of the references."""

    references: Vectors | None
    bounds: FloatArray  # the lowest and the highest hint; one beyond them counts as missing
    centres: FloatArray
    weights: FloatArray  # 1 over the SD, and 0 for a covariate that the pool lacks

    @property
    def has_hints(self) -> bool:
        return bool(self.weights[0])

    def added_to(self, vectors: Vectors, space: Space, hints: FloatArray | None) -> Vectors:
        raw = _raw(vectors, space, hints, self.bounds, self.references)
        covariates = np.where(self.weights > 0, (raw - self.centres) * self.weights, 0)
        return replace(vectors, covariates=covariates)


def learn_covariates(
    pool: Vectors, space: Space, hints: FloatArray | None, references: Vectors | None
) -> Covariates | None:
    """None where no covariate tells the pool's answers apart. A missing hint is NaN."""
    bounds, centres, weights = _bounds(hints), np.zeros(2), np.zeros(2)
    for covariate, column in enumerate(_raw(pool, space, hints, bounds, references).T):
        if len(known := column[~np.isnan(column)]) and np.ptp(known):
            centres[covariate], weights[covariate] = known.mean(), 1 / known.std()
    return Covariates(references, bounds, centres, weights) if weights.any() else None


def place_references(space: Space, references: Sequence[str]) -> Vectors | None:
    return space.place(all_runs(references), []) if references else None


def coverage(references: Vectors, vectors: Vectors, space: Space) -> FloatArray:
    """The largest share of any one reference's terms that each answer has, by weight."""
    shared = weighted_products(vectors.terms, references.terms, space.weights)
    return np.asarray((shared / np.maximum(references.norms, 1e-6)).max(axis=1))


def levels_by_reference(
    references: Vectors, vectors: Vectors, space: Space, positions: FloatArray
) -> FloatArray:
    """Each answer's unrounded level, where there is no grade to go by."""
    shares = coverage(references, vectors, space) / FULL_COVERAGE
    return levels_at(shares * positions[-1], positions)


def _raw(
    vectors: Vectors,
    space: Space,
    hints: FloatArray | None,
    bounds: FloatArray,
    references: Vectors | None,
) -> FloatArray:
    raw = np.full((len(vectors), 2), np.nan)
    if hints is not None:
        raw[:, 0] = np.where((bounds[0] <= hints) & (hints <= bounds[1]), hints, np.nan)
    if references is not None:
        raw[:, 1] = coverage(references, vectors, space)
    return raw


def _bounds(hints: FloatArray | None) -> FloatArray:
    """Far outside the usual hints, so that they leave out only a code or a slip."""
    if hints is None or not len(known := hints[~np.isnan(hints)]):
        return np.zeros(2)
    low, high = np.percentile(known, [10, 90])
    reach = WILD_SPANS * (high - low or np.ptp(known))
    return np.array([low - reach, high + reach])


def weigh_covariates(
    covariates: FloatArray, residuals: FloatArray, covariance: FloatArray, usual: float, sd: float
) -> FloatArray:
    """The slopes' posterior mean, beyond what the texts explain through `covariance`.

    `usual` is the part of that covariance that an answer has with itself, and `sd` the scores'.
    """
    sd, factor = max(sd, LEAST_SD), linalg.cholesky(covariance, lower=True)
    design, target = (
        linalg.solve_triangular(factor, x, lower=True) for x in (covariates, residuals)
    )
    left = target - design @ np.linalg.lstsq(design, target)[0]
    freedom = max(len(target) - 1 - int(np.count_nonzero(covariates.any(axis=0))), 0)
    noise = (left @ left + PRIOR_GRADES * sd**2 / usual) / (freedom + PRIOR_GRADES)
    means, evidences = [], []
    for parts in product(HINT_PRIOR, REFERENCE_PRIOR):
        shares, centre, spread = np.array(parts).T * np.array([[1], [sd], [sd]])
        precision = design.T @ design / noise + np.diag(spread**-2)
        pull = design.T @ target / noise + centre / spread**2
        means.append(np.linalg.solve(precision, pull))
        fit = pull @ means[-1] - ((centre / spread) ** 2).sum() - np.linalg.slogdet(precision)[1]
        evidences.append(fit / 2 + np.log(shares / spread).sum())
    return np.asarray(np.average(means, axis=0, weights=np.exp(evidences - np.max(evidences))))
