"""One question in two classes: which is which, and whether the grades of one fit the other."""

from collections.abc import Sequence
from dataclasses import replace

from .question import UNNAMED, Question, answer_key


def namesakes(questions: Sequence[Question], others: Sequence[Question]) -> dict[str, Question]:
    """By wording, since `Question 1` may be any. Names count where one side has no wording."""
    pairs, is_lone = {}, len(questions) == len(others) == 1
    theirs = [(_key(other.wording), _key(other.id), other) for other in others]
    for own in questions:
        wording, id = _key(own.wording), _key(own.id)
        worded = [each for each in theirs if wording and each[0] == wording]
        named = [
            each
            for each in worded or (each for each in theirs if not (wording and each[0]))
            if each[1] == id or (is_lone and UNNAMED in (id, each[1]))
        ]
        if found := worded if len(worded) == 1 else named:
            pairs[own.id] = found[0][2]
    return pairs


def completed(own: Question, other: Question) -> Question:
    """With what it lacks. A scale with the same top and more levels, such as halves, is taken."""
    scale, theirs = own.declared_scale, other.scale()
    top = scale.values[-1] if scale else own.points_possible
    if top in (None, theirs.values[-1]) and {*(scale.values if scale else ())} <= {*theirs.values}:
        scale = theirs
    return replace(
        own,
        declared_scale=scale,
        points_possible=own.points_possible if top is not None else other.points_possible,
        wording=own.wording or other.wording,
        references=own.references or other.references,
        rubric=own.rubric or other.rubric,
    )


def misfit_of(own: Question, other: Question) -> str:
    """Why the other's grades cannot be used, or "". A 3 out of 10 is no 3 out of 3."""
    scale, theirs = own.declared_scale, other.scale()
    given = {*other.grades, *(score for _, score in other.examples)} - {None}
    if scale and scale.values[-1] == theirs.values[-1] and given <= {*scale.values}:
        return ""
    return f"it was graded on another scale, from {theirs.name(0)} to {theirs.name(-1)}"


def _key(text: str) -> str:
    return answer_key(text).casefold()
