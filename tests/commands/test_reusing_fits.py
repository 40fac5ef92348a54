"""Stored fits come back only for an unchanged scorer, and are never computed twice."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import shortscore as ss
from shortscore.harness.strategies.catalog import STRATEGIES
from shortscore.support import fingerprint, own_code

RELEASED = Path(__file__).parents[1] / "released"
ANSWERS = [ss.Answer(str(n), f"it is {n % 3} or {n}", n % 3) for n in range(40)]
TOY = ss.Corpus("toy", [ss.Prompt("a", ANSWERS[:30], ANSWERS[30:], ["0", "1", "2"])])
SMALL = {"features": "word-ngrams", "sizes": [8], "repeats": 2, "jobs": 1}

CODE = """
import time
import numpy as np
import shortscore

calls = []

def helper():
    calls.append(1)
    return {score}

class Mine:
    needs_grades = False
    def prepare_text(self, task):
        return self
    def fit_predict(self, rows, labels):
        return shortscore.Prediction(np.full(10, helper()))

class Checkpointed(Mine):
    def __init__(self, checkpoint):
        self.hash, self.opened_at = checkpoint, time.time()
    def fingerprint(self):
        return self.hash
"""


@pytest.fixture
def module(tmp_path_factory):
    """The names in a user's module, whose file is older than this process."""

    def load(score):
        file = tmp_path_factory.mktemp("code") / "mine.py"
        file.write_text(CODE.format(score=score))
        os.utime(file, (0, 0))
        names = {"__name__": "mine", "__file__": str(file)}
        exec(compile(file.read_text(), str(file), "exec"), names)
        return names

    return load


def of(backend, run):
    return run.results.filter(backend=backend)


def test_an_edited_scorer_is_computed_again_and_no_other(tmp_path, module):
    mine = module(1)
    first = ss.compare(TOY, backend=[mine["Mine"](), "smo"], out=tmp_path, **SMALL)
    for same in (mine, module(1)):  # with the list that it filled, and imported anew
        again = ss.compare(TOY, backend=[same["Mine"](), "smo"], out=tmp_path, **SMALL)
        assert_frame_equal(again.results, first.results)
    edited = ss.compare(TOY, backend=[module(2)["Mine"](), "smo"], out=tmp_path, **SMALL)
    assert of("Mine", edited)["predictions"].to_list() == [[2] * 10] * 2
    assert_frame_equal(of("smo", edited), of("smo", first))  # to the very seconds
    assert any("Mine may have changed" in note for note in edited.notes)


def test_a_new_reference_counts_as_a_change_for_a_backend_that_can_read_it(tmp_path, module):
    mine = module(1)
    ss.curve(TOY, backend=mine["Mine"](), out=tmp_path, **SMALL)
    told = replace(TOY, prompts=[replace(TOY.prompts[0], references=["it is 2"])])
    ss.curve(told, backend=mine["Mine"](), out=tmp_path, **SMALL)
    assert len(mine["calls"]) == 4


class FromRow:
    start = 0

    def choose(self, pool, draw, grader):
        rows = self.start + np.arange(draw.size)
        return ss.Sample(rows, grader.grade(rows), draw.size)


def test_an_edited_strategy_draws_again(tmp_path, monkeypatch):
    factory = STRATEGIES._factory
    monkeypatch.setattr(STRATEGIES, "_factory", lambda n: FromRow if n == "mine" else factory(n))
    ss.curve(TOY, strategy="mine", out=tmp_path, **SMALL)
    monkeypatch.setattr(FromRow, "start", 5)
    run = ss.curve(TOY, strategy="mine", out=tmp_path, **SMALL)
    assert run.results["sample"].list.min().to_list() == [5, 5]


def test_adding_a_backend_computes_only_that_one(tmp_path, module):
    options = SMALL | {"repeats": 25, "out": tmp_path}
    first = ss.curve(TOY, backend="smo", **options)
    both = ss.compare(TOY, backend=["smo", module(1)["Mine"]()], **options)
    assert_frame_equal(of("smo", both), first.results)
    assert not both.results["predictions"].has_nulls()
    other = ss.curve(TOY, backend=module(1)["Mine"](), **options)
    assert_frame_equal(other.results, of("Mine", both))
    assert_frame_equal(ss.curve(TOY, backend="smo", **options).results, first.results)


def test_a_new_folder_takes_nothing_from_those_beside_it(tmp_path, monkeypatch, module):
    monkeypatch.chdir(tmp_path)
    first = ss.curve(TOY, backend=module(1)["Mine"](), **SMALL)
    mine = module(1)
    assert ss.compare(TOY, backend=["smo", mine["Mine"]()], **SMALL).folder != first.folder
    assert len(mine["calls"]) == 2


def test_a_scorer_from_a_notebook_is_computed_again(tmp_path):
    cell = {"__name__": "__main__"}
    exec(CODE.format(score=1), cell)
    for _ in range(2):
        run = ss.curve(TOY, backend=cell["Mine"](), out=tmp_path, **SMALL)
    assert len(cell["calls"]) == 4
    assert any("its code is in no file" in note for note in run.notes)


def test_a_scorers_own_fingerprint_counts(tmp_path, module):
    mine = module(1)
    for checkpoint, calls in (("a", 2), ("a", 2), ("b", 4)):
        ss.curve(TOY, backend=mine["Checkpointed"](checkpoint), out=tmp_path, **SMALL)
        assert len(mine["calls"]) == calls


def test_changed_built_in_code_gives_new_fits_only_where_it_is_used(tmp_path, monkeypatch):
    options = SMALL | {"backend": ["smo", "gp"], "out": tmp_path}
    first, read = ss.compare(TOY, **options), own_code._text
    edited = own_code.ROOT / "scorer/process/process.py"
    monkeypatch.setattr(own_code, "_text", lambda path: read(path) + "#" * (path == edited))
    monkeypatch.setattr(fingerprint, "code_digest", own_code.code_digest.__wrapped__)
    again = ss.compare(TOY, **options)
    assert_frame_equal(of("smo", again), of("smo", first))  # to the very seconds
    assert not set(of("gp", again)["seconds"]) & set(of("gp", first)["seconds"])


@pytest.mark.parametrize("is_changed", [False, True])
def test_after_an_upgrade_a_run_resumes_and_loses_nothing(tmp_path, is_changed):
    first = ss.curve(TOY, backend="smo", out=tmp_path, **SMALL)
    manifest = json.loads((tmp_path / "run.json").read_bytes())
    manifest["versions"]["shortscore"] = "0.0.1"
    if is_changed:
        manifest["fingerprints"]["backend"]["smo"] = ["that of other code"]
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    again = ss.compare(TOY, backend=["smo", "nearest-answer"], out=tmp_path, **SMALL)
    assert of("smo", again).equals(first.results) != is_changed
    assert "version:0.0.1" not in again.report.read_text(encoding="utf-8")
    if is_changed:
        assert_frame_equal(ss.report(tmp_path / "version-0.0.1").results, first.results)


def test_a_folder_of_format_1_gains_measures_and_a_backend(tmp_path):
    options = {"strategy": ["random", "coverage", "active"], "sizes": "8,16,all", "repeats": 2}
    folder = shutil.copytree(RELEASED / "compare-run", tmp_path / "run")
    ss.curve(TOY, out=tmp_path / "now", **SMALL)
    manifest = json.loads((folder / "run.json").read_bytes())
    manifest["versions"] = json.loads((tmp_path / "now/run.json").read_bytes())["versions"]
    (folder / "run.json").write_text(json.dumps(manifest))
    backends = ["gp", "gp:spread=false"]
    run = ss.compare(RELEASED / "whole.csv", backend=backends, out=folder, jobs=1, **options)
    assert set(run.results["backend"]) == set(backends)
    assert not run.results["accuracy"].has_nulls()
    then, now = (pl.read_parquet(f / "fits.parquet") for f in (RELEASED / "compare-run", folder))
    assert_frame_equal(now.filter(pl.col("backend") != backends[1]).select(then.columns), then)
