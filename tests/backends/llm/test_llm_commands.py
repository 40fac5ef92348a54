"""Whole runs against the stub server."""

from pathlib import Path

import polars as pl
import pytest

from shortscore import ShortscoreError, curve

KEY = "sk-test-0123456789"
ANSWERS = ["prompt,text,score,split"] + [
    f"q,{'right' if n % 2 else 'wrong'} {n},{n % 2},{'train' if n < 30 else 'test'}"
    for n in range(40)
]


@pytest.fixture
def run(shortscore, stub, monkeypatch):
    monkeypatch.setenv("SHORTSCORE_LLM_KEY", KEY)
    Path("answers.csv").write_text("\n".join(ANSWERS))
    options = ["--backend", "llm:org/m:8b", "--llm-url", stub.url, "--sizes", "0,4", "--repeats", 2]
    return lambda *more, status=0: shortscore(
        "curve", "answers.csv", *options, *more, status=status
    )


def test_a_run_says_what_it_sends_and_records_what_came_back(run, stub):
    stub.reply = lambda answer: "Hm." if answer == "wrong 30" else str(int("right" in answer))
    printed = run("--out", "first", "--jobs", 1)
    assert f"up to 30 requests to org/m:8b at {stub.url}" in printed.err
    fits = pl.read_csv("first/results.csv")
    assert set(fits.select("accuracy", "unscored", "tokens").rows()) == {(1, 1, 70)}
    assert len(stub.requests) == 30
    assert not any(KEY.encode() in file.read_bytes() for file in Path("first").rglob("*.*"))


def test_a_wrong_key_stops_the_run(run, stub):
    stub.reply = lambda _: (401, KEY, {})
    printed = run("--jobs", 1, status=2)
    assert "refused access" in printed.err
    assert KEY not in printed.err + printed.out
    assert len(stub.requests) <= 4


def test_python_stops_at_the_cap(stub, tmp_path):
    with pytest.raises(ShortscoreError, match="the cap is 5,000"):
        curve("sample", backend="llm:m", llm_url=stub.url, out=tmp_path / "run")
    assert not stub.requests
