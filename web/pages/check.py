"""The blind spot check. Nothing sent from here depends on a frozen score or names a student."""

import msgspec
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...grading import spot_check
from ..changes import json_route, named_score, scale_names
from ..context import question_number, render, workspace
from ..workspace import Workspace


class Blind(msgspec.Struct):
    turn: str
    score: str


class Undo(msgspec.Struct):
    action: int


def page(request: Request) -> Response:
    opened, number = workspace(request), question_number(request)
    if not spot_check.current_check(opened.project, number):
        return RedirectResponse(f"/q/{number}/stop", 303)
    scale = scale_names(opened.project, number)
    return render(request, "check.html", turn=_turn(opened, number), scale=scale)


def start(opened: Workspace, number: int, _: object) -> object:
    spot_check.start(opened.project, opened.desk, number)
    return _turn(opened, number)


def grade(opened: Workspace, number: int, given: Blind) -> object:
    score = named_score(opened.project, number, given.score)
    spot_check.grade_blind(opened.project, number, given.turn, score)
    return _turn(opened, number)


def undo(opened: Workspace, number: int, step: Undo) -> object:
    spot_check.take_back(opened.project, number, step.action)
    return _turn(opened, number)


def sign_off(opened: Workspace, number: int, _: object) -> object:
    spot_check.sign_off(opened.project, opened.desk, number)
    return {}


def set_aside(opened: Workspace, number: int, _: object) -> object:
    spot_check.set_aside(opened.project, number)
    return {}


def _turn(opened: Workspace, number: int) -> object:
    return spot_check.turn(opened.project, number)._asdict()


routes = [
    Route("/q/{number:int}/check", page),
    json_route("/q/{number:int}/check/start", object, start),
    json_route("/q/{number:int}/check/grade", Blind, grade),
    json_route("/q/{number:int}/check/undo", Undo, undo),
    json_route("/q/{number:int}/check/sign-off", object, sign_off),
    json_route("/q/{number:int}/check/set-aside", object, set_aside),
]
