"""Which of the model's scores go to a person because they are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..evaluation.risk import to_read
from ..support.arrays import BoolArray, FloatArray, IntArray
from .model import QuestionModel
from .process.levels import likeliest

SURE_ENOUGH = 0.9  # never flagged for a share's sake, even if it is among the least sure


@dataclass(frozen=True)
class FlagRule:
    """`max_wrong`, a share of all of a question's scores, replaces `share` where it is given."""

    share: float = 0.2  # of the model's scores, to flag as least sure
    max_wrong: float | None = None
    watch_words: Sequence[str] = ()


class ChosenScores(NamedTuple):
    """A row for each different answer."""

    levels: IntArray
    confidence: FloatArray  # the chance that a grader gives that level
    in_doubt: BoolArray


def decide(
    model: QuestionModel,
    chances: FloatArray,
    copies: IntArray,
    flagged: BoolArray,
    class_size: int,
    rule: FlagRule,
) -> ChosenScores:
    """A person reads the `flagged` answers anyway, so they add no risk."""
    if rule.max_wrong is None:
        levels, confidence = model.scorer.decide(chances)
        limit = min(model.confidence_percentiles[round(100 * rule.share)], SURE_ENOUGH)
        return ChosenScores(levels, confidence, confidence <= (limit if rule.share else -1))
    levels, confidence = likeliest(chances, len(model.learned))
    wrong = np.where(flagged, 0, 1 - confidence)
    return ChosenScores(levels, confidence, to_read(wrong, copies, rule.max_wrong * class_size))
