import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, strategies as st

from shortscore.formats.tables import limits, reading
from shortscore.formats.tables.table import KnownNames
from shortscore.support.messages import ShortscoreError

ROWS = [
    ["id", "text", "score"],
    ["007", "Heat it, then stir; it’s a café trick", "1,5"],
    ["7", 'She said "no"', "0"],
    ["8", "€5 – or ½ of it", ""],
]


def role_of(name):
    roles = {"id": "id", "name": "id", "question": "prompt", "text": "text", "answer": "text"}
    return (roles | {"score": "score", "mark": "score"}).get(name.strip().lower())


def read_table(source, encoding=None):
    return reading.read_table(source, KnownNames(role_of, "text"), encoding)


def as_text(rows, separator=",", end="\n", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return out.getvalue()


def rows_of(table):
    return [table.header, *map(list, zip(*table.columns, strict=True))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_every_way_of_saving_gives_the_same_table(saved, separator, end, encoding):
    table = read_table(saved(as_text(ROWS, separator, end), encoding=encoding))
    assert rows_of(table) == ROWS
    assert table.row_numbers == [2, 3, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("first", ["#", "*id", "€"])
def test_a_sign_at_the_start_does_not_decide_the_encoding(saved, first, encoding):
    table = read_table(saved(f"{first},text\n1,café\n", encoding=encoding))
    assert rows_of(table) == [[first, "text"], ["1", "café"]]


@pytest.mark.parametrize(
    ("rows", "numbers"),
    [
        ([["Quiz 3"], [], *ROWS], [4, 5, 6]),
        ([["Quiz 3", "", ""], ["Question", "Why stir?", ""], *ROWS], [4, 5, 6]),
        ([[], [], *ROWS[:2], ["", "", ""], [" "], *ROWS[2:], []], [4, 7, 8]),
        ([[*row, "", ""] for row in ROWS], [2, 3, 4]),
        ([ROWS[0], *([*row, ""] for row in ROWS[1:])], [2, 3, 4]),
        ([["", *row] for row in ROWS], [2, 3, 4]),
        ([*ROWS[:3], ROWS[3][:2]], [2, 3, 4]),
        ([*ROWS[:2], ROWS[0], *ROWS[2:]], [2, 4, 5]),
    ],
)
@pytest.mark.parametrize("form", [",", ";", "\t", "workbook"])
def test_titles_gaps_and_ragged_rows_change_only_row_numbers(saved, form, rows, numbers):
    table = read_table(saved(rows if form == "workbook" else as_text(rows, form)))
    assert rows_of(table) == ROWS
    assert table.row_numbers == numbers


@pytest.mark.parametrize("separator", ";\t")
def test_commas_in_every_line_but_the_header_do_not_separate(saved, separator):
    table = read_table(saved(f"Quiz 3, week 2\ntext{separator}score\nhot, wet\ncold, dry\n"))
    assert rows_of(table) == [["text", "score"], ["hot, wet", ""], ["cold, dry", ""]]


def test_a_title_may_be_wider_than_the_header(saved):
    table = read_table(saved("Week,3,Room,12\nid,text,class\ns1,salt,2b\n"))
    assert rows_of(table) == [["id", "text", "class"], ["s1", "salt", "2b"]]


def test_a_title_is_skipped_above_unusual_names(saved):
    table = read_table(saved("Week 3\nwho,said,got\ns1,salt,1\ns2,text,0\n"))
    assert rows_of(table) == [["who", "said", "got"], ["s1", "salt", "1"], ["s2", "text", "0"]]


@pytest.mark.parametrize(
    "answer", ["∑x² ≤ √2 → ∞", "水が蒸発する", "😀😀", "ماء", "coding: latin1 é"]
)
def test_utf8_is_never_taken_for_windows_1252(saved, answer):
    assert read_table(saved(f"text\n{answer}\n")).columns == [[answer]]


def test_other_encodings_are_named_by_the_flag(saved, notes):
    path = saved("text\nвода\n", encoding="cp1251")
    assert read_table(path, "cp1251").columns == [["вода"]]
    read_table(path)
    assert "--encoding" in notes()
    with pytest.raises(ShortscoreError, match="is not in utf-8"):
        read_table(path, "utf-8")
    with pytest.raises(ShortscoreError, match="no encoding 'runes'"):
        read_table(path, "runes")
    with pytest.raises(ShortscoreError, match="--encoding utf-16-le"):
        read_table(saved("text\nwater\n", encoding="utf-16-le"))


@pytest.mark.parametrize("last", ["salt, sand", '"salt, sand"'])
def test_a_single_column_keeps_its_commas(saved, last):
    table = read_table(saved(f"Answer\nred, green\nhot, wet; dry\n{last}\n"))
    assert rows_of(table) == [["Answer"], ["red, green"], ["hot, wet; dry"], ["salt, sand"]]


@pytest.mark.parametrize("separator", ",\t")
def test_answers_that_look_like_values_stay_text(saved, separator):
    answers = ["NA", "None", "null", "1/2", "TRUE", "true", "1.50", "1e3", "NaN", "#N/A", " a "]
    rows = [["id", "text"], *([f"s{n}", answer] for n, answer in enumerate(answers))]
    assert read_table(saved(as_text(rows, separator))).columns[1] == answers
    assert read_table(saved(rows[:-2])).columns[1] == answers[:-2]


def test_a_quotation_that_never_closes_keeps_the_rows_below(saved):
    text = 'id\ttext\tscore\n1\t"it melts\t1\n2\tit boils\t0\n3\t"Hot" means fast\t2\n'
    table = read_table(saved(text, "answers.tsv"))
    assert table.columns[1] == ['"it melts', "it boils", '"Hot" means fast']
    assert table.row_numbers == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id\ttext\tscore\n1\tok\t1\n2\t"it melts\t1\n3\tabout 5"\t0\n', "line 3: a quotation"),
        ('id,text,score\n1,ok,1\n2,"hot, then cold,1\n3,wet,0\n', "line 3: a quotation"),
        ("id,text,score\n1,ok,1\n2,hot, then cold,1\n3,wet,0\n", "line 3: 4 cells under 3"),
    ],
)
def test_rows_are_never_merged_or_shifted_in_silence(saved, text, message):
    with pytest.raises(ShortscoreError, match=message):
        read_table(saved(text))


def test_row_numbers_count_a_cell_of_several_lines_once(saved):
    table = read_table(saved('id\ttext\n1\t"first\nsecond"\n2\tthird\n'))
    assert table.columns[1] == ["first\nsecond", "third"]
    assert table.row_numbers == [2, 3]


def test_what_a_spreadsheet_made_of_typed_cells_is_read_as_shown(saved):
    table = read_table(saved([["id", "text", "score"], [7, True, 1.5], ["007", 42, 2.0]]))
    assert table.columns == [["7", "007"], ["TRUE", "42"], ["1.5", "2"]]


def test_dates_and_times_become_text(saved):
    table = read_table(
        saved([["text"], [datetime.time(9, 30)], [datetime.datetime(2025, 3, 1, 8)]])
    )
    assert table.columns == [["09:30:00", "2025-03-01 08:00:00"]]


def test_a_space_may_follow_each_comma(saved):
    table = read_table(saved('id, text, score\ns1, "hot, wet", 1\n'))
    assert rows_of(table) == [["id", "text", "score"], ["s1", "hot, wet", "1"]]


def test_the_sheet_with_answers_is_chosen(tmp_path, notes):
    book = openpyxl.Workbook()
    for line in ("Notes", "Grade kindly", "Take breaks"):
        book.active.append([line])
    hidden, shown = book.create_sheet("Old"), book.create_sheet("Week 3")
    hidden.sheet_state = "hidden"
    for sheet, answer in ((hidden, "stale"), (shown, "fresh")):
        sheet.append(["text"])
        sheet.append([answer])
    book.save(tmp_path / "book.xlsx")
    assert read_table(tmp_path / "book.xlsx").columns == [["fresh"]]
    assert "Only the sheet 'Week 3'" in notes()


def test_json_lines_may_differ_in_keys_and_types(saved):
    lines = '{"id": 7, "text": "a\u2028b"}\n\n{"text": "\\ud83d", "id": "007", "score": 1.5}\n'
    table = read_table(saved(lines + '{"id": 8, "text": null, "score": NaN}', "a.jsonl"))
    assert table.header == ["id", "text", "score"]
    assert table.columns == [["7", "007", "8"], ["a\u2028b", "\ufffd", ""], ["", "1.5", ""]]
    assert table.row_numbers == [1, 3, 4]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("id,text\n", "a.csv", "only one row"),
        ("id,text\n1,a\n", "a.xlsx", "cannot be opened as a workbook"),
        (b"PK\x03\x04\x14\x00\x06\x00", "a.csv", r"end its name in \.xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.xls", "Save it as XLSX or CSV"),
        ("\ufeff<html><table>\n<tr>", "a.xls", "Save it as XLSX or CSV"),
        ("anything", "a.ods", "Save it as XLSX or CSV"),
        ('{"text": "a"}\n{"text": "b', "a.jsonl", "line 2"),
        ('["a", "b"]', "a.json", "a line of its own"),
    ],
)
def test_unreadable_files_get_cause_and_cure(saved, content, name, message):
    with pytest.raises(ShortscoreError, match=message):
        read_table(saved(content, name))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(ShortscoreError, match="There is no file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(ShortscoreError, match="is a folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(("limit", "unit"), [("MAX_ROWS", "rows"), ("MAX_FILE_BYTES", "bytes")])
@pytest.mark.parametrize("form", ["csv", "xlsx", "jsonl"])
def test_files_past_a_limit_are_refused(saved, monkeypatch, form, limit, unit):
    content = {"csv": as_text(ROWS), "xlsx": ROWS, "jsonl": '{"text": "a"}\n' * 3}[form]
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(ShortscoreError, match=f"more than 2 {unit}"):
        read_table(saved(content, f"a.{form}"))


def test_columns_are_found_whatever_their_case(saved):
    table = read_table(saved(" My  Answer ,Mark,mark,x,x\na,1,2,3,4\n"))
    assert [table.find(name, "--flag") for name in ("my answer", "Mark", "mark")] == [0, 1, 2]
    with pytest.raises(ShortscoreError, match="--flag one of: 'My Answer', 'Mark'"):
        table.find("grade", "--flag")
    with pytest.raises(ShortscoreError, match="2 columns named 'x'"):
        table.find("x", "--flag")


@given(
    answers=st.lists(st.text("ab é,;\"'\n\\|", max_size=12), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, answers, separator):
    rows = [["id", "text", "score"], *([str(n), text, "1"] for n, text in enumerate(answers))]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(as_text(rows, separator).encode())
    assert rows_of(read_table(path)) == rows


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        (["Surname, first, middle", "Answer"], "\t"),
        (["Surname, first, middle", "Answer"], ";"),
        (["Name, class, year", "Why, then?"], ";"),
        (["name,class,year", "text"], ";"),
        (["Why; how; when", "Who; where"], ","),
        (["a|b|c", "text"], ","),
    ],
)
def test_signs_within_column_names_do_not_separate(saved, header, separator):
    rows = [header, *([f"{n}{name}" for name in header] for n in range(12))]
    assert rows_of(read_table(saved(as_text(rows, separator)))) == rows
