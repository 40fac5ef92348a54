"""Grades that come with their questions' settings, as a project's do, for another file."""

from dataclasses import replace

from ..datasets.question import Question
from ..datasets.same_question import completed, misfit_of, namesakes
from ..support.errors import ShortscoreError
from ..support.notes import note
from ..support.wording import some_of
from .answer_file import AnswerFile


def with_settings_of(file: AnswerFile, ready: AnswerFile) -> AnswerFile:
    """What the file itself says of a question wins."""
    pairs = _pairs(file, ready)
    questions = [completed(q, pairs[q.id]) if q.id in pairs else q for q in file.questions]
    return replace(file, questions=questions)


def questions_for(file: AnswerFile, ready: AnswerFile) -> list[Question]:
    """Under the file's names and on its scales, with the examples as further graded answers."""
    pairs = _pairs(file, ready)
    if unused := [q.id for q in ready.questions if q.id not in {p.id for p in pairs.values()}]:
        note(
            f"{ready.name}: the grades for {some_of(unused)} are not used, since {file.name} has "
            "no such question."
        )
    return [_for(own, pairs[own.id], ready.name) for own in file.questions if own.id in pairs]


def _pairs(file: AnswerFile, ready: AnswerFile) -> dict[str, Question]:
    if pairs := namesakes(file.questions, ready.questions):
        return pairs
    raise ShortscoreError(
        f"{ready.name} is for other questions ({some_of(list(ready.places))}) than these answers "
        f"({some_of(list(file.places))}). Give them the same wording in both, or the same names."
    )


def _for(own: Question, other: Question, name: str) -> Question:
    if reason := misfit_of(own, other):
        raise ShortscoreError(
            f"The grades in {name} do not fit '{own.name}': {reason}. Give both the same scale."
        )
    grades = [None if at in other.damaged else grade for at, grade in enumerate(other.grades)]
    overruled = {key for key, grade in zip(other.keys, grades, strict=True) if grade is not None}
    examples = [example for example in other.examples if example[0] not in overruled]
    return Question(
        own.id,
        [*other.ids, *("" for _ in examples)],
        [*other.texts, *(text for text, _ in examples)],
        [*grades, *(score for _, score in examples)],
    )
