"""Every student's total, and one student's scores with their reasons, for an appeal."""

import unicodedata
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...datasets.results import Origin, Scored
from ...grading.audit.appeals import (
    GradeStep,
    RegradeCandidate,
    reasons_for,
    regrade_candidates,
    steps_of,
)
from ...grading.audit.checks import being_checked
from ...grading.audit.freezing import FrozenAndCurrent, earlier_scores, frozen_and_current
from ...grading.project_scores import project_totals
from ...grading.store.settings import QuestionSettings
from ...grading.students import Student
from ..context import (
    Workspace,
    name_of,
    paged,
    question_number,
    render,
    scale_names,
    set_up_workspace,
    workspace,
)


def all_students(request: Request) -> Response:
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


class StudentAnswer(NamedTuple):
    number: int
    position: int
    settings: QuestionSettings
    scale: list[str]
    text: str
    given: Scored
    earlier: list[tuple[str, Scored]]  # frozen, with when
    comment: str
    steps: list[GradeStep]
    followers: int  # identical answers without a grade of their own
    alike: list[RegradeCandidate] | None  # after a regrade

    @property
    def score_name(self) -> str:
        return name_of(self.given.score) or ""

    @property
    def anchor(self) -> str:
        return f"answer-{self.number}-{self.position}"


def one_student(request: Request) -> Response:
    opened, index = set_up_workspace(request), request.path_params["student"]
    project = opened.project
    frozen, present = results = frozen_and_current(project, opened.queue)
    if index >= len(present.counting):
        raise HTTPException(404, "This project has no such student.")
    student, counting = project.students()[index], present.counting[index]
    regraded = request.query_params.get("regraded")

    def answers(attempt: dict[int, int], *, count: bool) -> list[StudentAnswer]:
        return [
            _answer(opened, results, number, attempt[number], regraded)
            for number in present.questions
            if number in attempt and (attempt[number] == counting.get(number)) == count
        ]

    is_frozen = frozen and index < len(frozen.scores.counting)
    earlier = project_totals(project, frozen.scores) if frozen and is_frozen else None
    totals = project_totals(project, present)
    return render(
        request,
        "student.html",
        student=student,
        totals=totals,
        frozen=frozen,
        being_checked=being_checked(project),
        frozen_totals=earlier,
        is_changed=any(each.student == index for each in results.differences()),
        answers=answers(counting, count=True),
        other_attempts=[
            (place, own)
            for place, attempt in enumerate(student.attempts, 1)
            if (own := answers(attempt, count=False))
        ],
        seen=present.revision,
    )


def why(request: Request) -> Response:
    """By itself, since it may take a fit. `score` and `revision` are those that the page shows."""
    project, number = workspace(request).project, question_number(request)
    _, position, revision = request.path_params.values()
    names, scale = scale_names(project, number), project.settings(number).scale
    name = request.query_params.get("score", "")
    if position >= len(project.question(number).texts) or not scale or name not in names:
        raise HTTPException(404, "This question has no such answer or score. Reload the page.")
    given = Scored(scale.values[names.index(name)], origin=Origin.MODEL, revision=revision)
    explanation, has_learned_since, changed = reasons_for(project, number, position, given)
    if not explanation:
        return JSONResponse(None)
    rests_on = [
        {"text": each.text, "grade": name_of(each.grade)}
        | ({"now": name_of(changed[each.text]) or "none"} if each.text in changed else {})
        for each in explanation.rests_on
    ]
    phrases = [{"text": each.text, "raises": each.effect > 0} for each in explanation.phrases]
    return JSONResponse({"rests_on": rests_on, "phrases": phrases, "is_older": has_learned_since})


def _answer(
    opened: Workspace, results: FrozenAndCurrent, number: int, position: int, regraded: str | None
) -> StudentAnswer:
    project, scores = opened.project, results.present.questions[number]
    question, settings = project.question(number), project.settings(number)
    key = question.keys[position]
    twins = [at for at, other in enumerate(question.keys) if other == key and at != position]
    is_regraded = regraded == f"answer-{number}-{position}" and scores[position].is_own
    return StudentAnswer(
        number,
        position,
        settings,
        scale_names(project, number),
        question.texts[position],
        scores[position],
        earlier_scores(project, results, number, position),
        project.comments(number).get(position, ""),
        steps_of(project, number, position),
        sum(not scores[at].is_own for at in twins) if key and settings.use == "grade" else 0,
        regrade_candidates(opened.queue, number, position, scores) if is_regraded else None,
    )


routes = [
    Route("/students", all_students),
    Route("/students/{student:int}", one_student),
    Route("/students/why/{number:int}/{position:int}/{revision:int}", why),
]
