"""One student's scores and the reasons for them, for an appeal or a regrade."""

from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from ...datasets.results import MODEL
from ...grading import finishing, spot_check
from ...grading.finishing.appeals import Alike, Step
from ...grading.project import QuestionSettings
from ..changes import name_of, scale_names
from ..context import question_number, render, workspace
from ..workspace import Workspace


class Answer(NamedTuple):
    number: int
    position: int
    settings: QuestionSettings
    scale: list[str]
    text: str
    given: finishing.Given
    earlier: list[tuple[str, finishing.Given]]  # frozen, with when
    comment: str
    steps: list[Step]
    followers: int  # identical answers without a grade of their own
    alike: list[Alike] | None  # after a regrade

    @property
    def score_name(self) -> str:
        return name_of(self.given.score) or ""

    @property
    def anchor(self) -> str:
        return f"answer-{self.number}-{self.position}"


def page(request: Request) -> Response:
    opened, index = workspace(request), request.path_params["student"]
    project = opened.project
    if not project.is_set_up:
        return RedirectResponse("/setup", 303)
    frozen, present = results = finishing.results(project, opened.desk)
    if index >= len(present.counting):
        raise HTTPException(404, "This project has no such student.")
    student, counting = project.students()[index], present.counting[index]
    regraded = request.query_params.get("regraded")

    def answers(attempt: dict[int, int], *, count: bool) -> list[Answer]:
        return [
            _answer(opened, results, number, attempt[number], regraded)
            for number in present.questions
            if number in attempt and (attempt[number] == counting.get(number)) == count
        ]

    is_frozen = frozen and index < len(frozen.scores.counting)
    earlier = finishing.added_up(project, frozen.scores) if frozen and is_frozen else None
    totals = finishing.added_up(project, present)
    return render(
        request,
        "student.html",
        student=student,
        totals=totals,
        frozen=frozen,
        being_checked=spot_check.being_checked(project),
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
    given = finishing.Given(scale.values[names.index(name)], MODEL, revision=revision)
    explanation, has_learned_since, changed = finishing.why(project, number, position, given)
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
    opened: Workspace, results: finishing.Results, number: int, position: int, regraded: str | None
) -> Answer:
    project, scores = opened.project, results.present.questions[number]
    question, settings = project.question(number), project.settings(number)
    key = question.keys[position]
    twins = [at for at, other in enumerate(question.keys) if other == key and at != position]
    is_regraded = regraded == f"answer-{number}-{position}" and scores[position].is_own
    return Answer(
        number,
        position,
        settings,
        scale_names(project, number),
        question.texts[position],
        scores[position],
        finishing.earlier_scores(project, results, number, position),
        project.comments(number).get(position, ""),
        finishing.steps(project, number, position),
        sum(not scores[at].is_own for at in twins) if key and settings.use == "grade" else 0,
        finishing.alike(opened.desk, number, position, scores) if is_regraded else None,
    )


routes = [
    Route("/students/{student:int}", page),
    Route("/students/why/{number:int}/{position:int}/{revision:int}", why),
]
