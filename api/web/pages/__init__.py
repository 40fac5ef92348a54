"""One module for each page, with its list of `routes`."""

from . import home, questions, saving

routes = [
    *home.routes,
    *questions.routes,
    *saving.routes,
]
