"""One module for each page, with its list of `routes`."""

from . import answers, finish, grade, home, questions, saving, student, students

routes = [
    *answers.routes,
    *finish.routes,
    *grade.routes,
    *home.routes,
    *questions.routes,
    *saving.routes,
    *student.routes,
    *students.routes,
]
