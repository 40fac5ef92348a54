import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from shortscore.formats.tables.frames import to_frame
from shortscore.formats.tables.sheet import Sheet, SheetColumn
from shortscore.support.messages import ShortscoreError

CELLS = {"id": [7, None, 8], "text": ["salt", None, "NA"], "score": [2.0, float("nan"), 1 / 3]}
RESULTS = [
    SheetColumn("predicted", [1, None], "result"),
    SheetColumn("review", [True, False], "result"),
    SheetColumn("label", ["2", ""], "result"),
]


def sheet_of(table, new, rows=None):
    picked = range(len(table.row_numbers)) if rows is None else rows
    own = [
        SheetColumn(
            name, [table.columns[c][r] for r in picked], "name" if name == "id" else "other", c
        )
        for c, name in enumerate(table.header)
    ]
    return Sheet([*own, *new], table, rows)


@pytest.mark.parametrize(
    "make", [pd.DataFrame, lambda c: pd.DataFrame(c).convert_dtypes(), pl.DataFrame, pl.LazyFrame]
)
def test_a_frame_is_read_as_text_without_its_blank_rows(read, make):
    table = read(make(CELLS))
    assert table.columns == [["7", "8"], ["salt", "NA"], ["2", "0.3333333333333333"]]
    assert table.where(1, 1) == "the DataFrame, row 2, column 'text'"


@pytest.mark.parametrize("kind", ["float32", "Float32", "polars"])
def test_short_floats_gain_no_digits(read, kind):
    cells = {"score": [0.1, None, 6.626e-34]}
    if kind == "polars":
        frame = pl.DataFrame(cells, {"score": pl.Float32})
    else:
        frame = pd.DataFrame(cells, dtype=kind)
    assert read(frame).columns == [["0.1", "6.626e-34"]]


@pytest.mark.parametrize("source", [None, 3, b"a.csv", [["text"]], pd.Series(["a"])])
def test_other_types_are_refused(read, source):
    with pytest.raises(TypeError, match="path of a file, or a pandas or polars DataFrame"):
        read(source)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_an_empty_frame_is_refused(read, make):
    with pytest.raises(ShortscoreError, match="the DataFrame is empty"):
        read(make({"text": []}))


def test_a_pandas_frame_comes_back_with_its_index_types_and_blank_rows(read):
    frame = pd.DataFrame(CELLS, index=[5, 5, 1]).astype({"text": "category", "id": "Int8"})
    before = frame.copy()
    expected = frame.assign(
        predicted=pd.array([1, None, None], "Float64"),
        review=pd.array([True, None, False], "boolean"),
        label=pd.array(["2", None, None], "string"),
    )
    result = to_frame(sheet_of(read(frame), RESULTS))
    pd.testing.assert_frame_equal(result, expected)
    result.iloc[0, 2] = 9
    pd.testing.assert_frame_equal(frame, before)


def test_a_polars_frame_comes_back_with_its_types_and_blank_rows(read):
    frame = pl.DataFrame(CELLS, schema_overrides={"id": pl.Int8})
    expected = frame.with_columns(
        predicted=pl.Series([1.0, None, None]),
        review=pl.Series([True, None, False]),
        label=pl.Series(["2", None, None]),
    )
    assert_frame_equal(to_frame(sheet_of(read(frame), RESULTS)), expected)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_picked_rows_are_those_of_the_frame(read, make):
    result = to_frame(sheet_of(read(make(CELLS)), [SheetColumn("stands_for", [4, 3])], [1, 0]))
    assert list(result["text"]) == ["NA", "salt"]
    assert list(result["stands_for"]) == [4, 3]


def test_a_named_index_and_odd_column_names_are_read_and_kept(read):
    index = pd.Index(["s1", "s2"], name="id")
    frame = pd.DataFrame([["a", 1, 2, 3], ["b", 4, 5, 6]], index, ["text", 0, "x", "x"])
    table = read(frame)
    assert (table.header, table.columns[0]) == (["id", "text", "0", "x", "x"], ["s1", "s2"])
    result = to_frame(sheet_of(table, RESULTS[:1]))
    assert list(result.columns) == ["text", 0, "x", "x (2)", "predicted"]
    assert result.loc["s2", "x (2)"] == 6


def test_from_a_file_only_plain_numbers_become_numbers(read, saved):
    table = read(saved("id,text,score,room\n1,a,1.5,007\n2,b,,12\n"))
    assert to_frame(sheet_of(table, [])).rows() == [("1", "a", 1.5, "007"), ("2", "b", None, "12")]
