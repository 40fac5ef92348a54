"""One module for each page, with its list of `routes`."""

from . import home

routes = [
    *home.routes,
]
