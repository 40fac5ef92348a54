"""A run's report: one HTML file with no scripts, which needs nothing from the network."""

from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ..harness.analysis.exhibits import Answer, Figure, Table
from ..harness.analysis.summary import Summary
from .cells import format_rows
from .figures import panel_svgs
from .line_styles import line_styles


def render_report(summary: Summary) -> str:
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
    environment.tests.update(
        answer=lambda block: isinstance(block, Answer),
        table=lambda block: isinstance(block, Table),
        figure=lambda block: isinstance(block, Figure),
        partial=_has_partial_points,
    )
    return environment.get_template("report.html").render(summary=summary)


def _read_template(name: str) -> str:
    return (files("shortscore.reports") / "templates" / name).read_text("utf-8")


def _inline_svgs(figure: Figure) -> list[Markup]:
    return [Markup(svg) for svg in panel_svgs(figure)]  # Vega has escaped the text in them


def _has_partial_points(figure: Figure) -> bool:
    return any(point.partial for point in figure.points)
