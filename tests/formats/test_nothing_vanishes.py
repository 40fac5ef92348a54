"""In every layout, each row is an answer or is counted, and no answer changes how it is read."""

import csv
import html
import json
import re
from dataclasses import dataclass

import pytest
import xlsxwriter
from hypothesis import HealthCheck, Phase, assume, example, given, settings, strategies as st

from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.quiz_systems.catalog import SYSTEMS
from shortscore.support.messages import ShortscoreError, keeping_notes

TIME, MAIL = "2026-03-02 09:00:00", "{id}@example.org"
BLACKBOARD = "Question ID{0}|Question{0}|Answer{0}|Possible Points{0}|Auto Score{0}|Manual Score{0}"


@dataclass
class Export:
    """`rows` are one student's, with {a} and {b} for the two answers. Bars part the cells."""

    title: str
    header: str
    rows: list[str]
    has_html: bool = False
    more_header: tuple[str, ...] = ()


EXPORTS = {
    "plain": Export("", "id|question|answer|score", ["{id}|Q1|{a}|1", "{id}|Q2|{b}|1"]),
    "plain, answer first": Export("", "text|prompt", ["{a}|Q1", "{b}|Q2"]),
    "own sheet": Export("numbered", "student|Q1|Q1 score|Q2|Q2 score", ["{id}|{a}|1|{b}|1"]),
    "Canvas": Export("Canvas", "name|id|11: Why?|1.0|12: How?|1.0", ["S|{id}|{a}|1|{b}|1"]),
    "New Quizzes": Export(
        "New Quizzes",
        "ID|ItemID|ItemType|Why?|EarnedPoints|Status|ItemID|ItemType|How?|EarnedPoints|Status",
        ["{id}|8|essay|{a}|1|Graded|9|essay|{b}|1|Graded"],
        has_html=True,
    ),
    "Blackboard": Export(
        "Blackboard",
        f"Username|{BLACKBOARD.format(' 1')}|{BLACKBOARD.format(' 2')}",
        ["{id}|Question ID 1|Why?|{a}|1||1|Question ID 2|How?|{b}|1||1"],
        has_html=True,
    ),
    "Blackboard by question": Export(
        "Blackboard",
        f"Username|{BLACKBOARD.format('')}",
        ["{id}|Question ID 1|Why?|{a}|1||1", "{id}|Question ID 2|How?|{b}|1||1"],
        has_html=True,
    ),
    "Brightspace": Export(
        "Brightspace",
        "Org Defined ID|Attempt #|Q #|Q Type|Q Text|Answer|Answer Match|Score|Out Of",
        ["{id}|1|1|WR|Why?|{a}||1|1", "{id}|1|2|SA|How?|key|{b}|1|1"],
        has_html=True,
    ),
    "Moodle": Export(
        "Moodle",
        "Email address|State|Grade/2.00|Question 1|Response 1|Question 2|Response 2",
        [MAIL + "|Finished|-|Why?|{a}|How?|{b}"],
    ),
    "Moodle in Finnish": Export(
        "Moodle",
        "Sähköposti|Aloitettu|Suoritettu|Kysymys 1|Vastaus 1|Kysymys 2|Vastaus 2",
        [f"{MAIL}|{TIME}|{TIME}|Why?|{{a}}|How?|{{b}}"],
    ),
    "Moodle in Finnish, with right answers": Export(
        "Moodle",
        "Sähköposti|Arvosana/2,00|Vastaus 1|Oikea vastaus 1|Vastaus 2|Oikea vastaus 2",
        [MAIL + "|-|{a}|so|{b}|-"],
    ),
    "Google": Export(
        "Google",
        "Timestamp|Username|Why?|Why? [Score]|How?|How? [Score]",
        [TIME + "|{id}|{a}|1 / 1|{b}|1 / 1"],
    ),
    "Google, anonymous": Export("Google", "Timestamp|Why?|How?", [TIME + "|{a}|{b}"]),
    "Google in French": Export(
        "Google",
        "Horodateur|Courriel|Total|Why?|Why? [Note]|How?|How? [Note]",
        [f"{TIME}|{MAIL}|2 / 2|{{a}}|1 / 1|{{b}}|1 / 1"],
    ),
    "Google in French, anonymous": Export("Google", "Horodateur|Why?|How?", [TIME + "|{a}|{b}"]),
    "Microsoft": Export(
        "Microsoft",
        "ID|Completion time|Email|Why?|Points - Why?|How?|Points - How?",
        [f"1|{TIME}|{MAIL}|{{a}}|1|{{b}}|1"],
    ),
    "Microsoft in Polish": Export(
        "Microsoft",
        "Id|Początek|Koniec|Adres|Nazwa|Why?|Punkty – Why?|How?|Punkty – How?",
        [f"1|{TIME}|{TIME}|{MAIL}|S|{{a}}|1|{{b}}|1"],
    ),
    "Microsoft in Polish, without points": Export(
        "Microsoft",
        "Id|Początek|Koniec|Adres|Nazwa|Why?|How?",
        [f"1|{TIME}|{TIME}|{MAIL}|S|{{a}}|{{b}}"],
    ),
    "Gradescope": Export(
        "Gradescope",
        "Student ID|Question 1 Score|Question 1 Response|Question 2 Score|Question 2 Response",
        ["{id}|1|{a}|1|{b}"],
    ),
    "Qualtrics": Export(
        "Qualtrics",
        "ResponseId|Q1|Q2",
        ["{id}|{a}|{b}"],
        more_header=(
            "Response ID|Why?|How?",
            '{"ImportId":"_recordId"}|{"ImportId":"QID1_TEXT"}|{"ImportId":"QID2_TEXT"}',
        ),
    ),
}
NAMES = ["response", "answer", "text", "score", "id", "prompt", "Question 1", "Response ID"]
SIGNS = ["class average", "Total", "Max", "Checked", "1 / 2", TIME, "a@example.org", "#NAME?"]
SYNTAX = [
    '{"ImportId":"QID1_TEXT"}',
    "<?xml",
    "</p>",
    '"',
    ",",
    ";",
    "\t",
    "|",
    "\n",
    "\u2028",
    "0",
]
PIECES = st.sampled_from([*NAMES, *SIGNS, *SYNTAX, "id;text;score;prompt", "id\ttext", "é😀"])
WRITTEN = st.one_of(PIECES, st.lists(PIECES, min_size=2, max_size=5).map("".join)).filter(str.strip)
FORMATS = st.sampled_from([",", ";", "\t", "xlsx", "jsonl"])
SEEDED = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def rows_of(export, answers):
    rows = [line.split("|") for line in (export.header, *export.more_header)]
    for number, pair in enumerate(answers):
        a, b = (f"<p>{html.escape(text)}</p>" for text in pair) if export.has_html else pair
        cells = (row.split("|") for row in export.rows)
        rows += [[cell.format(id=f"s{number}", a=a, b=b) for cell in row] for row in cells]
    return rows


def read(folder, rows, form):
    path = folder / f"class.{form if form.isalpha() else 'csv'}"
    if form == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write_string(number, column, cell)
    elif form == "jsonl" and len(set(rows[0])) == len(rows[0]) > 1:
        lines = (json.dumps(dict(zip(rows[0], row, strict=False))) for row in rows[1:])
        path.write_text("\n".join(lines), encoding="utf-8")
    else:
        with (path := folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="," if form == "jsonl" else form).writerows(rows)
    with keeping_notes() as notes:
        return read_answers(path, ReadOptions(zeros="graded")), notes


def could_be_rows(answers, form):
    """Lines with tabs look like rows that a stray quotation mark has merged. That is refused."""
    return form == "\t" and {"\t", "\n"} <= set("".join(a + b for a, b in answers))


def understanding(file):
    places = {id: (columns, list(rows)) for id, (columns, rows) in file.places.items()}
    return file.table.header, file.layout, places, [(q.ids, q.grades) for q in file.questions]


def test_every_system_has_a_layout_here(tmp_path):
    answers = [("so", "thus")] * 3
    files = [read(tmp_path, rows_of(export, answers), ",")[0] for export in EXPORTS.values()]
    assert {file.layout.system for file in files} == {None, *SYSTEMS}


@pytest.mark.parametrize("name", EXPORTS)
@SEEDED
@given(st.lists(st.tuples(WRITTEN, WRITTEN), min_size=2, max_size=5), FORMATS)
@example([("so", "id;text;score;prompt")] * 2, ",")
def test_no_answer_changes_how_the_file_is_understood(tmp_path, name, answers, form):
    assume(not could_be_rows(answers, form))
    export = EXPORTS[name]
    calm, _ = read(tmp_path, rows_of(export, [("so", "thus")] * len(answers)), form)
    file, _ = read(tmp_path, rows_of(export, answers), form)
    assert export.title in (file.layout.system.title if file.layout.system else "")
    assert understanding(file) == understanding(calm)
    found = zip(*([text.split() for text in q.texts] for q in file.questions), strict=True)
    assert list(found) == [(a.split(), b.split()) for a, b in answers]


@pytest.mark.parametrize("name", EXPORTS)
@SEEDED
@given(
    st.lists(st.tuples(WRITTEN | st.just(""), WRITTEN | st.just("")), min_size=1, max_size=4),
    st.sets(st.sampled_from(["title", "header again", "total"])),
    FORMATS.filter(lambda form: form != "jsonl"),
)
def test_each_row_is_an_answer_or_is_counted_in_a_note(tmp_path, name, answers, extras, form):
    assume(not could_be_rows(answers, form))
    export = EXPORTS[name]
    rows = rows_of(export, [("so", "thus"), ("hence", "like so"), *answers])
    header = rows[0]
    rows += [header] * ("header again" in extras)
    rows += [["Total", *[""] * (len(header) - 1)]] * (
        "total" in extras and name != "plain, answer first"
    )
    rows[:0] = [["Week 3 quiz"]] * ("title" in extras)
    file, notes = read(tmp_path, rows, form)
    counted = sum(int(count) for count in re.findall(r": (\d+) rows? ", "\n".join(notes)))
    answering = {row for place in file.places.values() for row in place.rows}
    assert len(answering) + counted == len(rows) - 1
    assert [len(q.texts) for q in file.questions] == [len(answers) + 2] * 2


@pytest.mark.parametrize("name", ["one.csv", "one.xlsx"])
def test_no_answer_becomes_the_header_of_a_single_column(saved, name):
    cells = ["What follows a stimulus?", "reflex", "response", "a reaction"]
    path = saved("\n".join(cells) if name == "one.csv" else [[cell] for cell in cells], name)
    with pytest.raises(ShortscoreError, match="--text-column one of: 'What follows"):
        read_answers(path)
    for header in (0, 2):
        (question,) = read_answers(path, ReadOptions(text_column=cells[header])).questions
        assert list(question.texts) == cells[header + 1 :]
