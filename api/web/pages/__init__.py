"""One module for each page, with its list of `routes`."""

from . import answers, grade, home, questions, saving

routes = [
    *answers.routes,
    *grade.routes,
    *home.routes,
    *questions.routes,
    *saving.routes,
]
