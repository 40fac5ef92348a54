import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import shortscore as package
from shortscore.harness.papers import paper

COLUMNS = (
    "protocol dataset prompt features backend strategy size repeat cost human_labels qwk seconds"
)


def test_demo_runs_both_protocols_on_every_backend_with_the_same_samples(tmp_path):
    command = [sys.executable, "-m", "shortscore", "demo", "--out", "out"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "model-written" in printed.stdout and "fits" in printed.stderr
    results = pl.read_csv(tmp_path / "out/results.csv")
    assert set(COLUMNS.split()) <= set(results.columns) and results["qwk"].null_count() == 0
    for protocol in ("zesch", "heilman-madnani"):
        backends = results.filter(protocol=protocol)["backend"]
        assert {"smo", "weka-smo", "svr", "linear-svc"} <= set(backends)
    stored = pl.read_parquet(tmp_path / "out/fits.parquet").drop_nulls("sample")
    same_fit = stored.group_by("protocol", "prompt", "strategy", "size", "repeat")
    assert same_fit.agg(pl.col("sample").n_unique())["sample"].max() == 1
    assert "<svg" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert not (tmp_path / "out/claims.json").exists()


def test_curve_then_report(shortscore):
    options = ["--prompt", "spoon", "--sizes", "8,16,all", "--repeats", 3, "--jobs", 1]
    shortscore("curve", "sample", *options)
    (folder,) = Path("runs").iterdir()
    results = pl.read_csv(folder / "results.csv")
    assert sorted(results["size"]) == [8, 8, 8, 16, 16, 16, 154]
    page = (folder / "report.html").read_bytes()
    (folder / "report.html").unlink()
    shortscore("report", folder)
    assert (folder / "report.html").read_bytes() == page


def test_reproduce_exits_1_when_a_recorded_claim_stops(shortscore, corpus, monkeypatch):
    corpus("asap"), corpus("powergrading"), corpus("asap-de")
    tiny = paper.Budget(heilman_madnani_repeats=1, first_size=1600)
    monkeypatch.setitem(paper.BUDGETS, "quick", tiny)
    command = ["reproduce", "--paper=heilman-madnani", "--backend=smo", "--budget=quick", "--out=o"]
    shortscore(*command)
    claims = {claim["id"]: claim for claim in json.loads(Path("o/claims.json").read_bytes())}
    assert {"id", "backend", "published", "measured", "verdict"} <= set(claims["H1"])
    assert [claims[id]["verdict"] for id in ("H1", "Z4")] == ["reproduced", "not run"]

    facts = json.loads(Path("o/corpora.json").read_bytes())
    facts[0]["prompts"][0]["mean_tokens"] = 200
    Path("o/corpora.json").write_text(json.dumps(facts))
    assert "did not: H1" in shortscore(*command, status=1).out


def test_list_names_everything(shortscore):
    printed = shortscore("list").out
    assert all(name in printed for name in ("asap-de", "weka-smo", "zesch-code", "pure-clusters"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("curve asapp", "asap"),
        ("curve sample --backend svm", "no backend 'svm'"),
        ("curve sample --strategy best", "no strategy 'best'"),
        ("curve sample --prompt 7", "dissolve, spoon, meadow"),
        ("curve sample --sizes 8,many", "8,16,all"),
        ("curve sample --sizes 5000", "above the largest pool"),
        ("curve sample --repeats 0", "--repeats"),
        ("curve sample --jobs 0", "--jobs"),
        ("curve sample --seed=-1", "--seed"),
        ("reproduce --budget huge", "quick"),
        ("reproduce --seed 0 --seed=-1", "--seed"),
        ("report nowhere", "no run folder"),
        ("reproduze", "reproduce"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(shortscore, arguments, message):
    assert message in shortscore(*arguments.split(), status=2).err
    assert not list(Path().iterdir())


def test_every_public_name_loads():
    assert all(getattr(package, name).__name__ == name for name in package.__all__)
