"""Kappa, and the papers' way of averaging it."""

import numpy as np
from numpy.typing import ArrayLike

from shortscore.support.arrays import FloatArray
from shortscore.support.kappa import qwk

__all__ = ["FISHER_CLIP", "fisher_mean", "fisher_z", "qwk"]

FISHER_CLIP = 0.999


def fisher_z(kappas: ArrayLike) -> FloatArray:
    clipped: FloatArray = np.clip(np.asarray(kappas, dtype=float), -FISHER_CLIP, FISHER_CLIP)
    return np.arctanh(clipped)


def fisher_mean(kappas: ArrayLike) -> float:
    """The mean in Fisher's z, with kappas clipped to ±.999 first."""
    return float(np.tanh(fisher_z(kappas).mean()))
