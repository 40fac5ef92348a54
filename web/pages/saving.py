"""The routes that save a grade, an undo and a comment. Each answers once it is on disk.

POST /q/N/save     {positions, score, ticks?, rubric?, seen, comment?, was?, replaces?}  ->  a step
POST /q/N/comment  {positions, comment, was?, replaces?}                ->  a step
POST /q/N/undo     a step                                               ->  {action}
POST /q/N/reach    {positions}                                ->  {always, sometimes, sentence}
POST /q/N/offers   {positions}                                ->  comments to use again

The first position is the answer that was read, and `read_grade` explains the next three fields.
`seen` is `project.revision` from before the answer was shown, and `was` is the comment that the
page showed. If another tab has given a grade or comment since, nothing is saved: the reply has
status 409, with `theirs`, and in `retry` the fields that would replace what it shows.
"""

from collections import Counter
from typing import Annotated

import msgspec
from starlette.responses import JSONResponse

from ...datasets.scale import Score
from ...grading.reach import reach_of
from ...grading.reading.answer_list import students_by_position
from ...grading.store.log import Conflict, How
from ...grading.store.project import Project
from ...support.messages import ShortscoreError, counted, shortened
from ..context import Position, Workspace, json_route, name_of
from ..grades import read_grade, ticks_in_words

Positions = Annotated[list[Position], msgspec.Meta(min_length=1)]


class Chosen(msgspec.Struct, forbid_unknown_fields=True):
    positions: Positions


class Comment(Chosen, kw_only=True):
    comment: str | None = None  # None leaves the comments as they are
    was: str | None = None  # None replaces any
    replaces: dict[int, str] = {}  # the other tab's comments, which go with its grade
    seen: int = 0  # the pages send it with every change, but only a grade needs it


class Grade(Comment, kw_only=True):
    score: str | None
    ticks: frozenset[int] | None = None
    rubric: int = 0
    seen: int


class Step(msgspec.Struct, forbid_unknown_fields=True):
    """All that an undo needs."""

    action: int | None = None  # None where no grade was given
    comment: str = ""
    earlier_comments: dict[int, str] = {}  # of the answers whose comment became `comment`


def save(opened: Workspace, number: int, given: Grade) -> object:
    project, first = opened.project, given.positions[0]
    is_new = _grades(project, number, given)[0] is None
    predicted = opened.queue.predicted(number, first) if is_new else None
    with project.together():
        score, ticks = read_grade(project.settings(number), given.score, given.ticks, given.rubric)
        regraded = project.graded_otherwise(number, given.positions, score, given.seen, ticks)
        if refusal := _refusal(project, number, given, regraded):
            return refusal
        how: How = "read" if is_new else "regrade"
        action = project.grade(
            number, given.positions, score, ticks=ticks, how=how, suggested=predicted
        )
        return _write_comment(project, number, given, action)


def comment(opened: Workspace, number: int, given: Comment) -> object:
    project = opened.project
    with project.together():
        return _refusal(project, number, given, []) or _write_comment(project, number, given, None)


def undo(opened: Workspace, number: int, step: Step) -> object:
    project, earlier = opened.project, step.earlier_comments
    with project.together():
        comments = project.comments(number)
        if others := {comments.get(at, "") for at in earlier} - {step.comment}:
            now = f"It now reads “{shortened(max(others), 300)}”." if any(others) else "It is gone."
            raise Conflict(f"The comment was changed since, so all was left as it is. {now}")
        action = None if step.action is None else project.undo(step.action)
        for text in set(earlier.values()):
            project.comment(number, [at for at in earlier if earlier[at] == text], text)
    return {"action": action}


def reach(opened: Workspace, number: int, asked: Chosen) -> object:
    _grades(opened.project, number, asked)
    found = reach_of(opened.project, number, asked.positions)
    students = students_by_position(opened.project, number)
    own, always, sometimes = (
        {students[at].number for at in positions} for positions in (asked.positions, *found)
    )
    sentence = f"A grade here reaches {counted(len(own | always), 'student')}"
    if more := len(always - own):
        sentence += f": {len(own):,} here, and {more:,} elsewhere whose identical answer follows it"
    if more := len(sometimes - always - own):
        sentence += f". If it changes this answer's most common grade, it reaches {more:,} more"
    return found._asdict() | {"sentence": f"{sentence}."}


def offers(opened: Workspace, number: int, asked: Chosen) -> object:
    _grades(opened.project, number, asked)
    return opened.queue.offered_comments(number, asked.positions[0])


def _grades(project: Project, number: int, asked: Chosen) -> list[Score | None]:
    grades = project.question(number).grades
    if max(asked.positions) >= len(grades):
        raise ShortscoreError("This question has no such answer. Reload this page.")
    return [grades[at] for at in asked.positions]


def _refusal(
    project: Project, number: int, given: Comment, regraded: list[int]
) -> JSONResponse | None:
    """The other tab's side, whole, where its grade or comment would be lost."""
    comments, question = project.comments(number), project.question(number)
    grades = dict(zip(given.positions, _grades(project, number, given), strict=True))
    mine = (given.comment or "").strip()
    unseen = {
        at: comments[at]
        for at in given.positions
        if comments.get(at, "") not in ("", given.was, given.replaces.get(at), mine)
    }
    rewritten = [at for at in unseen if given.comment is not None or at in given.replaces]
    if not (disputed := dict.fromkeys(regraded + (rewritten if given.was is not None else []))):
        return None
    sides = Counter(
        (question.texts[at], name_of(grades[at]), question.ticks.get(at), comments.get(at, ""))
        for at in disputed
    )
    theirs = [
        {"text": text, "score": score, "comment": comment, "students": students}
        | ({"ticks": ticks_in_words(ticks, question.key_points)} if ticks else {})
        for (text, score, ticks, comment), students in sides.items()
    ]
    replaces = given.replaces | {at: unseen[at] for at in disputed if at in unseen}
    retry = {"seen": project.revision, "replaces": replaces}
    error = "This was changed in another window in the meantime."
    if flag := next(filter(None, map(project.question(number).disputes.get, disputed)), ""):
        error = f"A colleague's sheet was merged in the meantime: {flag}."
    return JSONResponse({"error": error, "theirs": theirs, "retry": retry}, 409)


def _write_comment(project: Project, number: int, given: Comment, action: int | None) -> object:
    comments, text = project.comments(number), (given.comment or "").strip()
    positions = given.replaces if given.comment is None else given.positions
    earlier = {at: comments.get(at, "") for at in positions if comments.get(at, "") != text}
    if earlier:
        project.comment(number, list(earlier), text)
    return msgspec.to_builtins(Step(action, text, earlier))


routes = [
    json_route("/q/{number:int}/save", Grade, save),
    json_route("/q/{number:int}/comment", Comment, comment),
    json_route("/q/{number:int}/undo", Step, undo),
    json_route("/q/{number:int}/reach", Chosen, reach),
    json_route("/q/{number:int}/offers", Chosen, offers),
]
