import os
from pathlib import Path

import pytest

from shortscore.support.content_cache import cached

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes")


@pytest.fixture(autouse=True)
def open_to_all_by_default():
    before = os.umask(0)
    yield
    os.umask(before)


def test_all_that_commands_write_is_for_its_owner_alone(shortscore, spoon, tables, empty_cache):
    tables[1]("answers.csv", spoon)
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,2\n"
    Path("book.csv").write_text(f"{header}Student 01,{spoon[0]['id']},,,A,\n")
    Path("scored.csv").write_text("the teacher's own")
    shortscore("select", "answers.csv", "-n", 3, "-o", "sheet.xlsx")
    shortscore("train", "answers.csv", "-o", "quiz.model")
    shortscore("score", "answers.csv", "-o", "scored.csv")
    shortscore("gradebook", "scored.csv", "--into", "book.csv", "--unscaled", "-o", "upload.csv")
    small = ["answers.csv", "--features=hashed"]
    shortscore("curve", *small, "--backend=gp", "--sizes=8", "--repeats=2", "--jobs=1", "--out=run")
    shortscore("export", *small, "--format=arff", "--out=exported")
    list(cached("replies", ["an answer"], lambda texts: [b"2"]))
    written = {str(path) for path in Path().rglob("*") if path.is_file()}
    assert {"scored.kept-1.csv", "run/run.json", "cache/results/replies.sqlite"} <= written
    assert {name for name in written if Path(name).stat().st_mode & 0o077} == {
        "answers.csv",
        "book.csv",
    }
    assert not Path("run").stat().st_mode & 0o077


def test_a_cache_that_was_open_is_closed(empty_cache):
    (empty_cache / "results").mkdir(parents=True)
    list(cached("replies", ["an answer"], lambda texts: [b"2"]))
    assert not (empty_cache / "results").stat().st_mode & 0o077
