"""The benchmark's functions on DataFrames and corpora, and on arguments of the wrong type."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import shortscore
from shortscore import Answer, Corpus, Prompt, ShortscoreError

QUICK = {"features": "word-ngrams", "sizes": [8, "all"], "repeats": 2, "jobs": 1}
TEXTS = ["it freezes", "it melts"]
COLUMNS = {
    "prompt": ["Q1"] * 24 + ["Q2"],
    "text": [f"{TEXTS[n % 2]} {n}" for n in range(25)],
    "score": [n % 2 for n in range(25)],
}
ANSWERS = [Answer(f"a{n}", f"{TEXTS[n % 2]} {n}", n % 2) for n in range(16)]
PROMPT = Prompt("1", ANSWERS[:12], ANSWERS[12:], ["wrong", "right"])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_on_a_data_frame_gives_that_kind_back_with_its_notes_and_resumes():
    first = shortscore.curve(pd.DataFrame(COLUMNS), **QUICK)
    assert isinstance(first.table, pd.DataFrame) and isinstance(first.results, pl.DataFrame)
    assert first.table["size"].tolist() == first.results["size"].to_list() == [18, 8, 8]
    assert any("'Q2': fewer than 10 graded answers" in note for note in first.notes)

    again = shortscore.curve(pl.DataFrame(COLUMNS), **QUICK)
    assert again.folder == first.folder and again.table.equals(first.results)
    assert any("3 fits are done" in note for note in again.notes)

    changed = pl.DataFrame(COLUMNS).with_columns(score=1 - pl.col("score"))
    with pytest.raises(ShortscoreError, match="other data"):
        shortscore.curve(changed, out=first.folder, **QUICK)


def test_a_corpus_keeps_its_split_and_numpy_numbers_are_numbers():
    run = shortscore.compare(
        Corpus("mine", [PROMPT, replace(PROMPT, id="2")]),
        backend=("smo", "linear-svc"),
        prompt=[1],
        seed=np.int64(3),
        out="x",
        **QUICK | {"sizes": np.array([12]), "repeats": np.int8(1)},
    )
    assert run.folder == Path("x")
    assert run.results.select("prompt", "size", "qwk").rows() == [("1", 12, 1.0)] * 2
    assert run.results["predictions"].to_list() == [[0, 1, 0, 1]] * 2


def test_export_without_a_folder_writes_nothing():
    frame, test = pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS).head(4)
    kept = shortscore.export(frame, test=test, features="length", scale=[0, 1, 2])
    assert not kept.files and not list(Path().iterdir())
    assert "{0,1,2}" in kept.texts["Q1-train.arff"]
    assert kept.texts["Q1-test.arff"].partition("@data\n")[2].count("\n") == 4
    assert any("Q2" in note for note in kept.notes)
    written = shortscore.export(frame, test=test, features="length", scale="0,1,2", out="arff")
    assert {path.name: path.read_text() for path in written.files} == kept.texts


def test_export_keeps_a_file_that_is_not_its_own():
    Path("1-train.arff").write_text("by hand")
    shortscore.export(Corpus("mine", [PROMPT]), features="length", out=".")
    assert "by hand" in [path.read_text() for path in Path().iterdir()]


def test_a_corpus_to_test_on_gives_its_test_answers():
    test = Corpus("mine", [replace(PROMPT, id="Q1", score_names=["0", "1"])])
    run = shortscore.curve(pl.DataFrame(COLUMNS), test=test, **QUICK | {"sizes": "all"})
    assert run.results.select("size", "predictions").rows() == [(24, [0, 1, 0, 1])]


def test_a_data_frame_is_not_tested_on_itself():
    frame = pd.DataFrame(COLUMNS)
    with pytest.raises(ShortscoreError, match="itself"):
        shortscore.curve(frame, test=frame)


@pytest.mark.parametrize(
    ("prompts", "message"),
    [
        ([], "has no prompts"),
        ([PROMPT, PROMPT], "2 prompts with the id '1'"),
        ([replace(PROMPT, train=[])], "no training answers"),
        ([replace(PROMPT, test=[])], "no test answers"),
        *(
            ([replace(PROMPT, test=[Answer("odd", "text", score)])], "Answer odd .* has the score")
            for score in (2, -1, 0.5, None, "1", float("nan"))
        ),
        ([replace(PROMPT, train=[Answer("odd", "text", 0, (5,))])], "has the score 5"),
    ],
)
@pytest.mark.parametrize("function", ["curve", "export"])
def test_a_corpus_that_cannot_be_fitted_is_refused(function, prompts, message):
    with pytest.raises(ShortscoreError, match=message):
        getattr(shortscore, function)(Corpus("mine", prompts))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: shortscore.curve([1, 2]), "data must be a string, a path, a pandas or polars"),
        (lambda: shortscore.curve(None), "data must be"),
        (lambda: shortscore.curve("sample", repeats="3"), "repeats must be a whole number"),
        (lambda: shortscore.curve("sample", sizes=[8.5]), "sizes must be"),
        (lambda: shortscore.curve("sample", out=3), "out must be a string, a path or None"),
        (lambda: shortscore.curve("sample", repeat=3), "unexpected keyword argument 'repeat'"),
        (lambda: shortscore.compare("sample", backend=3), "backend must be a list"),
        (lambda: shortscore.compare("sample", backend=["smo", 1]), "backend must be a list"),
        (lambda: shortscore.export("sample", numeric="no"), "numeric must be True or False"),
        (lambda: shortscore.demo(seed=1.5), "seed must be a whole number"),
        (lambda: shortscore.reproduce(budget=1), "budget must be 'quick', 'standard' or"),
        (lambda: shortscore.report(7), "folder must be"),
        (lambda: shortscore.curve(Corpus("mine", [{"id": "1"}])), "must each be a Prompt"),
        (lambda: shortscore.curve(Corpus("mine", [replace(PROMPT, test=None)])), "must be a list"),
    ],
)
def test_a_wrong_type_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()
    assert not list(Path().iterdir())


def test_a_wrong_choice_is_bad_input_and_a_lone_name_is_a_list():
    with pytest.raises(ShortscoreError, match="'arff', 'samples' or 'model', not str 'csv'"):
        shortscore.export("sample", format="csv")
    with pytest.raises(ShortscoreError, match="two different backends"):
        shortscore.compare("sample", backend="smo")
