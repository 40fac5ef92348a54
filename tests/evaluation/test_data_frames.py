import pandas as pd
import polars as pl
import pytest

from shortscore import ShortscoreError, evaluate
from shortscore.datasets.sample import BundledSample

SCORES = {
    "question": ["a", "a", "a", "a", "b", "b", "b"],
    "human": [0, 1, 3, 3, 0, 1, None],
    "system": [0, 1, 1, 3, 0, 1, 1],
    "second": [0, 1, 3, 3, None, None, None],
    "school": ["007", "7", "007", "7", "007", "7", "7"],
}
OPTIONS = {"human": "human", "system": "system", "human2": "second", "by": ["school"]}


@pytest.fixture
def file(tmp_path):
    pl.DataFrame(SCORES).write_csv(tmp_path / "scores.csv")
    return tmp_path / "scores.csv"


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_the_files_figures_in_a_frame_of_its_kind(file, kind):
    found = evaluate(kind(SCORES), **OPTIONS)
    assert found.as_dict() == evaluate(file, **OPTIONS).as_dict()
    table = found.table
    assert isinstance(table, kind)
    assert list(table["by"]) == ["", "question", "question", *["school"] * 6]
    assert list(table["group"]) == ["all", "a", "b", *["007", "7"] * 3]
    assert list(table["within"]) == [*[""] * 5, "a", "a", "b", "b"]
    assert list(table["n"]) == [6, 4, 2, 3, 3, 2, 2, 1, 1]
    assert (table["qwk"][1], table["qwk_drop"][1]) == pytest.approx((0.68, 0.32))
    assert table["human_human_qwk"][1] == 1


def test_a_file_gives_a_polars_table_and_its_notes(file):
    found = evaluate(str(file), **OPTIONS)
    assert found.table["prmse"].is_null().to_list()[1:3] == [False, True]
    assert "Left out for lack of a score: 1 row (1 in 'human')." in found.notes


def test_notes_on_reading_the_file_are_kept(tmp_path):
    (tmp_path / "old.csv").write_bytes("name,human,system\né,0,0\nb,1,1\n".encode("cp1252"))
    found = evaluate(tmp_path / "old.csv", human="human", system="system")
    assert any("1252" in note for note in found.notes)
    assert found.as_dict()["notes"] == found.notes


def test_a_corpus_is_refused():
    with pytest.raises(ShortscoreError, match="no system's scores"):
        evaluate(BundledSample().load(None), human="human", system="system")


@pytest.mark.parametrize(
    ("name", "value"), [("human", 1), ("by", [0]), ("score_range", 4), ("seed", "x")]
)
def test_a_wrong_type_is_refused_by_its_name(file, name, value):
    with pytest.raises(TypeError, match=name):
        evaluate(file, **OPTIONS | {name: value})
    with pytest.raises(TypeError, match="DataFrame"):
        evaluate(SCORES, **OPTIONS)
