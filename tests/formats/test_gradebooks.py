import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

from shortscore import ShortscoreError
from shortscore.datasets.results import StudentTotal, Totals
from shortscore.formats.gradebooks import filling
from shortscore.formats.gradebooks.gradebook import identity_of, match, read_gradebook
from shortscore.formats.tables.delimited import EditableText

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 2 (46),Quiz 3 (47),Current Score (2026)
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,6.00,(read only)
"A, Student",500,007,a@example.org,1,9.50,{},95.00
"B, Student",501,7,b@example.org,1,,{},
"C, Student",502,008,c@example.org,1,,EX,
"D, Student",503,009,d@example.org,1,,N/A,
"Student, Test",999,,f00,1,,,
"""
MOODLE = """\
"First name";"Last name";"ID number";"Quiz: Quiz 3 (Real)";"Quiz: Quiz 3 (Percentage)";\
"Quiz: Quiz 3 (Feedback)";"Course total (Real)";"Last downloaded from this course"
Student;Ä;007;{};-;{};3,50;1772445600
Student;B;7;-;-;;-;1772445600
"""
WORKSHEET = """\ufeff\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 500","Student A",a@example.org,{},6.00,Yes,-,"Late.
See me.{}"
"Participant 501","Student B",b@example.org,,6.00,No,-,
"""
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 6 Score] |1"\t'
    '"Quiz 3 [Total Pts: 6 Score] |2"\t"Feedback to Learner"\t"Feedback Format"\r\n'
    '"甲"\t"Student"\t"007"\t""\t"{}"\t"{}"\t"{}"\r\n'
    '"B"\t"Student"\t"7"\t""\t"Exempt"\t""\t""\r\n'
)


def total(points, comment="", waits=False, **identifiers):
    return StudentTotal("", identifiers, points, comment, waits)


def fill(book, totals, column, consents=(), **options):
    return filling.fill(book, totals, book.column(column), consents, **options)


def keys(doubts):
    return [doubt.key for doubt in doubts]


def names(filled, *outcomes):
    return [entry.student for entry in filled.entries if entry.outcome in outcomes]


@pytest.fixture
def canvas(saved):
    return lambda a="", b="": read_gradebook(saved(CANVAS.format(a, b)))


def test_canvas_changes_only_the_grades(canvas):
    students = [total(p, id=str(500 + n)) for n, p in enumerate([4.5, 0, 6, 6, 1])]
    filled = fill(canvas(), Totals(students, 6), "quiz 3")
    assert filled.content.decode() == CANVAS.format("4.5", "0")
    outcomes = [entry.outcome for entry in filled.entries]
    assert outcomes == ["filled", "filled", "excused", "locked", "unmatched"]
    assert [column.title for column in canvas().columns] == ["Quiz 2", "Quiz 3"]


def test_moodle_keeps_its_decimal_comma_encoding_and_range(saved):
    book = read_gradebook(saved(MOODLE.format("-", ""), encoding="cp1252"))
    totals = Totals([total(4.5, "好", sis_id="007"), total(6.5, sis_id="7")], 6)
    assert keys(fill(book, totals, None).stops) == ["unscaled"]
    filled = fill(book, totals, None, out_of=6)
    # The semicolon of a character's reference must not end the cell.
    only_filled = MOODLE.format("4,5", '"&#22909;"').splitlines()[:2]
    assert filled.content.decode("cp1252").splitlines() == only_filled
    assert names(filled, "out of range") == ["7"]


def test_worksheet_adds_a_comment_once_and_as_text(saved):
    book = read_gradebook(saved(WORKSHEET.format("", "")))
    students = [total(5, "<b>x</b>\ny", email="A@example.org"), total(1, email="b@example.org")]
    filled = fill(book, Totals(students, 6), "Grade")
    assert filled.content.decode() == WORKSHEET.format("5", "<br>&lt;b&gt;x&lt;/b&gt;<br>y")
    assert names(filled, "locked") == ["b@example.org"]
    again = fill(read_gradebook(saved(filled.content)), Totals(students, 6), "Grade")
    assert again.content == filled.content


def test_blackboard_stays_utf_16_with_tabs(saved):
    book = read_gradebook(saved(BLACKBOARD.format("Needs Grading", "", ""), "gc.xls", "utf-16"))
    totals = Totals([total(2, '=1+"a"', username="007"), total(3, username="7")], 6)
    filled = fill(book, totals, "Quiz 3", ["overwrite"])
    assert filled.content == BLACKBOARD.format(2, '&#61;1+""a""', "SMART_TEXT").encode("utf-16")
    assert fill(book, totals, None) == filled
    assert names(filled, "excused") == ["7"]


@pytest.mark.parametrize(
    ("points", "asked"), [("6 Letter", ["letters"]), ("6,000 Score", ["rescale"]), ("6", [])]
)
def test_blackboard_headers(saved, points, asked):
    book = read_gradebook(saved(f'Username,"Quiz [Total Pts: {points}] |2"\na,\n'))
    assert keys(fill(book, Totals([total(2, username="a")], 6), None).stops) == asked


def test_another_grade_stops_it_and_the_same_grade_does_not(canvas):
    book, totals = canvas("4.50", "0.00"), Totals([total(4.5, id="500"), total(3, id="501")], 6)
    stopped = fill(book, totals, "Quiz 3")
    assert (stopped.content, keys(stopped.stops)) == (None, ["overwrite"])
    for consent, b in ("overwrite", "3"), ("keep_grades", "0.00"):
        assert fill(book, totals, "Quiz 3", [consent]).content.decode() == CANVAS.format("4.50", b)


@pytest.mark.parametrize(
    ("totals", "key", "consent", "cell"),
    [
        (Totals([total(3, id="500")], 9), "rescale", "rescale", "2"),
        (Totals([total(3, id="500")], 9), "rescale", "unscaled", "3"),
        (Totals([total(3, id="500")], None), "unscaled", "unscaled", "3"),
        (
            Totals([total(3, id="500")], 6, left_out=["Q2"]),
            "partial_totals",
            "partial_totals",
            "3",
        ),
        (Totals([total(3, name="Student A")], 6), "match_names", "match_names", "3"),
        (
            Totals([StudentTotal("", {"id": "500"}, None, label="B+")], None, is_labels=True),
            "letters",
            "letters",
            "B+",
        ),
    ],
)
def test_a_doubt_stops_it_until_it_is_answered(canvas, totals, key, consent, cell):
    stopped = fill(canvas(), totals, "Quiz 3")
    assert (stopped.content, keys(stopped.stops)) == (None, [key])
    assert fill(canvas(), totals, "Quiz 3", [consent]).content.decode() == CANVAS.format(cell, "")


def test_waiting_and_incomplete_totals_need_asking_for(canvas):
    waiting = StudentTotal("", {"id": "500"}, 3, waits_for_review=True, points_so_far=3)
    totals = Totals([waiting, StudentTotal("", {"id": "501"}, None, points_so_far=1)], 6)
    left = fill(canvas(), totals, "Quiz 3")
    assert (left.content.decode(), names(left, "waiting", "incomplete")) == (
        CANVAS.format("", ""),
        ["500", "501"],
    )
    asked = fill(canvas(), totals, "Quiz 3", keys(left.offers))
    assert asked.content.decode() == CANVAS.format(3, 1)


ROWS = {
    1: {"Student": "A, Student", "ID": "2", "SIS User ID": "007", "SIS Login ID": "a@example.org"},
    2: {"Student": "B, Student", "ID": "1", "SIS User ID": "7"},
    3: {"Student": "B, Student", "ID": "502"},
}


@pytest.mark.parametrize(
    ("students", "rows"),
    [
        ([{"sis_id": "7"}, {"Student ID": "007"}, {"SISID": "07"}], [2, 1, None]),
        ([{"sis_id": "502"}, {"id": "007"}], [None, None]),  # of another kind
        ([{"id": "1"}, {"id": "2"}], [None, None]),  # a count of the rows
        ([{"ID": "31", "Email": "A@example.org"}], [1]),
        ([{"id": "502", "sis_id": "7"}], [None]),
        ([{"id": "502", "name": "Somebody Else"}], [None]),
        ([{"name": "Student B"}], [None]),
        ([{"name": "Student A"}, {"name": "Student A", "sis_id": "9"}], [None, None]),
        ([{"name": "Student A", "sis_id": "9"}], [None]),
        ([{"sis_id": "007"}, {"email": "a@example.org"}], [None, None]),
        ([{"First name": "Student", "Surname": "A"}, {"name": "A"}], [1, None]),
    ],
)
def test_students_are_never_guessed(students, rows):
    found = match(
        list(map(identity_of, students)), {n: identity_of(row) for n, row in ROWS.items()}
    )
    assert [each.row for each in found] == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [("id,text\n1,a\n", "is no gradebook"), ("", "no students"), ([["a"], [1]], "is no gradebook")],
)
def test_other_files_are_refused(saved, content, cause):
    with pytest.raises(ShortscoreError, match=cause):
        read_gradebook(saved(content))


@pytest.mark.parametrize("name", [None, "Quiz", "Current Score (2026)"])
def test_a_column_must_be_named_and_take_grades(canvas, name):
    with pytest.raises(ShortscoreError, match=r"--column one of: 'Quiz 2 \(46\)', 'Quiz 3"):
        canvas().column(name)


def test_a_column_of_letters_is_asked_about(canvas):
    stopped = fill(canvas(b="B+"), Totals([total(3, id="500")], 6), "Quiz 3")
    assert (stopped.content, keys(stopped.stops)) == (None, ["letters"])


def test_a_workbook_is_written_as_csv(saved):
    rows = [["Username", "Quiz [Total Pts: 6 Score] |2", "Note"], ["007", None, "a, b"], ["7", 1]]
    filled = fill(read_gradebook(saved(rows)), Totals([total(2.5, username="007")], 6), None)
    assert filled.content.decode().splitlines()[1:] == ['007,2.5,"a, b"', "7,1,"]


def test_a_resaved_file_is_filled_in_with_a_warning(saved):
    text = "My class\n\nUsername;Quiz [Total Pts: 6 Score] |2\na;{}\nb;1,50\n"
    filled = fill(read_gradebook(saved(text.format(""))), Totals([total(2.5, login="a")], 6), None)
    assert filled.content.decode() == text.format("2,5")
    above, separator = filled.remarks
    assert "rows above" in above and "semicolons" in separator


@pytest.mark.parametrize("text", [MOODLE, WORKSHEET, BLACKBOARD])
def test_the_case_of_the_header_does_not_matter(saved, text):
    header, rest = text.format("", "", "").split("\n", 1)
    student = total(1, "Good.", sis_id="007", login="007", email="a@example.org")
    totals = Totals([student, total(2, email="b@example.org")], 6)
    usual, upper = (
        fill(read_gradebook(saved(f"{each}\n{rest}")), totals, None, out_of=6)
        for each in (header, header.upper())
    )
    assert upper.entries == usual.entries
    assert "Good." in upper.content.decode()


CELLS = st.text('a ,;"\né', max_size=5)


@given(st.lists(st.tuples(st.just("x"), CELLS, CELLS, CELLS), min_size=2, max_size=4), CELLS)
def test_an_edit_reads_back_in_the_csv_module(rows, new):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    edited = EditableText(text.getvalue(), "utf-8", ",").with_cells({2: {2: new}})
    expected = list(map(list, rows))
    expected[1][2] = new
    assert list(csv.reader(io.StringIO(edited.decode(), newline=""))) == expected


def test_moodle_in_another_language_is_known_by_its_shape(saved):
    text = (
        "Nome,Sobrenome,Endereço de email,Questionário: Prova (Valor),Questionário: Prova "
        "(Porcentagem),Questionário: Prova (Comentários),Último download\n"
        "Student,A,a@example.org,{},-,{},1772445600\n"
    )
    book = read_gradebook(
        saved(text.format("-", "") + 'Student,B,b@example.org,3,"50 %",,1772445600\n')
    )
    student = total(5, "Bom.", **{"Endereço de email": "a@example.org"})
    filled = fill(book, Totals([student], 6), "Prova", out_of=6)
    assert filled.content.decode() == text.format(5, "Bom.")
    assert names(filled, "no total") == ["Student B"]


def test_blackboard_in_another_language_is_known_by_its_shape(saved):
    text = (
        "Achternaam,Voornaam,Gebruikersnaam,Totaal [Punten: maximaal 6 Score] |1,"
        "Toets [Punten: 6 Score] |2\nA,Student,a1,,{}\n"
    )
    filled = fill(read_gradebook(saved(text.format(""))), Totals([total(5, login="a1")], 6), None)
    assert filled.content.decode() == text.format(5)


def test_brightspace_takes_points_only_where_its_import_does(saved):
    text = (
        "OrgDefinedId,Quiz Points Grade <Numeric MaxPoints:6 Weight:10 Category:Weekly work>,"
        "Quiz Weighted Grade <Numeric MaxPoints:6 Weight:10>,End-of-Line Indicator\n#007,{},,#\n"
    )
    student = total(5, **{"Org Defined ID": "007"})
    filled = fill(read_gradebook(saved(text.format(""))), Totals([student], 6), None)
    assert filled.content.decode() == text.format(5)


@pytest.mark.parametrize(
    ("before", "now", "after"),
    [
        ("Q1: It's <b.Q2: Wrong.", "Q1: It's <b.", "Q1: It's &lt;b."),
        ("Q1: It&#039;s &lt;b.<br />Q2: Wrong.", "Q2: Right.", "Q2: Right."),
        ("Q1: It's &lt;b.Q2: Wrong.", "", ""),
        ("Late.Q2: Wrong.", "Q2: Right.", "Late.<br>Q2: Right."),
        ("Late<br>Q2: Wrong.<br>See me.", "", "Late<br>See me."),
        ("Wrong.", "Right.", "Right."),
        ("Not all Wrong.", "Right.", "Not all Wrong.<br>Right."),
        ("Wrong. Or is it?", "", "Wrong. Or is it?"),
        ("Have a look", "", "Have a look"),
        ("Two linesof text", "Two lines\nof text", "Two linesof text"),
    ],
)
def test_a_comment_replaces_those_sent_earlier_and_nobody_elses(saved, before, now, after):
    earlier = {"Q1: It's <b.", "Q2: Wrong.", "Wrong.", "ok"}
    student = replace(total(5, now, login="a"), every_comment=earlier)
    for header in ("Q (Real),Q (Feedback)", "Q [Total Pts: 6 Score] |2,Feedback to Learner"):
        book = read_gradebook(saved(f"Username,{header}\na,5,{before}\n"))
        filled = fill(book, Totals([student], 6), None, out_of=6)
        assert filled.content.decode() == f"Username,{header}\na,5,{after}\n"
