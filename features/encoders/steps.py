"""From the vectors of a text's tokens to the text's: pooling, and the steps after it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import erf, expit

from ...support.arrays import FloatArray

# Each takes texts × tokens × dimensions, and the tokens' places in the text, counted from 1.
POOLING: dict[str, Callable[[FloatArray, FloatArray], FloatArray]] = {
    "cls": lambda states, _: states[:, 0],
    "max": lambda states, _: states.max(axis=1),
    "mean": lambda states, _: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states, places: states.sum(axis=1) / len(places) ** 0.5,
    "weightedmean": lambda states, places: places @ states / places.sum(),
    "lasttoken": lambda states, _: states[:, -1],
}
ACTIVATIONS: dict[str, Callable[[FloatArray], FloatArray]] = {
    "Identity": lambda values: values,
    "Tanh": np.tanh,
    "ReLU": lambda values: np.maximum(values, 0),
    "GELU": lambda values: values * (1 + erf(values / 2**0.5)) / 2,
    "Sigmoid": expit,
}


@dataclass(frozen=True)
class Dense:
    file: Path
    activation: str
    has_residual: bool

    @cached_property
    def _weights(self) -> dict[str, FloatArray]:
        from safetensors.numpy import load_file

        return load_file(self.file)

    def __call__(self, vectors: FloatArray) -> FloatArray:
        linear = vectors @ self._weights["linear.weight"].T + self._weights.get("linear.bias", 0)
        result = ACTIVATIONS[self.activation](linear)
        if not self.has_residual:
            return result
        projection = self._weights.get("residual.weight")
        return result + (vectors if projection is None else vectors @ projection.T)


@dataclass(frozen=True)
class Normalize:
    def __call__(self, vectors: FloatArray) -> FloatArray:
        lengths: FloatArray = np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors / np.maximum(lengths, 1e-12)


@dataclass(frozen=True)
class Truncate:
    dimensions: int

    def __call__(self, vectors: FloatArray) -> FloatArray:
        return vectors[:, : self.dimensions]


Step = Dense | Normalize | Truncate
