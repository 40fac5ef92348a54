"""A score for every answer of a question: a human's where there is one, the model's elsewhere."""

from collections import Counter, defaultdict

from ..datasets.question import Question
from ..datasets.results import Scored
from ..datasets.scale import Scale, Score
from .model import QuestionModel
from .training_set import intact_answers

SURE_ENOUGH = 0.9  # never marked as unsure, even if it is among the least sure
DAMAGED = Scored(None, None, "the spreadsheet damaged this answer")


def score_question(question: Question, model: QuestionModel | None, review: float) -> list[Scored]:
    """`review` is the share of the model's scores to mark as least sure."""
    by_text = {text: _of_graders(counts) for text, counts in _grades(question, model).items()}
    rest = dict.fromkeys(a.text for a in intact_answers(question) if a.text not in by_text)
    by_text |= _of_model(list(rest), model, review)
    if "" in rest and (scale := question.declared_scale or (model and model.scale)):
        by_text[""] = _of_empty(scale)
    scores = []
    for position, (text, grade) in enumerate(zip(question.keys, question.grades, strict=True)):
        if position in question.damaged:
            scores.append(DAMAGED if grade is None else Scored(grade, 1.0))
        else:
            scored = by_text[text]
            scores.append(scored if grade is None else Scored(grade, 1.0, scored.review_reason))
    return scores


def _grades(question: Question, model: QuestionModel | None) -> dict[str, Counter[Score]]:
    """By text. A saved model's count only for a text that nobody has graded here."""
    grades: dict[str, Counter[Score]] = defaultdict(Counter)
    for answer in intact_answers(question):
        if answer.grade is not None:
            grades[answer.text][answer.grade] += 1
    if model:
        graded_here = set(grades)
        for text, level in zip(model.texts, model.levels, strict=True):
            if text not in graded_here:
                grades[text][model.scale.values[level]] += 1
    return grades


def _of_graders(counts: Counter[Score]) -> Scored:
    ((score, count),) = counts.most_common(1)
    reason = "the same answer was graded differently" if len(counts) > 1 else ""
    return Scored(score, count / counts.total(), reason)


def _of_empty(scale: Scale) -> Scored:
    """The lowest grade given so far need not be the lowest there is."""
    lowest = scale.values[0]
    if scale.has_true_bottom or (not isinstance(lowest, str) and lowest <= 0):
        return Scored(lowest, 1.0)
    return Scored(lowest, 0.5, "empty answer")


def _of_model(texts: list[str], model: QuestionModel | None, review: float) -> dict[str, Scored]:
    if model is None:
        return dict.fromkeys(texts, Scored(None, None, "there is no model for this question"))
    unsure_up_to = (
        min(model.confidence_percentiles[round(100 * review)], SURE_ENOUGH) if review else -1
    )
    is_uniform, written, scores = len(set(model.levels)) == 1, list(filter(None, texts)), {}
    for text, level, confidence, likeness in zip(written, *model.predict(written)[1:], strict=True):
        reason = ""
        if is_uniform:
            reason = "every grade is the same"
        elif likeness < model.unlike_below:
            reason = "unlike any graded answer"
        elif confidence <= unsure_up_to:
            reason = "among the least sure"
        scores[text] = Scored(model.scale.values[level], float(confidence), reason)
    return scores
