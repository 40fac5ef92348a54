"""How the file was understood, and each question's settings."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...datasets.question import Question
from ...datasets.scale import score_name
from ...formats.answers.answer_file import AnswerFile
from ...formats.answers.grades import scores_in_cells
from ...formats.answers.reading import understood
from ...formats.quiz_systems.canvas import CANVAS
from ...grading.audit.freezing import fits_frozen_students
from ...grading.reading.progress import expectation
from ...grading.store.columns import choose_columns
from ...grading.store.log import Conflict
from ...grading.store.project import Project
from ...grading.store.setting_up import Problems, SettingError, ZerosFound, zeros_of
from ...grading.store.settings import QuestionSettings, SetUp
from ...grading.students import Namesakes, Student, StudentDoubt, doubts_about, find_students
from ...support.messages import ShortscoreError, quiet
from ..context import render, workspace
from ..setup_form import (
    WHOLE_CLASS,
    Form,
    QuestionFields,
    by_field,
    consequence,
    fields_of,
    levels,
    lines,
    with_fields,
)
from . import setup_additions

PREVIEW_ROWS, PREVIEW_COLUMNS = 3, 8


class QuestionCard(NamedTuple):
    number: int
    question: Question
    settings: QuestionSettings
    fields: QuestionFields
    zeros: ZerosFound
    is_export: bool
    has_scores: bool
    graded: int
    counting: int
    expectation: str


class ColumnChoices(msgspec.Struct):
    """For each role a column's number, or "none". Without one, it is found by its name."""

    id: int | str = ""
    prompt: int | str = ""
    text: int | str = ""
    score: int | str = ""


def show(request: Request) -> Response:
    project = workspace(request).project
    with project.using():
        file, students, options = project.file(), project.students(), project.options
        seen = project.set_up_revision
    # The zeros of a question that keeps its scores are asked about anew once it is to be graded.
    unassumed = (with_fields(0, own, QuestionFields("grade"))[0] for own in options.questions)
    asking = replace(options, questions=tuple(unassumed))
    cards = [
        QuestionCard(
            number,
            question,
            options.questions[number],
            fields_of(options.questions[number]),
            zeros_of(file, number, asking),
            bool(file.layout.system),
            any(score is not None for score in scores_in_cells(file, question)),
            len(question.grades) - question.grades.count(None),
            sum(project.counted(number)),
            expectation(question),
        )
        for number, question in enumerate(file.questions)
    ]
    return render(
        request,
        "setup.html",
        file=file,
        options=options,
        seen=seen,
        cards=cards,
        students=len(students),
        repeaters=sum(len(student.finished) > 1 for student in students),
        student_doubts=_student_doubts(file, options, students),
        is_canvas=file.layout.system == CANVAS,
        preview=_preview(file, options, students),
        found=_found(file),
        trouble="" if cards else _trouble(file),
    )


async def save(request: Request) -> Response:
    form = msgspec.json.decode(await request.body(), type=Form, strict=False)
    try:
        await run_in_threadpool(_save, workspace(request).project, form)
    except SettingError as error:
        message = "Nothing was saved yet. See what is marked above."
        return JSONResponse({"error": message, "fields": by_field(error)}, 400)
    return JSONResponse({"next": "/questions"})


async def preview_scales(request: Request) -> Response:
    texts = msgspec.json.decode(await request.body(), type=list[str])
    return JSONResponse(list(map(levels, texts)))


async def save_columns(request: Request) -> Response:
    chosen = msgspec.json.decode(await request.body(), type=ColumnChoices)
    project = workspace(request).project
    names = dict[int | str, str](enumerate(project.file().table.header)) | {"none": ""}
    columns = {role: names[c] for role, c in msgspec.structs.asdict(chosen).items() if c in names}
    if columns.get("text") == "":
        raise ShortscoreError("Choose the column that holds the answers.")
    await run_in_threadpool(choose_columns, project, columns)
    return JSONResponse({})


def _save(project: Project, form: Form) -> None:
    with project.together():
        if form.seen != project.set_up_revision:
            raise Conflict("The set-up was changed in another window. Reload this page to see it.")
        options, settings, problems = project.options, [], Problems()
        for number, old in enumerate(options.questions):
            typed = form.questions.get(number, QuestionFields())
            new, own = with_fields(number, old, typed)
            settings.append(new)
            problems |= own
            if not own and (said := consequence(project, number, new)) not in ("", typed.rescale):
                problems[number, "rescale"] = said
        if settings and all(own.use == "skip" for own in settings):
            problems[0, "use"] = "Every question is left out. Choose one to grade."
        if form.watch_words is not None:
            options = replace(options, watch_words=lines(form.watch_words))
        namesakes = options.namesakes
        chosen = {name: getattr(form, name) for name in ("attempt", "order", "namesakes")}
        options = replace(options, **{name: value for name, value in chosen.items() if value})
        try:
            project.set_up(options, settings)
        except SettingError as error:
            problems = error.problems | problems
        else:
            problems |= _unclear_students(project, namesakes)
        if problems:
            raise SettingError(problems)
    if form.grader is not None:
        project.grader = form.grader.strip()


def _student_doubts(
    file: AnswerFile, options: SetUp, students: list[Student]
) -> list[StudentDoubt]:
    """With those that were answered, so that the answer can be changed."""
    if options.order or options.namesakes:
        students = find_students(file, "last", {})
    return doubts_about(students, "last")


def _unclear_students(project: Project, namesakes_before: Namesakes | None) -> Problems:
    doubts = doubts_about(project.students(), project.options.attempt)
    problems = {(WHOLE_CLASS, doubt.field): "Choose one of these." for doubt in doubts}
    if project.options.namesakes != namesakes_before and not fits_frozen_students(project):
        problems[WHOLE_CLASS, "namesakes"] = (
            "The frozen totals would then belong to other students. Keep the students as they "
            "are, or start a new project from the file."
        )
    return problems


def _preview(file: AnswerFile, options: SetUp, students: list[Student]) -> list[list[str]]:
    """A header and a few rows: answers as they were understood, or else the table's own cells."""
    table = file.table
    if not file.questions:
        columns = list(zip(table.header, table.columns, strict=True))[:PREVIEW_COLUMNS]
        rows = ([name, *cells[:PREVIEW_ROWS]] for name, cells in columns)
        return list(map(list, zip(*rows, strict=True)))
    number, question = max(
        enumerate(file.questions),
        key=lambda each: (any(each[1].keys), options.questions[each[0]].use == "grade"),
    )
    found = scores_in_cells(file, question)
    shown = (
        [student.name, question.keys[at], "" if (score := found[at]) is None else score_name(score)]
        for student in students
        if (at := student.answers.get(number)) is not None and question.keys[at]
    )
    answer = f"Answer to {options.questions[number].title}" if file.questions[1:] else "Answer"
    return [["Student", answer, "Score in the file"], *islice(shown, PREVIEW_ROWS)]


def _found(file: AnswerFile) -> dict[str, int | None]:
    """The column in each role. In an export, each question has its own for answers and scores."""
    layout = file.layout
    if not layout.answers:
        return {}
    if layout.system:
        return {"id": layout.id}
    (own,) = layout.answers
    return {"id": layout.id, "prompt": layout.prompt, "text": own.text, "score": own.score}


def _trouble(file: AnswerFile) -> str:
    try:
        with quiet():
            understood(file.table, {})
    except ShortscoreError as error:
        return str(error)
    return ""


routes = [
    Route("/setup", show),
    Route("/setup", save, methods=["POST"]),
    Route("/setup/scales", preview_scales, methods=["POST"]),
    Route("/setup/columns", save_columns, methods=["POST"]),
    *setup_additions.routes,
]
