"""Every student's total, to search through."""

import unicodedata

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...grading.audit.checks import being_checked
from ...grading.audit.freezing import frozen_and_current
from ...grading.project_scores import project_totals
from ...grading.students import Student
from ..context import paged, render, set_up_workspace


def page(request: Request) -> Response:
    opened, asked = set_up_workspace(request), request.query_params
    project = opened.project
    frozen, present = results = frozen_and_current(project, opened.queue)
    totals = project_totals(project, present)
    changed = {difference.student for difference in results.differences()}
    question = next((n for n in present.questions if str(n) == asked.get("question")), None)
    words = _plain(asked.get("search", "")).split()

    def is_shown(student: Student) -> bool:
        match asked.get("show"):
            case "changed":
                return student.number in changed
            case "waiting" if question is not None:
                given = present.of(student.number).get(question)
                return bool(given and given.waits)
            case "waiting":
                return totals.holds_back(totals.students[student.number])
        return True

    students = project.students()[: len(totals.students)]
    found = [each for each in students if is_shown(each) and _matches(each, words)]
    return render(
        request,
        "students.html",
        page=paged(request, found),
        asked=asked,
        question=question,
        totals=totals,
        scores=present,
        changed=changed,
        frozen=frozen,
        being_checked=being_checked(project),
    )


def _matches(student: Student, words: list[str]) -> bool:
    about = _plain(" ".join([student.name, *student.identifiers.values()])) if words else ""
    return all(word in about for word in words)


def _plain(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


routes = [Route("/students", page)]
