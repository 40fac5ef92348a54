"""One module for each page, with its list of `routes`."""

from . import answers, finish, grade, gradebook, home, questions, saving, setup, student, students

routes = [
    *answers.routes,
    *finish.routes,
    *grade.routes,
    *gradebook.routes,
    *home.routes,
    *questions.routes,
    *saving.routes,
    *student.routes,
    *students.routes,
    *setup.routes,
]
