"""Several backends' predictions on the same samples, as arrays, and their kappas under weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...evaluation.kappa import fisher_z, kappa_from_means
from ...support.arrays import BoolArray, FloatArray, IntArray
from ..running.records import CorpusRecord, PromptRecord
from ..statistics.fits import STEP, WHOLE_POOL


@dataclass(frozen=True)
class PairedPredictions:
    """A step is a sample size, or WHOLE_POOL, which comes last."""

    backends: list[str]
    prompts: list[PromptRecord]
    steps: list[int]
    pooled: bool
    present: BoolArray  # by prompt, step and repeat
    predictions: list[IntArray]  # for each prompt: by backend, step, repeat and test answer

    def sums(self, answer_weights: Sequence[FloatArray] | None = None) -> FloatArray:
        """All that kappa needs: by sum, draw, prompt, backend, step and repeat.

        A prompt's weights are by draw and test answer. Without any, each answer counts once.
        """
        weights = answer_weights or [np.ones((1, len(p.test_scores))) for p in self.prompts]
        sums = np.zeros((5, len(weights[0]), len(self.prompts), *self.predictions[0].shape[:3]))
        for number, prompt in enumerate(self.prompts):
            human = np.array(prompt.test_scores, float)
            for backend, step in np.ndindex(len(self.backends), len(self.steps)):
                own = self.predictions[number][backend, step].astype(float)
                terms = np.broadcast_arrays(1.0, human, own, human**2 + own**2, human * own)
                weighted = weights[number] @ np.stack(terms).transpose(0, 2, 1)
                sums[:, :, number, backend, step] = weighted * self.present[number, step]
        return sums

    @property
    def samples(self) -> BoolArray:
        """The samples that have a kappa of their own: a pooled corpus counts as one prompt."""
        return self.present.sum(axis=0, keepdims=True) > 0 if self.pooled else self.present

    def kappas(
        self,
        sums: FloatArray,
        prompt_weights: FloatArray | None = None,
        sample_weights: FloatArray | None = None,
    ) -> FloatArray:
        """Fisher means over repeats, then prompts: by draw, backend and step.

        Weights are by draw, then shaped as `prompts` or `samples`. A step that none of a draw's
        prompts ran is NaN.
        """
        prompts = np.ones((1, len(self.prompts))) if prompt_weights is None else prompt_weights
        if self.pooled:
            sums = np.einsum("mdpbsr,dp->mdbsr", sums, prompts, optimize=True)[:, :, np.newaxis]
            prompts = np.ones((1, 1))
        z = fisher_z(kappa_from_sums(sums))
        samples = np.ones(1) if sample_weights is None else sample_weights[:, :, np.newaxis]
        by_prompt = weighted_mean(z, samples, axis=-1)
        return np.tanh(weighted_mean(by_prompt, prompts[..., np.newaxis, np.newaxis], axis=1))

    def identical_share(self, first: int, second: int, steps: Sequence[int]) -> float:
        """Of two backends' predictions, at some steps. All three are given by position."""
        same = [
            (own[first, steps] == own[second, steps])[present[steps]].ravel()
            for own, present in zip(self.predictions, self.present, strict=True)
        ]
        return float(np.concatenate(same).mean())


def pair_predictions(
    fits: pl.DataFrame, corpus: CorpusRecord, backends: list[str]
) -> PairedPredictions:
    """Every backend must have every one of the fits, and they must be of one strategy."""
    fits = fits.with_columns(STEP)
    steps = sorted(fits["step"].unique(), key=lambda step: (step == WHOLE_POOL, step))
    by_prompt = fits.partition_by("prompt", as_dict=True)
    prompts = [prompt for prompt in corpus.prompts if (prompt.id,) in by_prompt]
    repeats = fits.select(pl.col("repeat").max()).item() + 1
    present = np.zeros((len(prompts), len(steps), repeats), bool)
    predictions: list[IntArray] = []
    for number, prompt in enumerate(prompts):
        own, answers = by_prompt[prompt.id,], len(prompt.test_scores)
        backend = [backends.index(name) for name in own["backend"]]
        step, repeat = [steps.index(step) for step in own["step"]], own["repeat"].to_numpy()
        array = np.zeros((len(backends), len(steps), repeats, answers), np.int16)
        array[backend, step, repeat] = own["predictions"].list.to_array(answers).to_numpy()
        present[number, step, repeat] = True
        predictions.append(array)
    return PairedPredictions(backends, prompts, steps, corpus.pooled, present, predictions)


def weighted_mean(values: FloatArray, weights: FloatArray, axis: int) -> FloatArray:
    """Over the values that are not NaN. It is NaN where none of them has weight."""
    weights = weights * ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        mean: FloatArray = (np.nan_to_num(values) * weights).sum(axis) / weights.sum(axis)
    return mean


def kappa_from_sums(sums: FloatArray) -> FloatArray:
    """From the count of answers, then the sums behind `kappa_from_means`. NaN without answers."""
    answers, others = sums[0], sums[1:]
    return np.where(answers > 0, kappa_from_means(*(others / np.maximum(answers, 1))), np.nan)
