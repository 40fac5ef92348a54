"""The grading screen: one answer at a time, with those that could take the same grade."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.audit.checks import is_blind
from ...grading.reading.answer_list import students_by_position
from ...grading.reading.queue import Card
from ...support.messages import some_of
from ..context import Position, Workspace, json_route, name_of, render, set_up_workspace
from ..grades import stamp, ticks_json
from .questions import next_step

AHEAD = 3  # cards that the browser holds, so that it need not wait for the next one


class Wanted(msgspec.Struct):
    skip: list[Position] = []  # those that the browser holds already


class Groups(msgspec.Struct):
    groups: list[list[Position]]


def screen(request: Request) -> Response:
    set_up_workspace(request)
    return render(request, "grade.html")


def cards(opened: Workspace, number: int, wanted: Wanted) -> object:
    project, queue = opened.project, opened.queue
    seen, comments = project.revision, project.comments(number)
    hides = is_blind(project, number)
    found = queue.next_cards(number, AHEAD, wanted.skip, is_blind=hides)
    progress = queue.progress(number)
    has_check = progress.decisions.check is not None
    return {
        "cards": [_as_json(card, comments, has_check) | {"seen": seen} for card in found],
        "answers": progress.answers,
        "left": progress.left,
        "flagged": 0 if hides else progress.flagged,
        "wrong": None if has_check else progress.probably_wrong,
        "may_stop": not progress.waiting,
        "unticked": len(progress.offered) - len(progress.order),
        "unjudged": progress.unjudged,
        "rubric": stamp(project.settings(number).key_points),
        "failure": progress.failure,
        "onward": None if found else next_step(opened, number),
    }


def names(opened: Workspace, number: int, asked: Groups) -> object:
    """Apart from the cards, so that no name reaches the browser unless it is asked for."""
    known = students_by_position(opened.project, number)
    return [some_of([known[at].name for at in group if at in known]) for group in asked.groups]


def _as_json(card: Card, comments: dict[int, str], has_check: bool) -> dict[str, object]:
    def answer(positions: list[int], text: str) -> dict[str, object]:
        return {"positions": positions, "text": text, "comment": comments.get(positions[0], "")}

    return answer(card.positions, card.text) | {
        "close": [
            answer(c.positions, c.text) | {"spans": c.differences, "is_same": c.is_same}
            for c in card.close
        ],
        "reason": card.reason,
        "suggestion": None if has_check else name_of(card.suggestion),
        "chances": None if has_check else card.tick_chances,
        "ticks": ticks_json(card.given.ticks),
        "given": name_of(card.given.score),
    }


routes = [
    Route("/q/{number:int}/grade", screen),
    json_route("/q/{number:int}/cards", Wanted, cards),
    json_route("/q/{number:int}/names", Groups, names),
]
