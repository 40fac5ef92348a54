import csv
import json

import openpyxl
import pytest
from hypothesis import given, strategies as st

from shortscore import ShortscoreError
from shortscore.datasets.question import answer_key
from shortscore.datasets.results import Origin, Pick, Scored
from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.outputs import grading_sheet, scored_sheet
from shortscore.formats.tables.writing import write_sheet

FORMATS = ["csv", "tsv", "xlsx", "jsonl"]
ANSWERS = "id,prompt,text,score,class\n007,Q1,melts,1,2b\n7,Q2,NA,,1.50\n8,q1,1/2,,3\n"
RESULTS = {
    "Q1": [Scored(1.0, None, "", Origin.FILE), Scored(0.5, 0.61234, "unsure", Origin.MODEL)],
    "Q2": [Scored(0.0, 0.9, "", Origin.MODEL)],
}
RISKY = ["=1+1", "+SUM(A1)", "-2+3", "@home", "<script>x</script>", "<r>a</r>", "http://a.example"]


def write_scored(path, file, scores):
    write_sheet(path, scored_sheet(file, scores))


def write_grading_sheet(path, file, picks):
    write_sheet(path, grading_sheet(file, picks))


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def json_file(folder, texts):
    path = folder / "texts.jsonl"
    path.write_text("".join(json.dumps({"id": "s", "text": text}) + "\n" for text in texts))
    return read_answers(path)


def everything(file):
    return {q.id: [Pick(position, 1) for position in range(len(q.texts))] for q in file.questions}


def test_scoring_keeps_rows_order_and_cells(saved, tmp_path):
    write_scored(tmp_path / "out.csv", read_answers(saved(ANSWERS)), RESULTS)
    rows = csv_rows(tmp_path / "out.csv")
    assert [",".join(row[:-2]) for row in rows] == [
        "id,prompt,text,score,class,predicted_score,confidence,needs_review,review_reason,scored_by",
        "007,Q1,melts,1,2b,1,,false,,person",
        "7,Q2,NA,,1.50,0,0.9,false,,model",
        "8,q1,1/2,,3,0.5,0.612,true,unsure,model",
    ]
    assert rows[0][-2:] == ["as_written", "your_score"]
    assert rows[3][-2:] == ['["",0.5,null,null,null]', ""]


def test_a_workbook_has_numbers_only_where_nothing_is_lost(saved, tmp_path):
    write_scored(tmp_path / "out.xlsx", read_answers(saved(ANSWERS)), RESULTS)
    assert [row[:-2] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values][
        1:
    ] == [
        ("007", "Q1", "melts", 1, "2b", 1, None, False, None, "person"),
        ("7", "Q2", "NA", None, "1.50", 0, 0.9, False, None, Origin.MODEL),
        ("8", "q1", "1/2", None, 3, 0.5, 0.612, True, "unsure", Origin.MODEL),
    ]


def test_json_keeps_its_types(saved, tmp_path):
    record = {"id": 7, "text": "=1", "score": None, "tags": ["a", 1], "code": "007", "ok": True}
    file = read_answers(saved(json.dumps(record), "in.jsonl"))
    write_scored(tmp_path / "out.jsonl", file, {"question": RESULTS["Q2"]})
    added = {"predicted_score": 0, "confidence": 0.9, "needs_review": False, "review_reason": ""}
    assert json.loads((tmp_path / "out.jsonl").read_text()) == record | added | {
        "scored_by": "model",
        "as_written": '["",0.0,null,null,null]',
        "your_score": None,
    }


def test_semicolons_decimal_commas_and_accents_open_as_they_came(saved, tmp_path):
    file = read_answers(saved("text;score\nGröße;1,5\n", encoding="cp1252"))
    write_scored(tmp_path / "out.csv", file, {"question": [Scored(1.5, 0.9)]})
    written = (tmp_path / "out.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbftext;score;")
    assert "\nGröße;1,5;1,5;0,9;false;;;".encode() in written


def test_labels_are_spelt_as_the_grader_spelt_them(saved, tmp_path):
    file = read_answers(saved("text,score\na,Correct\nb,\n"))
    results = {"question": [Scored("correct", None), Scored("correct", 0.9)]}
    write_scored(tmp_path / "out.csv", file, results)
    assert csv_rows(tmp_path / "out.csv")[2][:3] == ["b", "", "Correct"]


def test_scoring_again_replaces_results_but_never_a_column_of_the_users(saved, tmp_path):
    path = saved("text,confidence\nmelts,very sure\n")
    for name, guess in (("once.csv", 1.0), ("twice.csv", 2.0)):
        results = {"question": [Scored(guess, guess / 4, "", Origin.MODEL)]}
        write_scored(tmp_path / name, read_answers(path), results)
        path = tmp_path / name
    assert csv_rows(path)[1][:-2] == ["melts", "very sure", "2", "0.5", "false", "", "model"]


def test_a_file_scored_without_scored_by_keeps_what_was_typed_beside_it(saved, tmp_path):
    header = "text,predicted_score,confidence,needs_review,review_reason,scored_by,rests_on"
    path = saved(f"{header}\nmelts,2,0.4,true,unsure,AB,page 3\n")
    for name in ("once.csv", "twice.csv"):
        write_scored(tmp_path / name, read_answers(path), {"question": RESULTS["Q2"]})
        path = tmp_path / name
        assert [",".join(row[:-2]) for row in csv_rows(path)] == [
            f"{header},scored_by (2)",
            "melts,0,0.9,false,,AB,page 3,model",
        ]


def test_the_grading_sheet_has_the_chosen_rows_and_no_scores(saved, tmp_path):
    picks = {"Q1": [Pick(1, 5), Pick(0, 2)]}
    write_grading_sheet(tmp_path / "sheet.csv", read_answers(saved(ANSWERS)), picks)
    assert csv_rows(tmp_path / "sheet.csv") == [
        ["id", "prompt", "text", "score", "class", "stands_for"],
        ["8", "Q1", "1/2", "", "3", "5"],
        ["007", "Q1", "melts", "", "2b", "2"],
    ]


def test_the_workbook_is_laid_out_for_grading(tmp_path):
    file = json_file(tmp_path, ["short", "a long answer " * 20])
    write_grading_sheet(tmp_path / "sheet.xlsx", file, everything(file))
    sheet = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active
    assert [cell.value for cell in sheet[1]] == ["id", "text", "score", "stands_for"]
    assert sheet.freeze_panes == "A2"
    assert sheet["B3"].alignment.wrap_text
    assert 50 < sheet.column_dimensions["B"].width < 80
    assert sheet.row_dimensions[3].height > 3 * sheet.row_dimensions[2].height
    assert sheet["C2"].fill.fgColor.rgb != sheet["B2"].fill.fgColor.rgb


@pytest.mark.parametrize("repeat_flags", [True, False])
@pytest.mark.parametrize(
    ("text", "flags", "id"),
    [
        ("text\nmelts\n", {}, "question"),
        ("prompt,text\n-1a,melts\n", {}, "-1a"),
        ("part,said,got,x\nA,melts,,\n", {"prompt": "part", "text": "said", "score": "got"}, "A"),
        ("text,answer,score,new\nWhy?,melts,9,\n", {"text": "answer", "score": "new"}, "question"),
        ("answer,response\nmix,melts\n", {"text": "response"}, "question"),
    ],
)
def test_a_graded_sheet_is_read_back(saved, tmp_path, text, flags, id, repeat_flags):
    flags = {f"{role}_column": name for role, name in flags.items()}
    file, path = read_answers(saved(text), ReadOptions(**flags)), tmp_path / "sheet.xlsx"
    write_grading_sheet(path, file, everything(file))
    book = openpyxl.load_workbook(path)
    (highlighted,) = (cell for cell in book.active[2] if cell.fill.fill_type)
    highlighted.value = 1.5
    book.save(path)
    (question,) = read_answers(path, ReadOptions(**(flags if repeat_flags else {}))).questions
    assert (question.id, question.texts, question.grades) == (id, ["melts"], [1.5])


def test_answers_stay_text_in_every_spreadsheet(tmp_path):
    file = json_file(tmp_path, RISKY)
    for name in ("sheet.csv", "sheet.xlsx"):
        write_grading_sheet(tmp_path / name, file, everything(file))
    guarded = ["'=1+1", "'+SUM(A1)", "'-2+3", "'@home", *RISKY[4:]]
    assert [row[1] for row in csv_rows(tmp_path / "sheet.csv")[1:]] == guarded
    cells = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active["B"][1:]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in RISKY]


@given(
    texts=st.lists(
        st.lists(st.sampled_from([*"a1é水=-'\",;\t\n\r <&\x1b", "_x000D_"]), max_size=8).map(
            "".join
        ),
        min_size=1,
        max_size=5,
    ),
    extension=st.sampled_from(FORMATS),
)
def test_any_answer_is_recognised_after_a_trip_through_a_sheet(tmp_path_factory, texts, extension):
    folder = tmp_path_factory.getbasetemp()
    file = json_file(folder, texts)
    write_grading_sheet(folder / f"trip.{extension}", file, everything(file))
    (question,) = read_answers(folder / f"trip.{extension}").questions
    assert list(map(answer_key, question.texts)) == list(map(answer_key, texts))


def test_a_write_that_fails_leaves_the_old_file(saved, tmp_path):
    file = read_answers(saved(f"text,remark\nmelts,{'x' * 40_000}\n"))
    old = saved("earlier work", "out.xlsx")
    with pytest.raises(ShortscoreError, match=r"Write this table to a \.csv file"):
        write_scored(old, file, {})
    assert old.read_text() == "earlier work"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["answers.csv", "out.xlsx"]


@pytest.mark.parametrize("own", ["confidence", "predicted_score", "needs_review", "scored_by"])
def test_a_result_is_named_apart_from_a_column_of_the_users(saved, tmp_path, notes, own):
    path = saved(f"id,said,{own}\n1,melts,mine\n")
    for name in ("once.csv", "twice.csv"):
        write_scored(tmp_path / name, read_answers(path), {"question": RESULTS["Q2"]})
        path = tmp_path / name
        header, row = csv_rows(path)
        assert len(set(header)) == len(header) == 10 and f"{own} (2)" in header
        assert row[:-2] == ["1", "melts", "mine", "0", "0.9", "false", "", "model"]
    assert notes().count("has its own column") == 1
