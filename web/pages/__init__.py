"""One module for each page, with its list of `routes`."""

from . import (
    answers,
    check,
    finish,
    grade,
    gradebook,
    home,
    questions,
    saving,
    setup,
    stop,
    students,
)

PAGES = answers, check, finish, grade, gradebook, home, questions, saving, setup, stop, students
routes = [route for page in PAGES for route in page.routes]
