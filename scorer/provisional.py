"""Scores before any grade, from a hint or a reference. A person must read every one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..datasets.question import Question
from ..datasets.scale import Scale
from ..support.arrays import FloatArray, IntArray
from .process.covariates import levels_by_reference, place_references
from .process.levels import levels_at
from .process.space import Space, Vectors
from .training_set import training_set, vectors_in_blocks, written_answers

MOST_WHOLE_POINTS = 20  # up to here, points possible stand for a scale of whole points


@dataclass(frozen=True)
class ProvisionalModel:
    scale: Scale
    space: Space
    references: Vectors | None
    hint_range: tuple[float, float] | None  # what stands for the lowest and the highest score

    @classmethod
    def of(cls, question: Question) -> Self | None:
        """None where there are grades, no declared scale, or nothing to go by."""
        scale, hints = _scale(question), list(question.hints_by_key.values())
        if not scale or not (hints or question.references):
            return None
        if {answer.grade for answer in written_answers(question)} != {None}:
            return None
        pool = training_set(question, None).pool
        references = place_references(pool.space, question.references)
        return cls(scale, pool.space, references, _range(hints, scale))

    def levels(self, texts: Sequence[str], hints: FloatArray) -> IntArray:
        """By the hint where there is one, and else by the references. -1 is no score."""
        levels, positions = np.full(len(texts), np.nan), np.array(self.scale.positions)
        if self.references:
            for block, vectors in vectors_in_blocks(self.space, texts, None):
                levels[block] = levels_by_reference(self.references, vectors, self.space, positions)
        if self.hint_range:
            low, high = self.hint_range
            by_hint = levels_at((hints - low) / (high - low) * positions[-1], positions)
            levels = np.where(np.isnan(hints), levels, by_hint)
        return np.asarray(np.nan_to_num(np.ceil(levels - 0.5), nan=-1), dtype=int)


def _scale(question: Question) -> Scale | None:
    if question.declared_scale or (points := question.points_possible) is None:
        return question.declared_scale
    return Scale.of(
        range(int(points)) if points <= MOST_WHOLE_POINTS else np.linspace(0, points, 11).tolist(),
        points,
    )


def _range(hints: list[float], scale: Scale) -> tuple[float, float] | None:
    """Hints are taken to be on the scale if nearly all lie within it, and else are stretched."""
    if not hints:
        return None
    ends = (0, len(scale.values) - 1) if scale.is_labels else (scale.values[0], scale.values[-1])
    low, high = map(float, ends)
    least, most = np.percentile(hints, [5, 95]).tolist()
    margin = (high - low) / 4
    is_on_scale = low - margin <= least and most <= high + margin
    return (low, high) if is_on_scale or least == most else (least, most)
