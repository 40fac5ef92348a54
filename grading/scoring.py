"""A score for every answer of a question: a human's where there is one, the model's elsewhere."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..datasets.layouts.writing import Scored
from ..datasets.scale import Score
from .model import QuestionModel
from .pools import QuestionPool

SURE_ENOUGH = 0.9  # never marked as unsure, even if it is among the least sure


class Verdict(NamedTuple):
    score: Score | None
    confidence: float | None
    reason: str = ""  # for a review; empty where none is needed


def score_question(pool: QuestionPool, model: QuestionModel | None, review: float) -> Scored:
    """`review` is the share of the model's scores to mark as least sure."""
    grades: dict[str, Counter[Score]] = defaultdict(Counter)
    for text, score in zip(pool.texts, pool.scores, strict=True):
        if score is not None:
            grades[text][score] += 1
    if model:
        graded_here = set(grades)
        for text, level in zip(model.texts, model.levels, strict=True):
            if text not in graded_here:
                grades[text][model.scale.values[level]] += 1

    texts = pool.texts[: pool.in_file]
    verdicts = {text: _of_graders(counts) for text, counts in grades.items()}
    verdicts |= _of_model([t for t in dict.fromkeys(texts) if t not in grades], model, review)
    rows = [
        verdicts[text] if own is None else Verdict(own, 1.0, verdicts[text].reason)
        for text, own in zip(texts, pool.scores, strict=False)
    ]
    return Scored(
        [
            pool.spellings.get(r.score, r.score) if isinstance(r.score, str) else r.score
            for r in rows
        ],
        [row.confidence for row in rows],
        [bool(row.reason) for row in rows],
        [row.reason for row in rows],
    )


def _of_graders(counts: Counter[Score]) -> Verdict:
    ((score, count),) = counts.most_common(1)
    reason = "the same answer was graded differently" if len(counts) > 1 else ""
    return Verdict(score, count / counts.total(), reason)


def _of_model(texts: list[str], model: QuestionModel | None, review: float) -> dict[str, Verdict]:
    if model is None:
        return dict.fromkeys(texts, Verdict(None, None, "there is no model for this question"))
    lowest = model.scale.values[0]
    is_floor = len(model.scale.values) > 1 if isinstance(lowest, str) else lowest <= 0
    verdicts = {"": Verdict(lowest, 1.0) if is_floor else Verdict(lowest, 0.5, "empty answer")}
    unsure_up_to = (
        min(model.confidence_percentiles[round(100 * review)], SURE_ENOUGH) if review else -1
    )
    written = list(filter(None, texts))
    for text, level, confidence, likeness in zip(written, *model.predict(written), strict=True):
        reason = ""
        if len(model.scale.values) == 1:
            reason = "every grade is the same"
        elif likeness < model.unlike_below:
            reason = "unlike any graded answer"
        elif confidence <= unsure_up_to:
            reason = "among the least sure"
        verdicts[text] = Verdict(model.scale.values[level], float(confidence), reason)
    return {text: verdicts[text] for text in texts}
