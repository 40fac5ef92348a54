"""One scale for prompts whose predictions are measured together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...evaluation.metrics import UNSCORED, score_values
from ...support.arrays import FloatArray, IntArray
from ..running.records import PromptRecord


class SharedScale:
    """Numbers meet by value, unordered labels by name, and ordered words by their rank."""

    def __init__(self, prompts: Sequence[PromptRecord]) -> None:
        self.ordered = all(prompt.ordered for prompt in prompts)
        scales = list(dict.fromkeys(tuple(prompt.score_names) for prompt in prompts))
        self.names = list(dict.fromkeys(name for scale in scales for name in scale))
        self._by_rank = self.ordered and not are_numbers(self.names)
        if self._by_rank:
            self.names = max(prompts, key=lambda prompt: len(prompt.score_names)).score_names
        elif self.ordered and len(scales) > 1:
            self.names.sort(key=float)

    def record(self, prompt: PromptRecord) -> PromptRecord:
        scores = self.levels(prompt, prompt.test_scores).tolist()
        return replace(prompt, score_names=self.names, test_scores=scores, ordered=self.ordered)

    def levels(self, prompt: PromptRecord, levels: ArrayLike) -> IntArray:
        if self._is_own(prompt):
            return np.asarray(levels)
        lookup = np.array([*map(self.names.index, prompt.score_names), UNSCORED])
        return np.asarray(lookup[np.asarray(levels)])

    def unrounded(self, prompt: PromptRecord, levels: ArrayLike) -> FloatArray:
        exact = np.asarray(levels, float)
        if self._is_own(prompt):
            return exact.clip(0, len(prompt.score_names) - 1)
        own, shared = (score_values(tuple(names))[0] for names in (prompt.score_names, self.names))
        worth = np.interp(exact, np.arange(len(own)), own)
        return np.asarray(np.interp(worth, shared, np.arange(len(shared))))

    def _is_own(self, prompt: PromptRecord) -> bool:
        return self._by_rank or prompt.score_names == self.names


def are_numbers(names: Sequence[str]) -> bool:
    try:
        return bool(np.isfinite(np.array(names, dtype=float)).all())
    except ValueError:
        return False
