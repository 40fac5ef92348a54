"""Every answer's score and its origin. A file and a project both get theirs from `resolve`."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType

import numpy as np

from ..datasets.question import Question, answer_key
from ..datasets.results import UNJUDGED, Origin, Scored
from ..datasets.rubric import Rubric, Ticks
from ..datasets.scale import Scale, Score
from ..scorer.flags.watch_words import watched
from ..scorer.tick_totals import total_confidences
from ..support.arrays import FloatArray

DAMAGED = Scored(None, None, "the spreadsheet damaged this answer")
NO_MODEL = Scored(None, None, "there is no model for this question")
NOT_IN_FILE = Scored(None, None, "the export has no score for it")
UNREAD = (Origin.MODEL, Origin.EARLIER)  # frozen, these lapse when the scale changes
RESCALED = Scored(None, None, "the scale has changed since the freezing")
GRADED_DIFFERENTLY = "the same answer was graded differently"

ByText = Mapping[str, Scored]  # by `answer_key`
# Gives the model's scores for these texts, each of which stands for so many answers.
Propose = Callable[[Counter[str]], ByText]


def resolve(
    question: Question,
    grades: Mapping[int, Scored],
    propose: Propose | None = None,
    *,
    frozen: Sequence[Scored | None] = (),
    checked: ByText = MappingProxyType({}),
    watch_words: Sequence[str] = (),
) -> list[Scored]:
    """Each answer gets the first of these that it has.

    1. Its own grade, which `grades` has by position.
    2. The score that it was `frozen` at, or that the model had given an identical answer by then.
       One that was frozen without a score stays so.
    3. If it is empty, 0 or else the lowest score. Points for one are none for the others.
    4. The grade of an identical answer: in this class, or else among the question's examples.
    5. The model's score as a spot check has `checked` it, so that the check's bound stays true.
    6. The score that the model would `propose` now. It is asked only if an answer gets this far.

    A damaged answer stops after 2. Where a question keeps its file's scores, only 1 and 3 apply.
    Wherever there are ticks, the score is what they are worth under the key points as they are now.
    """
    keys, scale = question.keys, question.declared_scale
    empty = score_of_empty(scale) if scale else NO_MODEL
    if question.keeps_scores:
        by_text = {"": empty} if scale and grades else {}
        return [grades.get(at) or by_text.get(key, NOT_IN_FILE) for at, key in enumerate(keys)]

    if rubric := question.key_points:
        grades = {at: own.under(rubric) for at, own in grades.items()}
        frozen = [own and own.under(rubric) for own in frozen]
        checked = {key: own.under(rubric) for key, own in checked.items()}
    settled = dict.fromkeys(question.damaged, DAMAGED)
    settled |= _still_frozen(question, frozen, checked)
    settled |= grades
    frozen_twins = {keys[at]: own for at, own in settled.items() if own.origin is Origin.MODEL}
    by_text = _of_identical_answers(question, grades) | {"": empty}
    unsettled = Counter(
        key for at, key in enumerate(keys) if at not in settled and key not in frozen_twins
    )
    left = Counter({key: count for key, count in unsettled.items() if key not in by_text})
    proposed = propose(left) if propose and left else {}
    for key in left:
        by_text[key] = checked.get(key) or proposed.get(key, NO_MODEL).under(rubric)
        if key in checked and key in proposed:  # flags are no part of a check
            by_text[key] = checked[key]._replace(review_reason=proposed[key].review_reason)
    for key, flag in zip(unsettled, watched(list(unsettled), watch_words), strict=True):
        if flag:
            by_text[key] = by_text[key]._replace(review_reason=flag)
    by_text |= frozen_twins
    return with_disputes(question, [settled.get(at) or by_text[key] for at, key in enumerate(keys)])


def with_disputes(question: Question, scores: Sequence[Scored]) -> list[Scored]:
    """Where a colleague differs, a score stays as it is, and waits. So does a frozen one."""
    pairs, flags = enumerate(scores), question.disputes
    return [own._replace(review_reason=flags[at]) if at in flags else own for at, own in pairs]


def score_of_empty(scale: Scale) -> Scored:
    """The lowest grade given so far need not be the lowest there is."""
    score = scale.values[scale.empty_level]
    if scale.has_true_bottom or (not isinstance(score, str) and score <= 0):
        return Scored(score, 1.0, "", Origin.EMPTY)
    return Scored(score, 0.5, "empty answer", Origin.EMPTY)


def rescored(rubric: Rubric, scores: Sequence[Scored]) -> list[Scored]:
    """With their totals and the model's confidence under other worths. Nothing is fitted."""
    totals = total_confidences(rubric, _tick_chances(rubric, scores))
    return [
        own._replace(confidence=float(totals[own.score][at]))
        if own.tick_chances and own.confidence is not None and isinstance(own.score, int | float)
        else own
        for at, own in enumerate(own.under(rubric) for own in scores)
    ]


def wrong_ticks(rubric: Rubric, scores: Iterable[Scored]) -> dict[int, float]:
    """By each key point's number, how many of the model's ticks are probably wrong."""
    chances = _tick_chances(rubric, (own for own in scores if own.tick_chances))
    wrong = np.minimum(chances, 1 - chances).sum(axis=0).tolist()
    return {point.number: own for point, own in zip(rubric, wrong, strict=True)}


def _tick_chances(rubric: Rubric, scores: Iterable[Scored]) -> FloatArray:
    """A point that the model has not seen has even odds."""
    known = (dict(own.tick_chances) for own in scores)
    rows = [[own.get(point.number, 0.5) for point in rubric] for own in known]
    return np.reshape(rows, (-1, len(rubric.numbers)))


def _still_frozen(
    question: Question, frozen: Sequence[Scored | None], checked: ByText
) -> dict[int, Scored]:
    """Not a grade taken back, a score off the scale or moved by a check, or a flag that is moot."""
    rubric = question.key_points
    scale = None if rubric else question.declared_scale  # beside key points, any number may stand

    def is_moot(own: Scored) -> bool:
        lacks_one = rubric and own.ticks and rubric.unjudged(own.ticks)
        return own.review_reason == UNJUDGED and not lacks_one

    return {
        at: own
        for at, (own, key) in enumerate(zip(frozen, question.keys, strict=False))
        if own and not own.is_own and own != NOT_IN_FILE
        if at in question.disputes or not (own.is_disputed or is_moot(own))
        if own.score is None or not scale or scale.find(own.score) is not None
        if not (rubric and isinstance(own.score, str))
        if own.is_grade or checked.get(key, own).score == own.score
    }


def _of_identical_answers(question: Question, grades: Mapping[int, Scored]) -> dict[str, Scored]:
    examples = question.ticked_examples()
    earlier = _commonest((answer_key(text), grade, ticks) for text, grade, ticks in examples)
    own = [(question.keys[at], grades[at]) for at in sorted(grades.keys() - question.damaged)]
    by_whom = {(key, grade.score, grade.ticks): grade for key, grade in own}
    found = {key: grade._replace(origin=Origin.EARLIER) for key, grade in earlier.items()}
    for key, grade in _commonest((key, grade.score, grade.ticks) for key, grade in own).items():
        original = by_whom[key, grade.score, grade.ticks]
        found[key] = grade._replace(origin=Origin.COPY, grader=original.grader, time=original.time)
    return {key: grade.under(question.key_points) for key, grade in found.items()}


def _commonest(grades: Iterable[tuple[str, Score | None, Ticks | None]]) -> dict[str, Scored]:
    """For each text. It is flagged where its grades differ."""
    given: dict[str, list[tuple[Score | None, Ticks | None]]] = defaultdict(list)
    for key, grade, ticks in grades:
        given[key].append((grade, ticks))
    found = {}
    for key, own in given.items():
        grade, ticks = statistics.mode(own)
        share = own.count((grade, ticks)) / len(own)
        found[key] = Scored(grade, share, GRADED_DIFFERENTLY if share < 1 else "", ticks=ticks)
    return found
