"""The routes that save a grade, an undo and a comment. Each answers once it is on disk.

POST /q/N/save     {positions, score, seen, comment?, was?}  ->  {action, earlier_comments}
POST /q/N/undo     {action, earlier_comments?}               ->  {action}
POST /q/N/comment  {positions, text, was?}                   ->  {text}
POST /q/N/look-up  {positions}                               ->  {scores, seen, offered}

The first position is the answer that was read. `score` is one of `scale_names`, or null to clear
the grade. `seen` is `project.revision` from before the answer was shown, or the `action` of the
page's own last change to it: a grade that another tab gave since then is kept, with status 409.
`was` is the comment that the page showed, and keeps any other comment in the same way.
"""

from typing import Annotated

import msgspec

from ...grading.store.log import Conflict
from ...grading.store.project import Project
from ...support.messages import ShortscoreError
from ..context import Position, Workspace, json_route, name_of, named_score

Positions = Annotated[list[Position], msgspec.Meta(min_length=1)]


class Chosen(msgspec.Struct):
    positions: Positions


class Grade(Chosen):
    score: str | None
    seen: int
    comment: str | None = None  # None leaves the comments as they are
    was: str | None = None


class Undo(msgspec.Struct):
    action: int
    earlier_comments: dict[int, str] = {}


class Comment(Chosen):
    text: str
    was: str | None = None


def save(opened: Workspace, number: int, given: Grade) -> object:
    project, first = opened.project, given.positions[0]
    grades = project.question(number).grades
    is_new = first < len(grades) and grades[first] is None
    predicted = opened.queue.predicted(number, first) if is_new else None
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
            written = Comment(given.positions, given.comment, given.was)
            earlier = _write_comment(project, number, written)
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
        _write_comment(opened.project, number, written)
    return {"text": written.text.strip()}


def look_up(opened: Workspace, number: int, asked: Chosen) -> object:
    project, seen = opened.project, opened.project.revision
    grades = project.question(number).grades
    if max(asked.positions) >= len(grades):
        raise ShortscoreError("This question has no such answer. Reload this page.")
    scores = dict.fromkeys(name_of(grades[at]) for at in asked.positions if grades[at] is not None)
    offered = opened.queue.offered_comments(number, asked.positions[0])
    return {"scores": list(scores), "seen": seen, "offered": offered}


def _write_comment(project: Project, number: int, written: Comment) -> dict[int, str]:
    """Returns the comments that it replaced."""
    comments = project.comments(number)
    earlier = {position: comments.get(position, "") for position in written.positions}
    unseen = set(earlier.values()) - {"", written.was, written.text.strip()}
    if written.was is not None and unseen:
        raise Conflict(f"Your comment would replace another one: “{min(unseen)}”")
    project.comment(number, written.positions, written.text)
    return earlier


routes = [
    json_route("/q/{number:int}/save", Grade, save),
    json_route("/q/{number:int}/undo", Undo, undo),
    json_route("/q/{number:int}/comment", Comment, comment),
    json_route("/q/{number:int}/look-up", Chosen, look_up),
]
