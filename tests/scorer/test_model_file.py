import io
import json
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest

from shortscore.scorer.saved_models.fields import from_fields, to_fields
from shortscore.scorer.saved_models.formats import ModelIndex

RELEASED = Path(__file__).parents[1] / "released"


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


@pytest.mark.parametrize(
    ("name", "options"), [("quiz", []), ("embeddings", []), ("hints", ["--hint-column=hint"])]
)
def test_a_released_model_still_gives_its_scores_and_flags(shortscore, tables, name, options):
    stored, model = RELEASED / f"{name}-scored.csv", RELEASED / f"{name}.model"
    shortscore("score", stored, "--model", model, *options, "--review=0.2", "-o", "again.csv")
    for was, now in zip(tables[0](stored), tables[0]("again.csv"), strict=True):
        assert float(now.pop("confidence")) == pytest.approx(
            float(was.pop("confidence")), abs=0.002
        )
        assert {column: now[column] for column in was} == was


def released_fields():
    with zipfile.ZipFile(RELEASED / "hints.model") as archive:
        (entry,) = msgspec.json.decode(archive.read("model.json"), type=ModelIndex).questions
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        return entry, {name[2:-4]: np.load(io.BytesIO(archive.read(name))) for name in members}


def test_a_model_is_stored_as_the_release_stored_it():
    entry, arrays = released_fields()
    again, written = to_fields(from_fields(entry, arrays, None))
    assert again == entry and written.keys() == arrays.keys()
    for name, values in arrays.items():
        np.testing.assert_array_equal(written[name], values, name, strict=True)


def test_damaged_arrays_are_refused():
    entry, arrays = released_fields()
    changes = [
        ("checks/constants", arrays["checks/constants"] + 1),
        ("checks/stems", arrays["checks/stems"][::-1]),
        ("checks/pairs", arrays["checks/pairs"] + 2**22),
        ("checks/users", arrays["checks/users"][1:]),
        ("checks/grammar", arrays["checks/grammar"] + 50),
        ("checks/affinities", arrays["checks/affinities"] * 0),
        ("checks/most_disorder", np.array(np.nan)),
        ("checks/new_pairs", np.array(1.0)),
        *((name, values.astype(str)) for name, values in arrays.items()),
        *((name, values[None]) for name, values in arrays.items()),
    ]
    for name, values in changes:
        with pytest.raises(ValueError, match=r"does not fit|other constants"):
            from_fields(entry, arrays | {name: values}, None)
    for lost in arrays:
        with pytest.raises(KeyError, match=lost):
            from_fields(entry, {name: arrays[name] for name in arrays.keys() - {lost}}, None)


def test_the_same_answers_are_selected_as_by_the_release(shortscore, tables):
    shortscore("select", RELEASED / "answers.csv", "-n", 8, "-o", "sheet.csv")
    assert tables[0]("sheet.csv") == tables[0](RELEASED / "sheet.csv")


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
    Path("quiz.model").write_bytes((RELEASED / "quiz.model").read_bytes())
    rewrite("quiz.model", member, content)
    command = ["score", RELEASED / "quiz-scored.csv", "--model=quiz.model", "-o", "o.csv"]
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
        Path("quiz.model").write_bytes((RELEASED / "quiz.model").read_bytes())
    index = json.loads(zipfile.Path("quiz.model", "model.json").read_bytes())
    tables[1]("in.csv", [row | {"prompt": index["questions"][0]["id"]} for row in spoon])
    EDITS[edit](index["questions"][0])
    rewrite("quiz.model", "model.json", json.dumps(index))
    assert (
        "damaged"
        in shortscore("score", "in.csv", "--model=quiz.model", "-o", "o.csv", status=2).err
    )


def test_training_again_over_a_damaged_model_works(shortscore, tables, spoon):
    tables[1]("in.csv", spoon)
    Path("quiz.model").write_bytes((RELEASED / "quiz.model").read_bytes()[1000:])
    shortscore("train", "in.csv", "-o", "quiz.model")
    assert "Written" in shortscore("score", "in.csv", "--model=quiz.model", "-o", "o.csv").out
