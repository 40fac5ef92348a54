"""A run's report: one HTML file with no scripts, which needs nothing from the network."""

from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ...harness.claims.verdicts import tally
from ..document import Figure, Report
from .cells import format_rows
from .figures import figure_svg


def render_report(report: Report) -> str:
    return _template("report.html").render(report=report)


def render_for_notebook(report: Report, path: Path) -> str:
    """The answer and the main table alone, without styles that would reach the notebook's own."""
    return _template("notebook.html").render(report=report, path=path)


def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(formatted_rows=format_rows, svg=_inline_svg)
    environment.globals.update(kind=lambda block: type(block).__name__, tally=tally)
    return environment.get_template(name)


def _inline_svg(figure: Figure) -> Markup:
    """Vega has escaped the text in it. The page gives the signature as text, to be copied."""
    return Markup(figure_svg(replace(figure, signature="")))
