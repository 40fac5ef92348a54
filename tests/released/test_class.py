"""A whole class's project, against what the release that wrote it gave out."""

import io
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from starlette.testclient import TestClient

import shortscore
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.project import Project
from shortscore.web.app import create_app
from shortscore.web.context import Workspace

HERE = Path(__file__).parent
FACTS = json.loads((HERE / "class.json").read_bytes())
# The release did not say there that the quiz system had scored the multiple-choice question.
REWORDED = ["1: Which is a metal?: given by", "scored_by: 1: Which is a metal?"]


@pytest.fixture
def path(tmp_path, empty_cache):
    return Path(shutil.copy(HERE / "class.shortscore", tmp_path))


@pytest.fixture
def get(path):
    workspace = Workspace(Project.open(path))
    yield TestClient(create_app(workspace, path.parent)).get
    workspace.close()


def cells(content):
    return pl.read_csv(io.BytesIO(content), infer_schema=False).drop(REWORDED, strict=False)


def test_its_grades_and_comments(path):
    with Project.open(path) as project:
        assert [project.question(number).grades for number in (0, 1)] == FACTS["grades"]
        assert {str(at): text for at, text in project.comments(1).items()} == FACTS["comments"]


@pytest.mark.parametrize("kind", ["totals", "scored"])
def test_its_frozen_scores(get, kind):
    released = cells((HERE / f"class-{kind}.csv").read_bytes())
    now = cells(get(f"/finish/download/{kind}.csv").content)
    assert now.select(pl.exclude("^(your_score|as_written).*$")).equals(
        released.select(pl.exclude("^your_score.*$"))
    )


def test_nothing_differs_from_its_last_freeze_and_the_first_is_remembered(get):
    assert "Student 06" not in get("/students?show=changed").text
    assert "Student 06" in get("/students").text
    assert "it was frozen at <bdi>0</bdi>" in get("/students/2").text
    assert "it was frozen at <bdi>2</bdi>" in get("/students/5").text


def test_its_signed_bound(get):
    bound = FACTS["bound"]
    assert f"Signed off with at most {bound['most_wrong']}" in get("/finish").text
    record = " ".join(get("/record").text.split())
    assert f"{bound['drawn']} were drawn at random, and {bound['wrong']}" in record
    assert bound["signed_by"] in record


def test_the_gradebook_gets_its_totals_and_leaves_it_as_it_is(path, saved):
    rows = "".join(f"Student {n:02},{500 + n},A,\n" for n in range(1, 71))
    book = saved(f"Student,ID,Section,Quiz (1)\nPoints Possible,,,3\n{rows}", "book.csv")
    released = pl.read_csv(HERE / "class-totals.csv")["Total (out of 3)"].to_list()
    table = shortscore.gradebook(path, into=book).table.sort("student")
    assert table["grade"].to_list() == released
    assert path.read_bytes() == (HERE / "class.shortscore").read_bytes()


def test_its_scored_copy_gives_the_same_totals():
    released = pl.read_csv(HERE / "class-totals.csv")["Total (out of 3)"].to_list()
    totals = scored_totals(HERE / "class-scored.csv", ReadOptions(), "last")
    assert [None if totals.holds_back(own) else own.points for own in totals.students] == released
