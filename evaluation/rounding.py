"""A system's scores, brought onto the scale that the humans used for one question."""

import numpy as np

from ..support.arrays import FloatArray

STEPS = (1.0, 0.5, 0.25)
TRIM_MARGIN = 0.4998  # RSMTool's: as far out as a score can lie and still round to the end


def step_of(human: FloatArray) -> float | None:
    """Whole, half or quarter points; None for any other scale."""
    return next((step for step in STEPS if _is_in_steps(human, step)), None)


def trim(system: FloatArray, human: FloatArray, low: float, high: float) -> FloatArray:
    """Clip to a stated range. Continuous scores keep a margin, as they do in RSMTool."""
    step = step_of(human)
    margin = 0.0 if step is None or _is_in_steps(system, step) else TRIM_MARGIN * step
    return np.clip(system, low - margin, high + margin)


def round_to_scale(system: FloatArray, human: FloatArray, low: float, high: float) -> FloatArray:
    """The nearest score from `low` to `high`.

    A system that already scores in the humans' steps is left alone: its 4 is a real disagreement
    even if no human happened to give more than 3.
    """
    step = step_of(human)
    if step is None:
        given = np.unique(human)
        return given[np.searchsorted((given[1:] + given[:-1]) / 2, system)]
    if _is_in_steps(system, step):
        return system
    nearest: FloatArray = np.rint(system / step) * step
    return np.clip(nearest, low, high)


def _is_in_steps(scores: FloatArray, step: float) -> bool:
    return bool(np.all(scores % step == 0))
