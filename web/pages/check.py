"""The blind spot check. Nothing sent from here depends on a frozen score or names a student."""

import msgspec
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...grading.audit.checks import current_check
from ...grading.audit.spot_check import (
    blind_turn,
    grade_blind,
    set_check_aside,
    sign_off_check,
    start_check,
    take_back,
)
from ..context import (
    Workspace,
    json_route,
    named_score,
    question_number,
    render,
    scale_names,
    workspace,
)


class Blind(msgspec.Struct):
    turn: str
    score: str


class TakeBack(msgspec.Struct):
    action: int


class Signed(msgspec.Struct):
    shown: tuple[int, int, int]  # the bound's figures


def page(request: Request) -> Response:
    opened, number = workspace(request), question_number(request)
    if not current_check(opened.project, number):
        return RedirectResponse(f"/q/{number}/stop", 303)
    scale = scale_names(opened.project, number)
    return render(request, "check.html", turn=_turn(opened, number), scale=scale)


def start(opened: Workspace, number: int, _: object) -> object:
    start_check(opened.project, opened.queue, number)
    return _turn(opened, number)


def grade(opened: Workspace, number: int, given: Blind) -> object:
    score = named_score(opened.project, number, given.score)
    grade_blind(opened.project, number, given.turn, score)
    return _turn(opened, number)


def undo(opened: Workspace, number: int, step: TakeBack) -> object:
    take_back(opened.project, number, step.action)
    return _turn(opened, number)


def sign_off(opened: Workspace, number: int, signed: Signed) -> object:
    sign_off_check(opened.project, opened.queue, number, signed.shown)
    return {}


def set_aside(opened: Workspace, number: int, _: object) -> object:
    set_check_aside(opened.project, number)
    return {}


def _turn(opened: Workspace, number: int) -> object:
    return blind_turn(opened.project, number)._asdict()


routes = [
    Route("/q/{number:int}/check", page),
    json_route("/q/{number:int}/check/start", object, start),
    json_route("/q/{number:int}/check/grade", Blind, grade),
    json_route("/q/{number:int}/check/undo", TakeBack, undo),
    json_route("/q/{number:int}/check/sign-off", Signed, sign_off),
    json_route("/q/{number:int}/check/set-aside", object, set_aside),
]
