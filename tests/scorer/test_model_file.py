import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

FORMAT_1 = Path(__file__).parents[1] / "released"


def rewrite(path, name, content):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, stored in (members | {name: content}).items():
            archive.writestr(member, stored)


@pytest.mark.parametrize("graded", [60, 210])  # the larger has key terms too
def test_a_saved_model_scores_as_the_fresh_one(shortscore, scored, sample, graded):
    rows = [row for row in sample if row["prompt"] == "dissolve"]
    rows = rows[:graded] + [row | {"score": ""} for row in rows[graded:]]
    fresh, _ = scored(rows)
    shortscore("train", "in.csv", "-o", "quiz.model")
    assert scored(rows, "--model=quiz.model")[0] == fresh


@pytest.mark.parametrize("name", ["quiz", "embeddings"])
def test_a_model_of_format_1_still_gives_its_scores(shortscore, tables, name):
    stored = FORMAT_1 / f"{name}-scored.csv"
    shortscore("score", stored, "--model", FORMAT_1 / f"{name}.model", "-o", "again.csv")
    for was, now in zip(tables[0](stored), tables[0]("again.csv"), strict=True):
        assert float(now.pop("confidence")) == pytest.approx(
            float(was.pop("confidence")), abs=0.002
        )
        assert {column: now[column] for column in was} == was


def test_the_same_answers_are_selected_as_by_the_release(shortscore, tables):
    shortscore("select", FORMAT_1 / "answers.csv", "-n", 8, "-o", "sheet.csv")
    assert tables[0]("sheet.csv") == tables[0](FORMAT_1 / "sheet.csv")


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def pickled():
    content = io.BytesIO()
    np.save(content, np.array([Trap()], dtype=object))
    return content.getvalue()


@pytest.mark.parametrize(
    ("member", "content", "message"),
    [
        ("0/Space.counts.npy", pickled(), "damaged"),
        ("0/Space.counts.npy", b"", "damaged"),
        ("model.json", json.dumps({"format": 99}), "later shortscore"),
        ("model.json", "[]", "damaged"),
    ],
)
def test_a_bad_model_is_refused_and_runs_nothing(shortscore, member, content, message):
    Path("quiz.model").write_bytes((FORMAT_1 / "quiz.model").read_bytes())
    rewrite("quiz.model", member, content)
    command = ["score", FORMAT_1 / "quiz-scored.csv", "--model=quiz.model", "-o", "o.csv"]
    assert message in shortscore(*command, status=2).err
    assert not Path("sprung").exists()


def other_level(entry):
    entry["levels"][entry["learned"][0]] = (entry["levels"][entry["learned"][0]] + 1) % 3


EDITS = {
    "a grade": other_level,
    "a level past the scale": lambda entry: entry["levels"].__setitem__(0, 9),
    "a text": lambda entry: entry["texts"].__setitem__(entry["learned"][0], "zzz"),
    "fewer learned": lambda entry: entry["learned"].pop(),
    "a longer scale": lambda entry: entry["scale"].append(3),
    "a reversed scale": lambda entry: entry["scale"].reverse(),
    "an encoder": lambda entry: entry.update(embeddings="default"),
    "no percentiles": lambda entry: entry.update(confidence_percentiles=[]),
    "a word for a number": lambda entry: entry.update(unlike_below="low"),
    "no id": lambda entry: entry.update(id=None),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("is_new", [False, True])
def test_a_model_whose_json_and_arrays_disagree_is_refused(shortscore, tables, spoon, edit, is_new):
    tables[1]("in.csv", spoon)
    if is_new:
        shortscore("train", "in.csv", "-o", "quiz.model")
    else:
        Path("quiz.model").write_bytes((FORMAT_1 / "quiz.model").read_bytes())
    index = json.loads(zipfile.Path("quiz.model", "model.json").read_bytes())
    EDITS[edit](index["questions"][0])
    rewrite("quiz.model", "model.json", json.dumps(index))
    assert (
        "damaged"
        in shortscore("score", "in.csv", "--model=quiz.model", "-o", "o.csv", status=2).err
    )


def test_training_again_over_a_damaged_model_works(shortscore, tables, spoon):
    tables[1]("in.csv", spoon)
    Path("quiz.model").write_bytes((FORMAT_1 / "quiz.model").read_bytes()[1000:])
    shortscore("train", "in.csv", "-o", "quiz.model")
    assert "Written" in shortscore("score", "in.csv", "--model=quiz.model", "-o", "o.csv").out
