"""A run's report: one HTML file with no scripts, which needs nothing from the network."""

from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ...harness.claims.verdicts import tally
from ..document import Figure, Report
from .cells import format_rows
from .figures import panel_svgs
from .line_styles import line_styles


def render_report(report: Report) -> str:
    environment = Environment(
        loader=FunctionLoader(_read_template),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        formatted_rows=format_rows, panel_svgs=_inline_svgs, line_styles=line_styles
    )
    environment.globals.update(kind=lambda block: type(block).__name__, tally=tally)
    return environment.get_template("report.html").render(report=report)


def _read_template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def _inline_svgs(figure: Figure) -> list[Markup]:
    return [Markup(svg) for svg in panel_svgs(figure)]  # Vega has escaped the text in them
