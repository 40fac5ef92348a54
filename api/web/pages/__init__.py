"""One module for each page, with its list of `routes`."""

from . import home, questions

routes = [
    *home.routes,
    *questions.routes,
]
