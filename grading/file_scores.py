"""The scores of a question that came in a file, by a model that is trained on it or was saved."""

from collections import Counter, defaultdict

import numpy as np

from ..datasets.question import Question, answer_key
from ..datasets.results import Origin, Scored
from ..scorer.flag_rule import FlagRule, decide
from ..scorer.flags.watch_words import watched
from ..scorer.model import QuestionModel
from ..scorer.provisional import ProvisionalModel
from .scores import GRADED_DIFFERENTLY, ByText, resolve

IN_DOUBT = "among the least sure"

Model = QuestionModel | ProvisionalModel | None


def score_question(question: Question, model: Model, rule: FlagRule) -> list[Scored]:
    """A saved model brings its scale and its graded answers, where the question has none."""

    def propose(copies: Counter[str]) -> ByText:
        if isinstance(model, QuestionModel):
            return _of_model(question, copies, model, rule)
        return _provisional(question, list(copies), model) if model else {}

    examples = list(question.examples)
    if isinstance(model, QuestionModel):
        known = {answer_key(text) for text, _ in examples}
        pairs = zip(model.texts, model.levels, strict=True)
        examples += [(text, model.scale.values[at]) for text, at in pairs if text not in known]
    scale = question.declared_scale or (model.scale if model else None)
    whole = question.changed(examples=examples, declared_scale=scale)
    return resolve(whole, grades_in(question), propose, watch_words=rule.watch_words)


def grades_in(question: Question) -> dict[int, Scored]:
    """By position. Those that contradict each other are flagged, since a sheet shows no pairs."""
    given = {at: grade for at, grade in enumerate(question.grades) if grade is not None}
    keys, by_text = question.keys, defaultdict(set)
    for at in given.keys() - question.damaged:
        if keys[at]:
            by_text[keys[at]].add(given[at])
    flags = {key: GRADED_DIFFERENTLY for key, own in by_text.items() if len(own) > 1}
    return {
        at: Scored(grade, 1.0, flags.get(keys[at], ""), Origin.FILE, is_own=True)
        for at, grade in given.items()
    }


def _of_model(
    question: Question, copies: Counter[str], model: QuestionModel, rule: FlagRule
) -> ByText:
    texts = list(copies)
    predicted = model.predict(texts, question.hints_of(texts))
    own = zip(watched(texts, rule.watch_words), model.flags(texts, predicted), strict=True)
    flags = [watch_flag or flag for watch_flag, flag in own]
    counts, flagged = np.array(list(copies.values())), np.array(flags, dtype=bool)
    decided = decide(model, predicted.chances, counts, flagged, len(question.texts), rule)
    return {
        text: Scored(model.scale.values[level], confidence, flag or IN_DOUBT * doubt, Origin.MODEL)
        for text, flag, level, confidence, doubt in zip(
            texts, flags, *(part.tolist() for part in decided), strict=True
        )
    }


def _provisional(question: Question, texts: list[str], model: ProvisionalModel) -> ByText:
    levels = model.levels(texts, question.hints_of(texts)).tolist()
    reason = "provisional: no answer is graded yet"
    return {
        text: Scored(model.scale.values[level], None, reason, Origin.MODEL)
        for text, level in zip(texts, levels, strict=True)
        if level >= 0
    }
