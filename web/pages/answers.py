"""Every answer to a question: searched, filtered, and open to a new grade or comment."""

from functools import partial
from urllib.parse import urlencode

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...datasets.feedback import lacks_a_word
from ...datasets.results import Origin
from ...datasets.rubric import Rubric
from ...grading.audit.checks import current_check, is_blind
from ...grading.project_scores import question_scores
from ...grading.reading import answer_list
from ...grading.store.project import Project
from ...grading.students import Student
from ..context import (
    Position,
    Workspace,
    json_route,
    name_of,
    paged,
    question_number,
    render,
    set_up_workspace,
)
from ..grades import ticks_in_words, ticks_json

SOURCES = {
    Origin.FILE: "From your file",
    Origin.COPY: "Same as a graded one",
    Origin.EARLIER: "Same as a graded one",
    Origin.MODEL: "Model's score",
    Origin.EMPTY: "Empty answer",
    Origin.NONE: "No score yet",
}


class Shown(msgspec.Struct):
    rows: list[list[Position]]
    wait: bool = False  # for the model to learn from the latest grade


def answers(request: Request) -> Response:
    opened, number = set_up_workspace(request), question_number(request)
    project, asked = opened.project, dict(request.query_params)
    seen, waits = project.revision, bool(asked.pop("wait", ""))
    is_fresh = opened.queue.progress(number, waits).is_fresh
    hides, frozen = is_blind(project, number), project.frozen_scores
    names = answer_list.students_by_position(project, number) if asked.get("names") else {}
    rows = _chosen(_rows(opened, number, wait=False), asked, names)
    if asked.get("show") == "outside":
        rows = _outside_the_check(project, number, rows)
    if asked.get("show") == "wordless":
        question = project.question(number)
        rows = [r for r in rows if lacks_a_word(question, r.positions[0], r.scored, r.comment)]
    page = paged(request, rows)
    return render(
        request,
        "answers.html",
        asked=asked,
        address=lambda **changes: "?" + urlencode(asked | changes),
        rows=page.items,
        found=sum(len(row.positions) for row in rows),
        different=len(rows),
        page=page,
        names=names,
        names_of=lambda row: [names[at].name for at in row.positions],
        look_of=partial(_look, rubric=project.settings(number).key_points),
        seen=seen,
        is_blind=hides,
        is_behind=not (is_fresh or hides or frozen) and bool(project.in_force(number)),
    )


def rows_now(opened: Workspace, number: int, shown: Shown) -> object:
    """How each row on the page looks now: null where its students no longer have all in common."""
    seen, rubric = opened.project.revision, opened.project.settings(number).key_points
    rows = _rows(opened, number, wait=shown.wait)
    places = {at: place for place, row in enumerate(rows) for at in row.positions}

    def look(positions: list[int]) -> object:
        first, *others = {places.get(at) for at in positions} or {None}
        return None if first is None or others else _look(rows[first], rubric)

    return {"seen": seen, "looks": list(map(look, shown.rows))}


def _rows(opened: Workspace, number: int, *, wait: bool) -> list[answer_list.ListedAnswer]:
    project = opened.project
    scores = question_scores(opened.queue, number, project.frozen_scores, wait=wait)
    shown = answer_list.blinded(scores) if is_blind(project, number) else scores
    return answer_list.rows_of(project, number, shown)


def _look(row: answer_list.ListedAnswer, rubric: Rubric | None) -> dict[str, object]:
    scored = row.scored
    if row.is_mine or (scored.is_own and scored.grader):
        source = "Your grade" if row.is_mine else scored.grader
    else:
        is_hidden = scored == answer_list.HIDDEN
        source = "Hidden for the spot check" if is_hidden else SOURCES[scored.origin]
    return {
        "score": name_of(scored.score),
        "given": name_of(scored.score) if scored.is_grade else None,
        "kind": "own" if scored.is_own else "none" if scored.score is None else "derived",
        "source": source,
        "ticks": ticks_json(scored.ticks),
        "ticked": ticks_in_words(scored.ticks, rubric),
        "comment": row.comment,
        "flag": f"Flagged: {scored.review_reason}." if scored.is_flagged else "",
    }


def _outside_the_check(
    project: Project, number: int, rows: list[answer_list.ListedAnswer]
) -> list[answer_list.ListedAnswer]:
    """The unread answers that the spot check cannot draw, and so counts as wrong."""
    check = current_check(project, number)
    drawable = {each.position for each in check.start.order} if check else set()
    unread = (row for row in rows if row.scored.origin in (Origin.MODEL, Origin.NONE))
    return [row for row in unread if not drawable.issuperset(row.positions)]


def _chosen(
    rows: list[answer_list.ListedAnswer], asked: dict[str, str], names: dict[int, Student]
) -> list[answer_list.ListedAnswer]:
    if wanted := answer_list.FILTERS.get(asked.get("show", "")):
        rows = list(filter(wanted, rows))
    if score := asked.get("score"):
        rows = answer_list.with_score(rows, score)
    order = answer_list.ORDERS.get(asked.get("order", ""), answer_list.ORDERS["latest"])
    return sorted(answer_list.searched(rows, asked.get("search", ""), names), key=order)


routes = [
    Route("/q/{number:int}/answers", answers),
    json_route("/q/{number:int}/rows", Shown, rows_now),
]
