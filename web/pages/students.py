"""Every student's total, and one student's scores with their reasons, for an appeal."""

from functools import partial
from typing import NamedTuple

from starlette.datastructures import QueryParams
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
from ...grading.audit.checks import being_checked, is_blind
from ...grading.audit.freezing import FrozenAndCurrent, earlier_scores, frozen_and_current
from ...grading.audit.names import Classmates
from ...grading.project_scores import project_totals
from ...grading.reading.answer_list import blinded, students_by_position
from ...grading.reading.search import about, searching_for
from ...grading.store.settings import QuestionSettings
from ...grading.students import Student
from ..context import (
    Workspace,
    name_of,
    paged,
    question_number,
    render,
    set_up_workspace,
    workspace,
)


def all_students(request: Request) -> Response:
    opened, asked = set_up_workspace(request), request.query_params
    project = opened.project
    frozen, present = results = frozen_and_current(project, opened.queue)
    totals = project_totals(project, present)
    blind = being_checked(project)
    changed, withheld = _changed(results, blind), _withheld(results, blind)
    question = next((n for n in present.questions if str(n) == asked.get("question")), None)
    fits = searching_for(asked.get("search", ""))

    def is_shown(student: Student) -> bool:
        match asked.get("show"):
            case "changed":
                return student.number in changed
            case "waiting" if student.number in withheld:
                return False
            case "waiting" if question is not None:
                given = present.of(student.number).get(question)
                return bool(given and given.waits)
            case "waiting":
                return totals.holds_back(totals.students[student.number])
        return True

    students = project.students()[: len(totals.students)]
    found = [each for each in students if is_shown(each) and fits(about(each))]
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
        being_checked=blind,
        withheld=withheld,
    )


def _withheld(results: FrozenAndCurrent, blind: list[int]) -> set[int]:
    """The students whose total would give away a score that a spot check may draw."""
    present = results.present
    return {
        student
        for student, answers in enumerate(present.counting)
        for number in answers.keys() & blind
        if present.questions[number][answers[number]].origin is Origin.MODEL
    }


def _changed(results: FrozenAndCurrent, blind: list[int]) -> set[int]:
    return {each.student for each in results.differences() if each.number not in blind}


class StudentAnswer(NamedTuple):
    number: int
    position: int
    settings: QuestionSettings
    text: str
    given: Scored
    earlier: list[tuple[str, Scored]]  # frozen, with when
    comment: str
    steps: list[GradeStep]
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
    blind, classmates = being_checked(project), Classmates(project.students())

    def answers(attempt: dict[int, int], *, count: bool) -> list[StudentAnswer]:
        return [
            _answer(opened, results, number, attempt[number], request.query_params)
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
        being_checked=blind,
        is_withheld=index in _withheld(results, blind),
        without_names=lambda text, n: classmates.left_out_of(text, project.question(n), student),
        frozen_totals=earlier,
        is_changed=index in _changed(results, blind),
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
    if position >= len(project.question(number).texts):
        raise HTTPException(404, "This question has no such answer. Reload the page.")
    if is_blind(project, number):
        raise HTTPException(409, "The model's reasons are hidden during the spot check.")
    given = Scored(request.query_params.get("score", ""), origin=Origin.MODEL, revision=revision)
    explanation, has_learned_since, changed = reasons_for(project, number, position, given)
    if not explanation:
        return JSONResponse(None)
    own, question = students_by_position(project, number)[position], project.question(number)
    quoted = partial(Classmates(project.students()).left_out_of, question=question, reader=own)
    rests_on = [
        {"text": quoted(each.text), "grade": name_of(each.grade)}
        | ({"now": name_of(changed[each.text]) or "none"} if each.text in changed else {})
        for each in explanation.rests_on
    ]
    phrases = [
        {"text": quoted(each.text), "raises": each.effect > 0} for each in explanation.phrases
    ]
    return JSONResponse({"rests_on": rests_on, "phrases": phrases, "is_older": has_learned_since})


def _answer(
    opened: Workspace, results: FrozenAndCurrent, number: int, position: int, asked: QueryParams
) -> StudentAnswer:
    project, scores = opened.project, results.present.questions[number]
    question, settings = project.question(number), project.settings(number)
    earlier = earlier_scores(project, results, number, position)
    if is_blind(project, number):
        scores = blinded(scores)
        earlier = [(time, own) for time, own in earlier if own.origin is not Origin.MODEL]
    is_regraded = asked.get("regraded") == f"answer-{number}-{position}" and scores[position].is_own
    ticks = {int(own) for own in asked.getlist("tick") if own.isdecimal()}  # those that it changed
    return StudentAnswer(
        number,
        position,
        settings,
        question.texts[position],
        scores[position],
        earlier,
        project.comments(number).get(position, ""),
        steps_of(project, number, position),
        regrade_candidates(opened.queue, number, position, scores, ticks) if is_regraded else None,
    )


routes = [
    Route("/students", all_students),
    Route("/students/{student:int}", one_student),
    Route("/students/why/{number:int}/{position:int}/{revision:int}", why),
]
