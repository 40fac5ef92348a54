import random
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from shortscore.formats.tables.sheet import SheetColumn
from shortscore.formats.tables.xlsx_writing import workbook_bytes
from shortscore.support.messages import ShortscoreError

CASES = Path(__file__).parent / "cases"
ROWS = [["id", "text"], ["s1", "salt"], [], ["s2", ' r="B9" t="e"']]


def edited(path, old, new):
    """Changes the XML of a workbook, to get what other programs write."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def with_cells(path, cells):
    book = openpyxl.load_workbook(path)
    for place, value in cells.items():
        book.active[place] = value
        book.active[place].fill = PatternFill("solid", fgColor="FFFF00")
    book.save(path)
    return path


def test_an_error_cell_keeps_its_text_and_is_listed(read):
    table = read(CASES / "error-cell.xlsx")
    assert table.columns[1][16] == "#NAME?"
    assert table.damaged == {(16, 1)}


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#REF!", "#SPILL!", "#ERROR!"])
def test_errors_of_every_kind_are_found_below_a_title(read, saved, error):
    path = saved([["Quiz"], [], [None, "id", "text"], [None, "s1", "ok"], [None, "s2", "#NUM!"]])
    table = read(edited(path, b"#NUM!", error.encode()))
    assert table.columns[1] == ["ok", error]
    assert table.damaged == {(1, 1)}


@pytest.mark.parametrize("error", ["#NAME?", "#WERT!", "#NOM ?", "#¿NOMBRE?", "#ИМЯ?", "Err:509"])
def test_errors_that_a_spreadsheet_saved_as_text_are_listed(read, saved, error):
    table = read(saved(f"id;text\n1;#1\n2;{error}\n3;#YOLO!\n4;it shows #NAME?\n5;1:500\n"))
    assert table.damaged == {(1, 1)}


def test_a_very_small_number_is_kept(read):
    assert read(CASES / "small-number.xlsx").columns[1][16] == "6.626e-34"


def test_numbers_keep_the_digits_that_a_spreadsheet_shows(read, saved):
    shown = ["6.022e+23", "-1.6e-19", "0.00001", "3.14159265358979", "1234567890123456", "1e+300"]
    path = saved([["text"], *([float(number)] for number in shown), [0.25]])
    table = read(edited(path, b"0.25", b"0.30000000000000004"))
    assert table.columns == [[*shown, "0.3"]]


def test_a_space_in_the_last_cell_of_the_sheet_changes_nothing(read):
    table = read(CASES / "far-cell.xlsx")
    assert table.header == ["id", "text", "score"]
    assert table.row_numbers == list(range(2, 18))


@pytest.mark.parametrize("place", ["XFD1048576", "A1048576", "XFD2"])
@pytest.mark.parametrize("value", [None, " "])
def test_a_coloured_empty_cell_far_away_changes_nothing(read, saved, place, value):
    table = read(with_cells(saved(ROWS), {place: value}))
    assert table.columns == [["s1", "s2"], ["salt", ROWS[3][1]]]
    assert table.row_numbers == [2, 4]


def test_a_far_cell_is_read_whatever_size_the_sheet_declares(read, saved):
    path = with_cells(saved(ROWS), {"XFD1048576": "oops"})
    table = read(edited(path, b"A1:XFD1048576", b"A1:B4"))
    assert table.columns[2] == ["", "", "oops"]
    assert table.row_numbers == [2, 4, 1048576]


def test_cells_scattered_over_a_whole_sheet_are_refused(read, saved):
    diagonal = {f"{openpyxl.utils.get_column_letter(n)}{n}": "x" for n in range(5, 2000)}
    with pytest.raises(ShortscoreError, match="too far apart"):
        read(with_cells(saved(ROWS), diagonal))


def test_cells_that_do_not_say_their_place_are_never_moved(read, saved):
    path = edited(with_cells(saved(ROWS), {"XFD1048576": "oops"}), b' r="B2"', b"")
    with pytest.raises(ShortscoreError, match="too far apart"):
        read(path)


def test_text_or_xlsx_named_xls_is_read(read, saved):
    exported, clean = read(CASES / "blackboard.xls"), read(CASES / "blackboard.csv")
    assert (exported.header, exported.columns) == (clean.header, clean.columns)
    assert read(saved(saved(ROWS).read_bytes(), "a.xls")).columns[0] == ["s1", "s2"]


def test_a_damaged_workbook_is_refused_or_read_as_it_was(read, saved):
    whole, chance, refused = (CASES / "small-number.xlsx").read_bytes(), random.Random(0), 0
    clean = read(CASES / "small-number.xlsx").columns
    for place in range(0, len(whole), 3):
        damaged = bytearray(whole)
        damaged[place] ^= chance.randrange(1, 256)
        try:
            assert read(saved(bytes(damaged), "a.xlsx")).columns == clean
        except ShortscoreError as error:
            assert "cannot be opened as a workbook" in str(error)
            refused += 1
    assert refused > 300


def test_a_workbook_is_written_without_the_temporary_folder(read, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "unusable"))
    texts = ["=1+1", "<r>a & b</r>", " two\r\nlines ", "_x000D_", "007", "a\x07b"]
    assert read(saved(workbook_bytes([SheetColumn("text", texts)]), "a.xlsx")).columns == [texts]


def test_a_sheet_that_holds_only_a_chart_is_passed_over(read, saved):
    book = openpyxl.load_workbook(path := saved(ROWS))
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(path)
    assert read(path).row_numbers == [2, 4]
