from dataclasses import replace

import pytest

from shortscore.api import seeds
from shortscore.api.runs import write_run
from shortscore.harness.analysis import Analysis
from shortscore.reports.renderers import pages

from ..analysis.synthetic_runs import reproduction, with_kappa


@pytest.fixture(autouse=True)
def without_drawing(monkeypatch):
    """Figures take most of a report's time, and have their own tests."""
    monkeypatch.setattr(pages, "figure_svg", lambda figure: "<svg/>")
    monkeypatch.setattr(pages, "export_all", lambda report, folder: [])


def study(folder, kappas):
    """Invented runs, in which each seed has its own kappa on all of ASAP."""
    runs = {}
    for seed, kappa in kappas.items():
        run = with_kappa(reproduction(), kappa, strategy="all", dataset="asap", protocol="zesch")
        manifest = run.manifest | {"settings": run.manifest["settings"] | {"seed": seed}}
        analysis = Analysis(replace(run, manifest=manifest))
        runs[seed] = write_run(folder / f"seed-{seed}", analysis, run.fits, None)
    return seeds._together(folder, runs, None)


@pytest.mark.parametrize(
    ("kappas", "held", "stopped"),
    [
        ({0: 0.67, 1: 0.5, 2: 0.68}, "2/3", []),
        ({0: 0.5, 1: 0.67}, "1/2", ["Z4"]),
        ({1: 0.5, 2: 0.67}, "1/2", []),
    ],
)
def test_a_flip_is_fragile_and_only_seed_0_can_fail(tmp_path, kappas, held, stopped):
    run = study(tmp_path, kappas)
    (fragile,) = (claim for claim in run.claims if claim["fragile"])
    verdicts = {str(s): "reproduced" if k > 0.6 else "differs" for s, k in kappas.items()}
    assert (fragile["id"], fragile["seeds"]) == ("Z4", verdicts)
    assert run.stopped_reproducing == stopped
    page = run.report.read_text("utf-8")
    assert f"{held}, fragile" in page and "fragile: Z4" in page
