"""Run folders of format 1 still open, and the same command still gives what they hold."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import shortscore

HERE = Path(__file__).parent


@pytest.mark.parametrize(("name", "backend"), [("first-run", "linear-svc"), ("compare-run", "svr")])
def test_a_stored_run_opens_whole(name, backend, tmp_path):
    run = shortscore.report(shutil.copytree(HERE / name, tmp_path / "run"))
    stored = pl.read_parquet(HERE / name / "fits.parquet")
    assert_frame_equal(run.results.select(stored.columns), stored)
    assert run.results["qwk"].to_list() == pl.read_csv(HERE / name / "results.csv")["qwk"].to_list()
    assert backend in run.report.read_text(encoding="utf-8")


def test_the_same_command_gives_the_same_samples_predictions_and_kappas(tmp_path):
    run = shortscore.compare(
        HERE / "whole.csv",
        backend=["gp", "smo", "svr"],
        strategy=["random", "coverage", "active"],
        sizes="8,16,all",
        repeats=2,
        out=tmp_path / "run",
        jobs=1,
    )
    stored = pl.read_parquet(HERE / "compare-run" / "fits.parquet").drop("seconds")
    assert stored.height == 78
    assert not any(stored[column].has_nulls() for column in ("sample", "predictions", "qwk"))
    assert_frame_equal(run.results.select(stored.columns), stored)
    then, now = (
        json.loads((folder / "run.json").read_bytes())
        for folder in (HERE / "compare-run", run.folder)
    )
    # These two decide whether a command resumes a folder.
    assert (now["settings"], now["data"]) == (then["settings"], then["data"])
