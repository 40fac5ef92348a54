import json
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
from filelock import FileLock
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

import shortscore
from shortscore import Answer, Corpus, Prediction, Prompt, ShortscoreError
from shortscore.api.cli.main import run

TRAIN = [Answer(f"r{n}", f"water moves through the membrane {n}", 2) for n in range(6)]
TRAIN += [Answer(f"w{n}", f"the cell is <b>round</b> {n}", 0) for n in range(6)]
TEST = [Answer(f"t{n}", text, n % 2) for n, text in enumerate(["a, b", "c", "d", "e"])]
PROMPT = Prompt("p", TRAIN, TEST, ["0", "1", "2"], "How does <i>water</i> move?")
CORPUS = Corpus("cells", [PROMPT])


@dataclass
class MarksCommas:
    """Gives every answer the middle score."""

    def prepare_text(self, task):
        self.task = task
        return self

    def fit_predict(self, rows, labels):
        assert self.task.wants_marks
        assert len(rows) == 8
        marks = ["a list" * ("," in text) for text in self.task.test]
        return Prediction(np.ones(len(marks)), marks=marks)


class Broken:
    def prepare_text(self, task):
        raise RuntimeError("no licence")


def attack(out, backend, data=CORPUS, **options):
    options = {"grades": 8, "per_attack": 4, "jobs": 1} | options
    return shortscore.attack(data, backend=backend, out=out, **options)


def test_shares_are_those_worked_out_by_hand(tmp_path):
    result = attack(tmp_path, {"commas": MarksCommas(), "broken": Broken()})
    measures = ["credited", "credited_unmarked", "marked", "mean_score"]
    shares = {kind: tuple(rest) for kind, *rest in result.table.select("kind", *measures).rows()}
    assert shares["keyword list"] == (1, 1, 0, 0.5)
    assert shares["keyword list with commas"] == (1, 0, 1, 0.5)
    assert shares["honest"] == (1, 0.75, 0.25, 0.5)
    assert shares["honest, lowest score"] == (1, 0.5, 0.5, 0.5)
    assert result.notes == ["broken failed on prompt p: RuntimeError: no licence"]

    page = result.report.read_text(encoding="utf-8")
    assert "It flags 25% of honest answers." in page
    assert "<b>round" not in page
    assert "<i>water" not in page
    assert json.loads((tmp_path / "attack.json").read_text())["format"] == 1
    assert pl.read_parquet(tmp_path / "answers.parquet").equals(result.answers)


def test_workers_change_nothing_for_any_kind_of_backend(tmp_path):
    backends = ["svr:features=hashed", make_pipeline(CountVectorizer(), Ridge())]
    data = replace(CORPUS, prompts=[PROMPT, replace(PROMPT, id="q")])
    alone, shared = (attack(tmp_path, backends, data, jobs=jobs) for jobs in (1, 2))
    assert alone.notes == []
    assert alone.answers.equals(shared.answers)
    assert alone.table.filter(kind="shuffled top answer")["credited"].to_list() == [1, 1]


def test_the_command_prints_its_answer(tmp_path, capsys):
    flags = "--backend gp --grades 20 --class-size 60 --gamed-share 0.1 --per-attack 2 --jobs 1"
    assert run(["attack", "sample", *flags.split(), "--out", str(tmp_path)]) == 0
    assert "Credited and unflagged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grades": 601}, "--grades"),
        ({"gamed_share": 5}, "--gamed-share"),
        ({"per_attack": 0}, "--per-attack"),
        ({"seed": -1}, "--seed"),
        ({"backend": []}, "needs a backend"),
        ({"backend": Broken()}, "Every fit failed.*no licence"),
        ({"data": Corpus("labels", [replace(PROMPT, ordered=False)])}, "no order"),
        ({"data": Corpus("unseen", [replace(PROMPT, train=[])])}, "training answers"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(ShortscoreError, match=message):
        attack(tmp_path, **{"backend": "gp"} | options)
    assert not any(tmp_path.iterdir())


def test_other_files_are_not_overwritten(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(ShortscoreError, match="another --out"):
        attack(tmp_path, "gp")
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_folder_that_another_run_is_writing_to_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(ShortscoreError, match="Another run"):
        attack(tmp_path, "gp")
