"""The grading screen: one answer at a time, with those that could take the same grade."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.reading.answer_list import student_names
from ...grading.reading.queue import Card
from ...support.messages import some_of
from ..context import (
    Position,
    Workspace,
    json_route,
    name_of,
    question_number,
    render,
    scale_names,
    set_up_workspace,
)
from .questions import next_step

AHEAD = 3  # cards that the browser holds, so that it need not wait for the next one


class Wanted(msgspec.Struct):
    skip: list[Position] = []  # those that the browser holds already


class Groups(msgspec.Struct):
    groups: list[list[Position]]


def screen(request: Request) -> Response:
    project = set_up_workspace(request).project
    return render(request, "grade.html", scale=scale_names(project, question_number(request)))


def cards(opened: Workspace, number: int, wanted: Wanted) -> object:
    project, queue = opened.project, opened.queue
    seen, comments = project.revision, project.comments(number)
    found = queue.next_cards(number, AHEAD, wanted.skip)
    progress = queue.progress(number)
    is_blind = progress.decisions.check is not None
    return {
        "cards": [_as_json(card, comments, is_blind) | {"seen": seen} for card in found],
        "answers": progress.answers,
        "left": progress.left,
        "flagged": progress.flagged,
        "wrong": None if is_blind else progress.probably_wrong,
        "may_stop": not progress.waiting,
        "failure": progress.failure,
        "onward": None if found else next_step(opened, number),
    }


def names(opened: Workspace, number: int, asked: Groups) -> object:
    """Apart from the cards, so that no name reaches the browser unless it is asked for."""
    known = student_names(opened.project, number)
    return [some_of([known[at] for at in group if at in known]) for group in asked.groups]


def _as_json(card: Card, comments: dict[int, str], is_blind: bool) -> dict[str, object]:
    def answer(positions: list[int], text: str) -> dict[str, object]:
        return {"positions": positions, "text": text, "comment": comments.get(positions[0], "")}

    return answer(card.positions, card.text) | {
        "close": [answer(c.positions, c.text) | {"spans": c.differences} for c in card.close],
        "reason": card.reason,
        "suggestion": None if is_blind else name_of(card.suggestion),
    }


routes = [
    Route("/q/{number:int}/grade", screen),
    json_route("/q/{number:int}/cards", Wanted, cards),
    json_route("/q/{number:int}/names", Groups, names),
]
