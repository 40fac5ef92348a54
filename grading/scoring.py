"""A score for every answer of a question: a person's where there is one, the model's elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from ..datasets.question import Question
from ..datasets.results import MODEL, PERSON, Scored
from ..datasets.scale import Scale, Score
from ..scorer.flag_rule import FlagRule, decide
from ..scorer.flags.watch_words import watched
from ..scorer.model import QuestionModel
from ..scorer.provisional import ProvisionalModel
from ..scorer.training_set import intact_answers

DAMAGED = Scored(None, None, "the spreadsheet damaged this answer")
NO_MODEL = Scored(None, None, "there is no model for this question")
IN_DOUBT = "among the least sure"

Model = QuestionModel | ProvisionalModel | None


def score_question(question: Question, model: Model, review: FlagRule) -> list[Scored]:
    by_text = {text: _of_graders(counts) for text, counts in _grades(question, model).items()}
    copies = Counter(a.text for a in intact_answers(question) if a.text and a.text not in by_text)
    unread = list(
        {key: None for key, g in zip(question.keys, question.grades, strict=True) if g is None}
    )
    alerts = dict(zip(unread, watched(unread, review.watch_words), strict=True))
    if isinstance(model, QuestionModel):
        by_text |= zip(copies, _of_model(question, copies, alerts, model, review), strict=True)
    elif model:
        by_text |= zip(copies, _provisional(question, list(copies), model), strict=True)
    if scale := question.declared_scale or (model.scale if model else None):
        by_text.setdefault("", score_of_empty(scale))
    scores = []
    for position, (text, grade) in enumerate(zip(question.keys, question.grades, strict=True)):
        scored = DAMAGED if position in question.damaged else by_text.get(text, NO_MODEL)
        if grade is not None:
            scored = Scored(grade, 1.0, "" if scored is DAMAGED else scored.review_reason, PERSON)
        elif alerts[text]:
            scored = scored._replace(review_reason=alerts[text])
        scores.append(scored)
    return scores


def _grades(question: Question, model: Model) -> dict[str, Counter[Score]]:
    """By text. A saved model's count only for a text that nobody has graded here."""
    grades: dict[str, Counter[Score]] = defaultdict(Counter)
    for answer in intact_answers(question):
        if answer.grade is not None:
            grades[answer.text][answer.grade] += 1
    if isinstance(model, QuestionModel):
        graded_here = set(grades)
        for text, level in zip(model.texts, model.levels, strict=True):
            if text not in graded_here:
                grades[text][model.scale.values[level]] += 1
    return grades


def _of_graders(counts: Counter[Score]) -> Scored:
    ((score, count),) = counts.most_common(1)
    reason = "the same answer was graded differently" if len(counts) > 1 else ""
    return Scored(score, count / counts.total(), reason, PERSON)


def score_of_empty(scale: Scale) -> Scored:
    """The lowest grade given so far need not be the lowest there is."""
    lowest = scale.values[0]
    if scale.has_true_bottom or (not isinstance(lowest, str) and lowest <= 0):
        return Scored(lowest, 1.0, "", MODEL)
    return Scored(lowest, 0.5, "empty answer", MODEL)


def _of_model(
    question: Question,
    copies: Counter[str],
    alerts: dict[str, str],
    model: QuestionModel,
    review: FlagRule,
) -> Iterator[Scored]:
    predicted = model.predict(list(copies), question.hints_of(copies))
    flags = [
        alerts[text] or flag
        for text, flag in zip(copies, model.flags(list(copies), predicted), strict=True)
    ]
    counts, flagged = np.array(list(copies.values())), np.array(flags, dtype=bool)
    decided = decide(model, predicted.chances, counts, flagged, len(question.texts), review)
    for flag, level, confidence, in_doubt in zip(
        flags, *(part.tolist() for part in decided), strict=True
    ):
        yield Scored(model.scale.values[level], confidence, flag or IN_DOUBT * in_doubt, MODEL)


def _provisional(question: Question, texts: list[str], model: ProvisionalModel) -> Iterator[Scored]:
    for level in model.levels(texts, question.hints_of(texts)).tolist():
        reason = "provisional: no answer is graded yet"
        yield NO_MODEL if level < 0 else Scored(model.scale.values[level], None, reason, MODEL)
