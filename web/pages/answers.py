"""Every answer to a question: searched, filtered, and open to a new grade or comment."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...datasets.question import answer_key
from ...datasets.results import Origin
from ...grading.audit.checks import current_check
from ...grading.audit.freezing import last_freeze
from ...grading.audit.spot_check import blind_turn
from ...grading.project_scores import question_scores
from ...grading.reading import answer_list
from ...grading.store.project import Project
from ..context import name_of, paged, question_number, render, scale_names, set_up_workspace


def answers(request: Request) -> Response:
    opened, number, asked = (
        set_up_workspace(request),
        question_number(request),
        dict(request.query_params),
    )
    project = opened.project
    seen, waits = project.revision, bool(asked.pop("wait", ""))
    is_fresh = opened.queue.progress(number, waits).is_fresh
    hidden = _blind(project, number, is_revealed="reveal" in asked)
    frozen = last_freeze(project)
    kept = frozen.scores if frozen else None
    scores = question_scores(opened.queue, number, kept, wait=False)
    names = answer_list.student_names(project, number) if asked.get("names") else {}
    rows = _chosen(answer_list.rows_of(project, number, scores, hidden), asked, names)
    if asked.get("show") == "outside":
        rows = _outside_the_check(project, number, rows)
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
        names_of=lambda row: [names[at] for at in row.positions],
        name_of=name_of,
        scale=scale_names(project, number),
        seen=seen,
        is_blind=bool(hidden),
        is_behind=not (is_fresh or hidden or frozen) and bool(project.in_force(number)),
    )


def _blind(project: Project, number: int, *, is_revealed: bool) -> set[str]:
    """The keys of answers that a spot check may yet draw. The one it shows is never revealed."""
    check = current_check(project, number)
    if not check or (text := blind_turn(project, number).text) is None:
        return set()
    keys = project.question(number).keys
    return {answer_key(text)} if is_revealed else {keys[f.position] for f in check.start.order}


def _outside_the_check(
    project: Project, number: int, rows: list[answer_list.ListedAnswer]
) -> list[answer_list.ListedAnswer]:
    """The unread answers that the spot check cannot draw, and so counts as wrong."""
    check = current_check(project, number)
    drawable = {each.position for each in check.start.order} if check else set()
    unread = (row for row in rows if row.scored.origin in (Origin.MODEL, Origin.NONE))
    return [row for row in unread if not drawable.issuperset(row.positions)]


def _chosen(
    rows: list[answer_list.ListedAnswer], asked: dict[str, str], names: dict[int, str]
) -> list[answer_list.ListedAnswer]:
    if wanted := answer_list.FILTERS.get(asked.get("show", "")):
        rows = list(filter(wanted, rows))
    if score := asked.get("score"):
        rows = answer_list.with_score(rows, score)
    order = answer_list.ORDERS.get(asked.get("order", ""), answer_list.ORDERS["latest"])
    return sorted(answer_list.searched(rows, asked.get("search", ""), names), key=order)


routes = [Route("/q/{number:int}/answers", answers)]
