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


def test_a_model_of_format_1_still_gives_its_scores(shortscore, tables):
    stored = FORMAT_1 / "quiz-scored.csv"
    shortscore("score", stored, "--model", FORMAT_1 / "quiz.model", "-o", "again.csv")
    for was, now in zip(tables[0](stored), tables[0]("again.csv"), strict=True):
        assert float(now.pop("confidence")) == pytest.approx(
            float(was.pop("confidence")), abs=0.002
        )
        assert now == was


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
        ("model.json", json.dumps({"format": 2}), "later shortscore"),
        ("model.json", "[]", "damaged"),
    ],
)
def test_a_bad_model_is_refused_and_runs_nothing(shortscore, member, content, message):
    Path("quiz.model").write_bytes((FORMAT_1 / "quiz.model").read_bytes())
    rewrite("quiz.model", member, content)
    command = ["score", FORMAT_1 / "quiz-scored.csv", "--model=quiz.model", "-o", "o.csv"]
    assert message in shortscore(*command, status=2).err
    assert not Path("sprung").exists()
