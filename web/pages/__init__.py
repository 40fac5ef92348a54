"""One module for each page, with its list of `routes`."""

from . import (
    answers,
    check,
    finish,
    grade,
    gradebook,
    home,
    questions,
    record,
    saving,
    setup,
    stop,
    student,
    students,
)

routes = [
    *answers.routes,
    *check.routes,
    *finish.routes,
    *grade.routes,
    *gradebook.routes,
    *home.routes,
    *questions.routes,
    *record.routes,
    *saving.routes,
    *setup.routes,
    *stop.routes,
    *student.routes,
    *students.routes,
]
