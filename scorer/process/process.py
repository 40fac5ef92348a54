"""Gaussian process regression of scores on a space's kernels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from ...support.arrays import FloatArray, IntArray, evenly_spaced
from ...support.progress import tracked
from . import kernels
from .covariates import weigh_covariates
from .kernels import KeyTerms, find_key_terms
from .space import Space, Vectors

TUNING_ANSWERS = 600  # more than these would hardly move the weights
KEY_TERMS_FROM = 200
KEY_TERMS_HALF = 500
FOLDS = 5
LEAST_LEFT = 0.1
MIN_SD = 0.03  # of a score step
BLOCK_ROWS = 2048
PROGRESS_FROM = 4000  # grades; fewer are learned within seconds
NO_KEY_TERMS = KeyTerms(np.zeros(0, int), np.zeros(0, np.float32))


@dataclass(frozen=True)
class ProcessOptions:
    """Each can be switched off, to measure what it adds."""

    topics: bool = True
    prior: bool = True
    tuning: bool = True
    key_terms: bool = True


@dataclass(frozen=True)
class Hyperparameters:
    """What is chosen before the linear algebra. Every field is an array, for saved models."""

    weights: FloatArray
    noise: FloatArray
    key_weight: FloatArray
    slopes: FloatArray
    offset: FloatArray
    covariate_slopes: FloatArray

    def prior_mean(self, vectors: Vectors) -> FloatArray:
        by_covariates = np.nan_to_num(vectors.covariates) @ self.covariate_slopes
        return np.asarray(self.offset + vectors.trends @ self.slopes + by_covariates)


class Process:
    def __init__(
        self,
        space: Space,
        settings: Hyperparameters,
        key_terms: KeyTerms,
        graded: Vectors,
        labels: FloatArray,
        base: FloatArray | None = None,
    ) -> None:
        """`base` is the space's kernel among the graded answers, where it is at hand."""
        self.space, self.settings, self.key_terms = space, settings, key_terms
        self.graded, self.labels = graded, labels
        covariance = self.covariance(graded, base).astype(float)
        covariance[np.diag_indices(len(labels))] += settings.noise
        factor = linalg.cholesky(covariance, lower=True, overwrite_a=True, check_finite=False)
        self._whitener = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        whitened = self._whitener @ (labels - self.settings.prior_mean(graded))
        self._duals = self._whitener.T @ whitened
        self._scale = whitened @ whitened / max(len(labels) - 1, 1)

    def covariance(self, vectors: Vectors, base: FloatArray | None = None) -> FloatArray:
        """With the graded answers."""
        if base is None:
            base = self.space.kernel(vectors, self.graded, self.settings.weights)
        total: FloatArray = base + np.float32(kernels.MEAN_VARIANCE)
        if self.settings.key_weight:
            kernel = self.key_terms.kernel(vectors, *self._among_graded)
            kernel *= np.float32(self.settings.key_weight)
            total += kernel
        return total

    def predict(self, vectors: Vectors, base: FloatArray | None = None) -> FloatArray:
        """Two rows: each answer's mean score, and its SD with the grader's noise."""
        parts = [np.empty((2, 0))]
        whitener = self._short_whitener
        for start in range(0, len(vectors), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            part = vectors[block] if len(vectors) > BLOCK_ROWS else vectors
            across = self.covariance(part, None if base is None else base[block])
            means = self.means(part, across)
            whitened = linalg.blas.strmm(1, whitener, across.T, lower=True, overwrite_b=True)
            own = self.space.own_kernel(part, self.settings.weights) + self.settings.key_weight
            left = own + kernels.MEAN_VARIANCE - (whitened**2).sum(axis=0, dtype=float)
            sds = self._sds(np.maximum(left, 0) + self.settings.noise)
            for_missing = np.isnan(part.covariates) @ np.abs(self.settings.covariate_slopes)
            parts.append(np.array([means, np.hypot(sds, for_missing)]))
        return np.hstack(parts)

    def means(self, vectors: Vectors, across: FloatArray) -> FloatArray:
        """`across` is the points' covariance with the graded answers."""
        return np.asarray(self.settings.prior_mean(vectors) + across @ self._duals)

    def grade_weights(self, across: FloatArray) -> FloatArray:
        """How far each point's mean moves with each grade, while the settings stay as they are."""
        return np.asarray(across @ self._whitener.T @ self._whitener)

    def leave_one_out(self) -> FloatArray:
        precisions = np.einsum("ij,ij->j", self._whitener, self._whitener)
        return np.array([self.labels - self._duals / precisions, self._sds(1 / precisions)])

    @cached_property
    def _among_graded(self) -> tuple[sparse.csc_array, FloatArray]:
        return self.key_terms.among(self.graded)

    @cached_property
    def _short_whitener(self) -> FloatArray:
        return np.asarray(self._whitener, np.float32, order="F")

    def _sds(self, variances: FloatArray) -> FloatArray:
        return np.asarray(np.sqrt(variances * self._scale + MIN_SD**2))


def fit_process(
    space: Space, graded: Vectors, labels: FloatArray, options: ProcessOptions
) -> tuple[Process, FloatArray]:
    """The process, and predictions for the graded answers that did not see their own grades."""
    settings = _choose_settings(space, graded, labels, options)
    base = space.kernel(graded, graded, settings.weights)
    if not settings.key_weight:
        process = Process(space, settings, NO_KEY_TERMS, graded, labels, base)
        return process, process.leave_one_out()

    def on(rows: IntArray) -> Process:
        key_terms = find_key_terms(graded[rows], labels[rows])
        return Process(space, settings, key_terms, graded[rows], labels[rows], base[rows][:, rows])

    # Key terms are chosen by the grades, so leaving one out afterwards would flatter them.
    folds = np.random.default_rng(0).permutation(len(labels)) % FOLDS
    unseen, steps = np.empty((2, len(labels))), range(FOLDS)
    title = f"Learning from {len(labels):,} grades"
    for fold in tracked(title, steps) if len(labels) >= PROGRESS_FROM else steps:
        kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        unseen[:, held] = on(kept).predict(graded[held], base[held][:, kept])
    return on(np.arange(len(labels))), unseen


def _choose_settings(
    space: Space, graded: Vectors, labels: FloatArray, options: ProcessOptions
) -> Hyperparameters:
    weights, noise = kernels.prior_weights(len(graded.dense)), kernels.PRIOR_NOISE
    weights[2] *= options.topics
    weights[4:6] *= options.prior
    rows, covariates = evenly_spaced(len(labels), TUNING_ANSWERS), np.nan_to_num(graded.covariates)
    trend_slopes = np.array(kernels.PRIOR_SLOPES) * options.prior
    covariate_slopes: FloatArray = np.zeros(2)
    if covariates.any():
        covariance = space.kernel(graded[rows], graded[rows], weights) + noise * np.eye(len(rows))
        residuals = labels - graded.trends @ trend_slopes * labels.std()
        covariate_slopes = weigh_covariates(
            covariates[rows],
            residuals[rows],
            covariance + kernels.MEAN_VARIANCE,
            covariance.diagonal().mean(),
            labels.std(),
        )
    unexplained = labels - covariates @ covariate_slopes
    if covariates.any() and labels.std() > 0:
        # What a covariate explains is not left for the texts to explain, but the noise stays.
        left = float(np.clip(unexplained.var() / labels.var(), LEAST_LEFT, 1))
        weights, trend_slopes = weights * left**2, trend_slopes * left
    slopes = trend_slopes * unexplained.std()
    residuals = unexplained - graded.trends @ slopes
    if options.tuning and labels.std() > 0:
        centred = residuals[rows] - residuals.mean()
        weights, noise = kernels.most_probable(space.kernels(graded[rows]), weights, centred)
    settings = Hyperparameters(
        weights, np.array(noise), np.array(0.0), slopes, residuals.mean(), covariate_slopes
    )
    if options.key_terms and len(labels) >= KEY_TERMS_FROM:
        # Key terms earn their weight as grades grow. They fit noise too, so more is allowed for.
        share = len(labels) / (len(labels) + KEY_TERMS_HALF)
        key_weight = share * (weights[:2].sum() + weights[6:].sum())
        return replace(
            settings, key_weight=np.array(key_weight), noise=np.array(noise * (1 + share))
        )
    return settings
