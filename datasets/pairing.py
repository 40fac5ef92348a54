"""Knowing a question again in a saved model, a sheet, a project or an earlier class."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Literal

from ..support.messages import ShortscoreError, note, shortened, some_of
from .question import UNNAMED, Question, one_line, title_of
from .rubric import KeyPoint
from .scale import score_name

# What a question is to one that has its name and another wording.
Reworded = Literal["same", "different"]
UNLIKE = 0.6  # up to this share of matching letters, two texts may match by chance


def pair_questions(
    questions: Sequence[Question], others: Sequence[Question], reworded: Reworded = "different"
) -> dict[str, Question]:
    """For the id of each of `questions` that has one, its match among `others`.

    Wordings come first, since `Question 1` may be any. Questions that share a wording go by their
    names, or else by their order. Then come names, where a side lacks the wording.
    """
    pairs: dict[str, Question] = {}
    theirs = _by_wording(others)
    for wording, group in _by_wording(questions).items():
        alike = theirs.get(wording, [])
        named = _by_name(group, alike)
        is_by_order = len(named) < len(group) == len(alike)
        pairs |= dict(zip((q.id for q in group), alike, strict=True)) if is_by_order else named
    taken = {other.id for other in pairs.values()}
    left = [own for own in questions if own.id not in pairs]
    named = _by_name(left, [other for other in others if other.id not in taken])
    if left and len(questions) == len(others) == 1 and UNNAMED in (left[0].id, others[0].id):
        named = {left[0].id: others[0]}
    for own in left:
        if (other := named.get(own.id)) and (
            reworded == "same" or not (own.wording and other.wording)
        ):
            pairs[own.id] = other
    return {own.id: pairs[own.id] for own in questions if own.id in pairs}


def required_pairs(
    questions: Sequence[Question], others: Sequence[Question], source: str, said: Reworded | None
) -> dict[str, Question]:
    """At least one. Unless the user has `said`, it asks about a name with two wordings."""
    pairs = pair_questions(questions, others, said or "different")
    loosely = {} if said else pair_questions(questions, others, "same")
    if doubtful := [own for own in questions if own.id in loosely and own.id not in pairs]:
        first, *more = doubtful
        also = f" So it is with {some_of([own.name for own in more])}." if more else ""
        raise ShortscoreError(
            f"'{first.name}' asks '{shortened(first.wording, 200)}' here, but "
            f"'{shortened(loosely[first.id].wording, 200)}' in {source}.{also} Give --reworded "
            "same if only the wording has changed, or --reworded different to leave out what "
            f"{source} has for it."
        )
    if not pairs:
        raise ShortscoreError(
            f"{source} is for other questions ({some_of([other.id for other in others])}) than "
            f"these answers ({some_of([own.id for own in questions])}). Give them the same wording "
            "in both, or the same names, or check --prompt-column."
        )
    return pairs


def pair_key_points(
    then: Iterable[KeyPoint] | None, question: Question, source: str, said: Reworded | None
) -> dict[int, int | None]:
    """For each number that a key point has in `source`, its number here, unless it was removed.

    Equal texts come first, then similar ones, then the rest in order. Further numbers go by place.
    """
    points, theirs = list(question.key_points or ()), list(then or ())
    by_text = {one_line(point.text).casefold(): point.number for point in points}
    pairs = {old.number: by_text.get(one_line(old.text).casefold()) for old in theirs}
    gone, changes = [old for old in theirs if not pairs[old.number] and said != "different"], ""
    alike = {(a, b): SequenceMatcher(None, a.text, b.text).ratio() for a in gone for b in points}
    for old, new in sorted(alike, key=lambda pair: -max(alike[pair], UNLIKE)):
        if not pairs[old.number] and new.number not in pairs.values():
            pairs[old.number] = new.number
            changes += f" '{shortened(old.text, 80)}' is now '{shortened(new.text, 80)}'."
    if changes and not said:
        raise ShortscoreError(
            f"The key points of '{question.name}' are not those in {source}.{changes} Give "
            "--reworded same if only the wording has changed, or --reworded different to leave out "
            "those ticks. Or undo the changes, and make one for each run of `score`."
        )
    if changes:
        note(f"{source}, '{question.name}': these key points keep their ticks.{changes}")
    further = [new.number for new in points[len(theirs) :] if new.number not in pairs.values()]
    return pairs | dict(enumerate(further, max(pairs, default=0) + 1))


def wording_key(wording: str) -> tuple[str, ...]:
    """Moodle lists a question's options after it, in the order in which a student saw them."""
    return tuple(sorted(filter(None, map(str.strip, re.split("[:;{}]", one_line(wording))))))


def _by_wording(questions: Sequence[Question]) -> dict[tuple[str, ...], list[Question]]:
    """Many files name a question by its wording."""
    groups = defaultdict(list)
    for question in questions:
        groups[wording_key((question.wording or title_of(question.id)).casefold())].append(question)
    return groups


def _by_name(questions: Sequence[Question], others: Sequence[Question]) -> dict[str, Question]:
    theirs = {_name(other): other for other in others}
    return {own.id: theirs.pop(_name(own)) for own in questions if _name(own) in theirs}


def _name(question: Question) -> str:
    """Canvas heads a question `123: Why?`, and the number stays when its wording is mended."""
    number, colon, _ = question.id.partition(": ")
    return number + colon if colon and number.isdigit() else one_line(question.id).casefold()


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
        key_points=own.key_points or (other.key_points if scale == theirs else None),
    )


def misfit_of(own: Question, other: Question) -> str:
    """Why the other's grades cannot be used, or "". A 3 out of 10 is no 3 out of 3."""
    scale, theirs = own.declared_scale, other.scale()
    top = theirs.values[-1]
    if scale:
        given = {*other.grades, *(score for _, score in other.examples)} - {None}
        fits = scale.find(top) == len(scale.values) - 1 and all(
            scale.find(score) is not None for score in given if score is not None
        )
    elif own.points_possible is not None:
        fits = own.points_possible == top
    elif isinstance(top, str):
        fits = all(theirs.find(grade) is not None for grade in set(own.grades) if grade is not None)
    else:  # a scale that was not declared may just lack its top scores
        limit = top if theirs.has_true_bottom else 2 * top
        fits = not any(isinstance(grade, str) or (grade or 0) > limit for grade in set(own.grades))
    ends = f"from {theirs.name(0)} to {theirs.name(-1)}"
    return "" if fits else f"it was graded on another scale, {ends}"


def other_scale(own: Question, source: str, reason: str, cure: str) -> ShortscoreError:
    top = own.declared_scale.values[-1] if own.declared_scale else own.points_possible
    here = "" if top is None else f", whose top score is {score_name(top)}"
    return ShortscoreError(
        f"The grades in {source} do not fit '{own.name}'{here}: {reason}. To score on the scale "
        f"of {source}, declare it with --scale, or with --questions for each question; "
        f"`gradebook --rescale` converts the totals. Or {cure}."
    )
