import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from shortscore.reports.figure import Figure, Panel, Point, Series
from shortscore.reports.renderers.figures import figure_svg, line_styles

from ..analysis.synthetic_runs import fit, report_of, reproduction, run_of


def test_the_headline_is_an_svg_with_its_own_legend():
    texts = set(
        ElementTree.fromstring(figure_svg(report_of(reproduction()).figures["headline"])).itertext()
    )
    assert {"ASAP", "Powergrading", "pure clusters, as coded", "random, mean"} <= texts


def test_no_figure_without_a_curve():
    assert report_of(run_of([fit(strategy="all")])).figures == {}


def test_a_partial_point_is_hollow():
    series = Series("one", [Point(8, 0.2), Point(16, 0.4, partial=True)])
    svg = figure_svg(Figure("id", "title", [Panel("panel", [series])]))
    marks = [e for e in ElementTree.fromstring(svg).iter() if e.get("stroke") == "#0072b2"]
    assert [mark.get("fill") for mark in marks if mark.get("fill")][:2] == ["#0072b2", "white"]


def test_lines_differ_in_more_than_colour():
    figure = Figure("id", "title", [Panel("", [Series(name, []) for name in "abcde"])])
    assert len({style.marker for style in line_styles(figure).values()}) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_address_space_costs_the_figures_and_not_the_report(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released/compare-run", tmp_path / "run")
    limited = ["sh", "-c", 'ulimit -v 6000000 && exec "$@"', "sh", sys.executable]
    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], "2")  # each takes room
    command = [*limited, "-m", "shortscore", "report", folder]
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | threads)
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "Figures are left out" in page
    assert "<table" in page
