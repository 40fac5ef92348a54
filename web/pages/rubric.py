"""Making and changing a question's key points. Nothing is saved before its effects were shown."""

from itertools import count

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...datasets.results import Origin
from ...datasets.rubric import KeyPoint, Rubric
from ...datasets.scale import readable_score, score_name, typed_number
from ...datasets.score_values import ROUNDING
from ...formats.pasted_key_points import Row, pasted_key_points
from ...grading.audit.checks import is_blind
from ...grading.reach import rehearsed
from ...grading.reading.answer_list import students_by_position
from ...grading.store.setting_up import SettingError
from ...grading.store.settings import QuestionSettings
from ...support.messages import counted
from ..context import Workspace, json_route, question_number, render, workspace


class Form(msgspec.Struct):
    rows: list[Row]
    cap: str
    seen: int  # how often the key points had changed when the page was loaded
    agreed: list[str] = []  # the effects that were shown


def show(request: Request) -> Response:
    """New key points start with the points possible as their cap, so that totals keep theirs."""
    settings = workspace(request).project.settings(question_number(request))
    rubric = settings.key_points
    rows = [Row(p.text, score_name(p.points), p.feedback, number=p.number) for p in rubric or ()]
    cap = rubric.cap if rubric else settings.points_possible
    form = Form(rows, score_name(cap) if cap else "", len(settings.rubric_changes))
    return render(request, "rubric.html", saved=msgspec.to_builtins(form))


def read(_: Workspace, __: int, pasted: str) -> object:
    return msgspec.to_builtins(pasted_key_points(pasted))


def save(opened: Workspace, number: int, form: Form) -> object:
    project, revision = opened.project, opened.project.revision
    settings = project.settings(number)
    try:
        rubric = _rubric(settings, form)
    except SettingError as error:
        return JSONResponse({"error": str(error), "at": next(iter(error.problems))}, 400)
    said, changes = _effects(opened, number, rubric)
    if form.seen != len(settings.rubric_changes):
        theirs = (f"{p.text} ({p.points:g}) {p.feedback}" for p in settings.key_points or ())
        said.insert(0, f"This replaces what another window saved: {'; '.join(theirs) or 'none'}")
    with project.together():
        if (said and form.agreed != said + changes) or project.revision != revision:
            return {"said": said, "changes": changes, "agreed": said + changes}
        project.set_key_points(number, rubric)
    return {"next": f"/q/{number}/grade" if project.is_set_up else "/setup"}


def _rubric(settings: QuestionSettings, form: Form) -> Rubric | None:
    """A key point that another window has removed comes back as a new one."""
    known = {own.number for own in settings.key_points or ()}
    fresh, points = count(settings.next_key_point), list[KeyPoint]()
    for at, row in enumerate(form.rows):
        text, worth = " ".join(row.text.split()), typed_number(row.points.replace("−", "-"))
        if not (text or row.feedback or row.number):
            continue
        if not text or text.casefold() in (own.text.casefold() for own in points):
            raise SettingError({(at, "text"): "Each key point needs a text of its own."})
        if worth is None:
            raise SettingError({(at, "points"): f"Give “{text}” its points, such as 1 or -0.5."})
        own_number = row.number if row.number in known else next(fresh)
        points.append(KeyPoint(own_number, text, worth, row.feedback.strip()))
    if (cap := typed_number(form.cap)) is None and form.cap.strip():
        raise SettingError({(0, "cap"): "Write the full score as a number, or leave it empty."})
    earned = sum(max(own.points, 0) for own in points)
    if cap and 0 < earned < cap - ROUNDING * len(points):  # three times 0.33 earn 1
        said = f"These key points earn {earned:g} at most, so nobody could get {cap:g}."
        raise SettingError({(0, "cap"): f"{said} Give them more points, or lower the full score."})
    return Rubric(tuple(points), cap) if points else None


def _effects(opened: Workspace, number: int, rubric: Rubric | None) -> tuple[list[str], list[str]]:
    """Sentences on what a change would do, and a line for each student whose score it changes."""
    project, old = opened.project, opened.project.settings(number)
    question = project.question(number)
    known, kept = (own.numbers if own else frozenset() for own in (old.key_points, rubric))
    said = [f"“{p.text}” will be removed." for p in old.key_points or () if p.number not in kept]
    before, after = rehearsed(opened.queue, number, rubric)
    graded = {at: own for at, own in after.scores.items() if own.is_grade}
    again = {question.keys[at] for at in graded if rubric and rubric.unjudged(graded[at].ticks)}
    if kept - known and (many := len(again - {""})):
        said.append(f"{counted(many, 'graded answer')} will be offered again, to tick what is new.")
    waited = {at for at, own in before.scores.items() if own.is_grade and own.waits}
    if waiting := sum(own.waits and at not in waited for at, own in graded.items()):
        said.append(f"{counted(waiting, 'total')} will wait for you.")
    if before.has_check and not after.has_check:
        said.append("This question's spot check will end, and its bound will no longer hold.")
    if lost := before.examples - after.examples:
        said.append(f"{counted(lost, 'grade')} of the earlier class will no longer be used.")
    stated = old.full_score if project.in_force(number) else old.points_possible
    if rubric and stated and rubric.full_score != stated:
        out_of = f"This question will be out of {rubric.full_score:g}, not {score_name(stated)}"
        said.append(f"{out_of}, also in the totals. Any score that you typed stays as it is.")
    hides, students = is_blind(project, number), students_by_position(project, number)
    lines = [
        f"{students[at].name}: from {readable_score(own.score)} to {readable_score(new.score)}"
        for at, own in before.scores.items()
        if (new := after.scores[at]).score != own.score
        if not (hides and Origin.MODEL in (own.origin, new.origin))
    ]
    if lines:
        said.append(f"The score changes for {counted(len(lines), 'student')}, with nothing reread.")
    taught = [*question.ticks.values(), *question.example_ticks.values()]
    learns_again = kept - known or lost or any(kept.isdisjoint(own.judged) for own in taught)
    if learns_again and Origin.MODEL in {own.origin for own in after.scores.values()}:
        said.append("The model must then learn again, so its scores may change too.")
    said += ["The model's scores are not listed, to keep the spot check blind."] * hides
    return said, lines


routes = [
    Route("/q/{number:int}/rubric", show),
    json_route("/q/{number:int}/rubric", Form, save),
    json_route("/q/{number:int}/rubric/read", str, read),
]
