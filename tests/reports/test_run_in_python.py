"""What a notebook gets from a run, here a stored one of three backends and three strategies."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

import shortscore


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    stored = Path(__file__).parents[1] / "released" / "compare-run"
    return shortscore.report(shutil.copytree(stored, tmp_path_factory.mktemp("runs") / "run"))


def test_predictions_give_the_stored_kappas(run):
    key = ["backend", "prompt", "strategy", "size", "repeat"]
    assert run.predictions.columns[:8] == [*key, "id", "human", "prediction"]
    for fit in run.results.gather_every(10).iter_rows(named=True):
        own = run.predictions.filter(**{name: fit[name] for name in key})
        scores = own["human"].cast(int), own["prediction"].cast(int)
        kappa = cohen_kappa_score(*scores, labels=range(10), weights="quadratic")
        assert kappa == pytest.approx(fit["qwk"])


def test_gaps_are_differences_of_curves(run):
    assert run.curves.filter(~pl.col("qwk").is_between("low", "high")).is_empty()
    at_8 = run.curves.filter(size=8, strategy="random")
    kappas = dict(at_8.select("backend", "qwk").rows())
    gaps = run.gaps.filter(across="backend", size=8, strategy="random")
    assert {(b, a): gap for b, a, gap in gaps.select("backend", "baseline", "gap").rows()} == {
        (b, a): pytest.approx(kappas[b] - kappas[a])
        for a, b in [("gp", "smo"), ("gp", "svr"), ("smo", "svr")]
    }
    assert set(run.gaps.filter(across="strategy")["baseline"]) == {"random", "coverage"}
    assert not run.gaps.is_duplicated().any()


def test_the_figure_saves_with_its_gaps_and_the_point_for_all_data(run, tmp_path):
    run.figure().save(tmp_path / "figure.svg")
    svg = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert {"gp", "smo", "svr", "all", "Gap to gp"} <= set(svg.itertext())
    assert any("mark-area" in element.get("class", "") for element in svg.iter())


@pytest.mark.parametrize("bands", [False, True])
def test_curves_have_bands_only_when_asked_and_gaps_always(run, bands):
    curves, gaps = run.figure(bands=bands).concat[0].vconcat
    assert all(("low" in row) == bands for row in curves.to_dict(validate=False)["data"]["values"])
    assert all("low" in row for row in gaps.to_dict(validate=False)["data"]["values"])


def test_tables_come_by_name(run):
    assert r"kappa by size}" in run.latex()
    saved = next((run.folder / "tables").glob("saved-*.tex"))
    assert run.latex(saved.stem) == saved.read_text(encoding="utf-8")
    with pytest.raises(shortscore.ShortscoreError, match="It has: "):
        run.latex("nothing")


def test_it_shows_itself_briefly(run):
    html = run._repr_html_()
    assert "95% interval" in html and "<table>" in html
    assert "<script" not in html and "<style" not in html
    assert len(html) < 12_000 and len(repr(run)) < 200
