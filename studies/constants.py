"""The constants of scorer/calibration.json, fitted to simulated jobs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import nnls

from shortscore.scorer import expected_kappa, planning
from shortscore.scorer.expected_kappa import Z_80, Calibration, to_loss
from shortscore.support.arrays import FloatArray
from studies.simulation import Trial

RIDGE = 1.0  # length and variety go together, and there are few prompts to tell them apart


def fit_constants(trials: Sequence[Trial]) -> Calibration:
    return _with_forecasts(
        _with_agreement(Calibration([], [], [], 0, [], 0, 0, []), trials), trials
    )


def pilots_and_outcomes(trials: Sequence[Trial]) -> Iterator[tuple[Trial, Trial]]:
    """Each random pilot with each larger sample that goes on from it."""
    by_draw = defaultdict(list)
    for trial in trials:
        if trial.kind != "chosen":
            by_draw[trial.corpus, trial.prompt, trial.draw].append(trial)
    for group in by_draw.values():
        outcomes = [trial for trial in group if trial.kappa_held_out is not None]
        for pilot in (trial for trial in group if trial.evidence):
            yield from ((pilot, later) for later in outcomes if later.size > pilot.size)


def _with_agreement(constants: Calibration, trials: Sequence[Trial]) -> Calibration:
    known = [(t.evidence, t.kappa_left) for t in trials if t.evidence and t.kappa_left is not None]
    errors = np.array([to_loss(truth) - to_loss(evidence.kappa) for evidence, truth in known])
    bias_terms = np.array([expected_kappa.bias_terms(evidence) for evidence, _ in known])
    bias = np.linalg.lstsq(bias_terms, errors)[0]
    sd_terms = np.array([expected_kappa.sd_terms(evidence) for evidence, _ in known])
    variances = _variance_weights(sd_terms, errors - bias_terms @ bias)
    return replace(constants, agreement_bias=bias.tolist(), agreement_sd=variances)


def _with_forecasts(constants: Calibration, trials: Sequence[Trial]) -> Calibration:
    curves = [(t, t.kappa_held_out) for t in trials if t.kappa_held_out is not None]
    profiles = {(t.corpus, t.prompt): t.profile for t, _ in curves}
    is_of = np.array([[(t.corpus, t.prompt) == key for key in profiles] for t, _ in curves])
    shapes = np.array([planning.learning_terms(t.profile, t.size) for t, _ in curves])
    trust = np.array([1 / t.profile.volatility for t, _ in curves])
    losses = np.array([to_loss(kappa) for _, kappa in curves])
    fitted = np.linalg.lstsq(np.hstack([is_of, shapes]) * trust[:, None], losses * trust)[0]
    levels, learning = fitted[: len(profiles)], fitted[len(profiles) :]

    terms = np.array([profile.terms / profile.volatility for profile in profiles.values()])
    weighted = levels / [profile.volatility for profile in profiles.values()]
    solver = np.linalg.solve(terms.T @ terms + np.diag([0, RIDGE, RIDGE]), terms.T)
    left_out = (weighted - terms @ solver @ weighted) / (1 - np.diag(terms @ solver))

    level_of = dict(zip(profiles, levels, strict=True))
    pilots = [(t, t.evidence) for t in trials if t.kind != "chosen" and t.evidence]
    misses = np.array(
        [
            level_of[t.corpus, t.prompt]
            + planning.learning_terms(t.profile, t.size) @ learning
            - expected_kappa.agreement_loss(evidence, constants)[0]
            for t, evidence in pilots
        ]
    )
    is_lone = np.array([planning.is_lone(evidence) for _, evidence in pilots])
    lone_shift = float(misses[is_lone].mean())
    scaled = (misses - lone_shift * is_lone) * [
        np.sqrt(e.informative) / t.profile.volatility for t, e in pilots
    ]
    constants = replace(
        constants,
        prior_level=(solver @ weighted).tolist(),
        prior_sd=float(np.sqrt((left_out**2).mean())),
        learning=learning.tolist(),
        pilot_sd=float(np.sqrt((scaled**2).mean())),
        lone_shift=lone_shift,
    )

    errors, variance_terms = [], []
    for pilot, later in pilots_and_outcomes(trials):
        loss, parts = planning.forecast_loss(pilot.profile, pilot.evidence, later.size, constants)
        errors.append(to_loss(later.kappa_held_out or 0.0) - loss)
        variance_terms.append(parts)
    weights = _variance_weights(np.array(variance_terms), np.array(errors))
    # Those errors are of prompts that were fitted. A new one's are larger, by Akaike's factor.
    prompts, fitted_terms = terms.shape
    inflation = (prompts + fitted_terms) / (prompts - fitted_terms)
    return replace(constants, forecast_sd=[weight * inflation for weight in weights])


def _variance_weights(terms: FloatArray, errors: FloatArray) -> list[float]:
    """Weights for the terms of a variance, scaled so that an 80% interval holds 80% of errors."""
    relative = 1 / (terms @ (1 / terms.mean(axis=0)))
    weights = nnls(terms * relative[:, None], errors**2 * relative)[0]
    reach = np.quantile(np.abs(errors) / np.sqrt(terms @ weights), 0.8)
    return [float(weight) for weight in weights * (reach / Z_80) ** 2]
