"""The routes that save a grade, an undo and a comment. Each answers once it is on disk.

POST /q/N/save     {positions, score, seen, comment?}  ->  {action, earlier_comments}
POST /q/N/undo     {action, earlier_comments?}         ->  {action}
POST /q/N/comment  {positions, text, was?}             ->  {text}

The first position is the answer that was read. `score` is one of `scale_names`, or null to clear
the grade. `seen` is `project.revision` from before the answer was shown, or the `action` of the
page's own last change to it: a grade that another tab gave since then is kept, with status 409.
"""

from typing import Annotated

import msgspec

from ....grading.project import Conflict, Project
from ..changes import json_route, named_score
from ..workspace import Workspace

Positions = Annotated[list[Annotated[int, msgspec.Meta(ge=0)]], msgspec.Meta(min_length=1)]


class Grade(msgspec.Struct):
    positions: Positions
    score: str | None
    seen: int
    comment: str | None = None  # None leaves the comments as they are


class Undo(msgspec.Struct):
    action: int
    earlier_comments: dict[int, str] = {}


class Comment(msgspec.Struct):
    positions: Positions
    text: str
    was: str | None = None  # what the page showed, so that no other tab's comment is written over


def save(opened: Workspace, number: int, given: Grade) -> object:
    project, first = opened.project, given.positions[0]
    grades = project.question(number).grades
    is_new = first < len(grades) and grades[first] is None
    predicted = opened.desk.predicted(number, first) if is_new else None
    earlier = {}
    with project.together():
        action = project.grade(
            number,
            given.positions,
            None if given.score is None else named_score(project, number, given.score),
            how="read" if is_new else "regrade",
            suggested=predicted,
            seen=given.seen,
        )
        if given.comment is not None:
            comments = project.comments(number)
            earlier = {position: comments.get(position, "") for position in given.positions}
            project.comment(number, given.positions, given.comment)
    return {"action": action, "earlier_comments": earlier}


def undo(opened: Workspace, number: int, step: Undo) -> object:
    project, earlier = opened.project, step.earlier_comments
    with project.together():
        action = project.undo(step.action)
        for text in set(earlier.values()):
            project.comment(number, [at for at in earlier if earlier[at] == text], text)
    return {"action": action}


def comment(opened: Workspace, number: int, written: Comment) -> object:
    with opened.project.together():
        _refuse_if_changed(opened.project, number, written)
        opened.project.comment(number, written.positions, written.text)
    return {"text": written.text.strip()}


def _refuse_if_changed(project: Project, number: int, written: Comment) -> None:
    now = project.comments(number).get(written.positions[0], "")
    if written.was is not None and now not in ("", written.was, written.text.strip()):
        raise Conflict(f"This was not saved, because another window has the comment “{now}”.")


routes = [
    json_route("/q/{number:int}/save", Grade, save),
    json_route("/q/{number:int}/undo", Undo, undo),
    json_route("/q/{number:int}/comment", Comment, comment),
]
