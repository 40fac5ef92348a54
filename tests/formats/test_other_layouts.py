"""Shuffled quizzes, long exports, other languages, markup, and files that hold no answers."""

from collections import Counter

import pytest

import shortscore
from shortscore import ShortscoreError
from shortscore.datasets.question import answer_key
from shortscore.datasets.results import Scored
from shortscore.formats.answers.markup import without_html
from shortscore.formats.answers.no_answers import NoAnswersError
from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.outputs import scored_sheet
from shortscore.formats.tables.frames import to_frame
from shortscore.formats.tables.writing import write_sheet

TO_GAS = "What do we call a liquid turning into a gas?"
TO_LIQUID = "What do we call a gas turning into a liquid?"
MOODLE = "Email address,State,Question 1,Response 1,Question 2,Response 2\n"
BRIGHTSPACE = "Username,Attempt #,Q #,Q Type,Q Text,Bonus?,Answer,Answer Match,Score,Out Of\n"
UNGRADED = ReadOptions(zeros="ungraded")


def by_wording(file):
    return {q.wording: list(zip(q.ids, q.texts, q.grades, strict=True)) for q in file.questions}


@pytest.mark.parametrize(
    ("name", "first_id", "wordings"),
    [
        ("blackboard-random-order.csv", "studenta", [TO_GAS, TO_LIQUID]),
        ("blackboard-long-random-order.csv", "studenta", [TO_GAS, TO_LIQUID]),
        ("moodle-other-language.csv", "student.a@example.edu", [TO_GAS, TO_LIQUID]),
        ("moodle-no-student.csv", "student.a@example.edu", [TO_GAS]),
        ("google-other-language.csv", "2", [TO_GAS, TO_LIQUID]),
        ("google-sheet-one-question.csv", "student.a@example.edu", [TO_GAS]),
    ],
)
def test_each_question_has_its_own_answers(cases, name, first_id, wordings):
    questions = {q.wording: q for q in read_answers(cases / name, UNGRADED).questions}
    assert set(questions) == set(wordings)
    for wording, question in questions.items():
        right, wrong = ("evaporation", "condensation")[:: 1 if wording == TO_GAS else -1]
        assert (question.ids[0], Counter(question.texts)) == (first_id, {right: 12, wrong: 4})


@pytest.mark.parametrize(
    "name",
    [
        "blackboard-random-order.csv",
        "blackboard-long.csv",
        "brightspace-attempts.csv",
        "moodle-other-language.csv",
        "google-other-language.csv",
        "google-sheet-one-question.csv",
    ],
)
def test_a_scored_copy_is_read_like_its_export(cases, tmp_path, name):
    file = read_answers(cases / name, UNGRADED)
    scores = {q.id: [Scored(1.0, 0.9)] * 16 for q in file.questions}
    write_sheet(tmp_path / "scored.xlsx", scored_sheet(file, scores))
    assert read_answers(tmp_path / "scored.xlsx", UNGRADED).questions == file.questions


def test_blackboards_two_downloads_are_read_alike(cases):
    wide, long = (read_answers(cases / f"blackboard-{n}random-order.csv") for n in ("", "long-"))
    assert by_wording(wide) == by_wording(long)
    essay, choice = read_answers(cases / "blackboard-long.csv").questions
    assert (Counter(essay.grades), essay.points_possible) == ({2: 9, 0: 3, None: 4}, 2)
    assert (essay.keeps_scores, choice.keeps_scores) == (False, True)


def test_questions_drawn_from_a_pool_stay_apart(saved):
    rows = "a,Finished,Why?,1,How?,2\nb,Finished,When?,3,Why?,4\nc,Finished,-,-,How?,-\n"
    assert by_wording(read_answers(saved(MOODLE + rows))) == {
        "Why?": [("a", "1", None), ("b", "4", None)],
        "How?": [("a", "2", None), ("c", "", None)],
        "When?": [("b", "3", None)],
    }


def test_shuffled_options_and_a_repeated_wording_are_no_shuffled_quiz(saved):
    rows = "a,Finished,Pick: x; y,x,Pick: x; y,y\nb,Finished,Pick: y; x,y,Pick: y; x,y\n"
    assert [q.texts for q in read_answers(saved(MOODLE + rows)).questions] == [
        ["x", "y"],
        ["y", "y"],
    ]


def test_brightspace_has_one_answer_a_student_and_asks_about_essays_zeros(cases, notes):
    with pytest.raises(ShortscoreError, match=r"liquid turning into a gas.*--zeros"):
        read_answers(cases / "brightspace-attempts.csv")
    essay, choice, blank = read_answers(cases / "brightspace-attempts.csv", UNGRADED).questions
    assert Counter(essay.grades) == {2: 3, None: 13}
    assert Counter(zip(choice.texts, choice.grades, strict=True)) == {
        ("iron", 1): 8,
        ("chalk", 0): 8,
    }
    assert Counter(blank.texts) == {"condensation": 12, "evaporation": 4}
    assert "32 rows without an answer" in notes()


def test_brightspaces_rows_are_joined_into_answers(saved):
    rows = [
        *(
            f"a,1,1,M-S,Metals?,True,{o},1,1"
            for o in ("tin,Checked", "oak,UnChecked", "iron,Checked")
        ),
        *(f"b,1,1,M-S,Metals?,True,{o},UnChecked,0,1" for o in ("tin", "oak", "iron")),
        *(f"a,1,2,FIB,Fill in.,False,key,{word},1,2" for word in ("up", "down")),
        *(f"a,1,{n},WR,Explain.,False,reason {n},,1,2" for n in (3, 4)),
    ]
    questions = read_answers(saved(BRIGHTSPACE + "\n".join(rows))).questions
    assert [(q.id, q.texts, q.is_bonus) for q in questions] == [
        ("Metals?", ["iron; tin", ""], True),
        ("Fill in.", ["up; down"], False),
        ("Explain.", ["reason 3"], False),
        ("Explain. (2)", ["reason 4"], False),
    ]


def test_the_total_of_a_form_with_one_question_is_its_score(cases):
    (question,) = read_answers(cases / "google-sheet-one-question.csv", UNGRADED).questions
    assert (question.grades[:4], question.points_possible) == ([2, 2, 2, None], 2)


@pytest.mark.parametrize("name", ["answer-as-header.csv", "json-array.json"])
def test_no_student_is_lost(cases, name):
    assert [len(q.texts) for q in read_answers(cases / name).questions] == [16, 16]


def test_xml_is_refused_as_xml(cases):
    with pytest.raises(ShortscoreError, match="is XML"):
        read_answers(cases / "one-question.xml")


@pytest.mark.parametrize(
    "system", ["canvas-grades", "moodle-grades", "blackboard-gradebook", "brightspace-gradebook"]
)
def test_a_gradebook_has_no_answers(cases, system):
    with pytest.raises(NoAnswersError, match=r"This has no answers.*a gradebook"):
        read_answers(cases / f"{system}.csv")


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Email address,Groups\nStudent,01,a@example.org,A\n",
        "id,section\n1,A\n2,B\n",
        "Name,Quiz 1,Quiz 2\nStudent 01,3,B+\n",
    ],
)
def test_a_class_list_has_no_answers(saved, text):
    with pytest.raises(NoAnswersError):
        read_answers(saved(text))


@pytest.mark.parametrize(
    ("ids", "meant"), [(["500.0", "501.0"], ["500", "501"]), (["2.0", "2.1"], ["2.0", "2.1"])]
)
def test_ids_that_were_saved_as_numbers(saved, ids, meant):
    text = "id,text\n" + "".join(f"{id},so\n" for id in ids)
    assert read_answers(saved(text)).questions[0].ids == meant


@pytest.mark.parametrize("text", ["username,email,text\nu,e,so", "email,username,text\ne,u,so"])
def test_the_order_of_columns_does_not_choose_the_id(saved, text):
    assert read_answers(saved(text)).questions[0].ids == ["u"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>H<sub>2</sub>O&nbsp;&lt; air</p><p>so<br>it rises</p>", "H₂O < air\nso\nit rises"),
        ("<p>10<sup>3</sup>, 10<sup>3</sup>4, x<sup>n+1</sup></p>", "10^3, 10^(3)4, x^(n+1)"),
        ("<p>v<sub>max</sub></p>", "v_max"),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "1/(x^2)"),
        ("<pre>if a:\n\tb\nc</pre>", "if a:\n    b\nc"),
        ("<p>if a:<br>&nbsp; &nbsp; b</p>\n  <p>c</p>", "if a:\n    b\nc"),
        ('<p>if a:</p><p style="padding-left: 40px">b</p>', "if a:\n    b"),
        ("<p>is <s>no</s> hot</p>", "is n\u0336o\u0336 hot"),
        ('<span style="text-decoration: line-through">no</span>', "n\u0336o\u0336"),
        (
            "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol><script>x</script>",
            "1. a\n    • b\n2. c",
        ),
        ("<table><tr><td>1</td><td></td><td>2</td></tr></table>", "1 | | 2"),
        ("<p><img alt='LaTeX: x^2' src='e/1'></p>", "[LaTeX: x^2]"),
        ("<a href='f/1'>essay</a>", "essay (f/1)"),
        ("<p>&nbsp;</p>", ""),
        ("<b>" * 3000 + "deep</b>", "deep"),
        ("x<y and y>z", "x<y and y>z"),
    ],
    ids=range(16),
)
def test_markup_keeps_its_meaning(html, text):
    assert without_html(html) == text


def test_html_is_read_only_where_a_system_exports_it(saved):
    (question,) = read_answers(saved("id,7: Why?,2\n1,<p>so</p>,2\n")).questions
    assert question.texts == ["<p>so</p>"]


def test_answers_that_differ_in_markup_alone_are_not_the_same(cases):
    for question in read_answers(cases / "html-meaning.csv").questions:
        assert question.keys[0] == question.keys[-2] != question.keys[-1]
    first, second = (without_html(f"<img alt='image.png' src='f/{n}'>") for n in (1, 2))
    assert first != second


def test_only_the_structure_of_indentation_counts():
    key = answer_key("for x in xs:\n    t += x\nprint(t)")
    assert key == answer_key(key) == answer_key("for x in xs: \r\n\r\n\tt += x\r\nprint(t)\n")
    assert key != answer_key("for x in xs:\n    t += x\n    print(t)")


def test_an_empty_column_is_not_the_id(saved):
    assert read_answers(saved("username,email,text\n,e,so")).questions[0].ids == ["e"]


def test_a_canvas_question_that_was_renamed_is_still_read(saved):
    text = "id,7: Why?,2.0,Lightning,3.00E+00,n correct\n1,so,2,thus,3,2\n"
    found = [(q.wording, q.texts, q.points_possible) for q in read_answers(saved(text)).questions]
    assert found == [("Why?", ["so"], 2), ("Lightning", ["thus"], 3)]


def test_running_out_of_memory_gets_a_plain_message(saved, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr("shortscore.formats.tables.reading.read_delimited", exhausted)
    with pytest.raises(ShortscoreError, match="too large for this computer's memory"):
        read_answers(saved("id,text\n1,so"))


def test_a_shuffled_dataframe_comes_back_grouped(cases):
    import pandas as pd

    file = read_answers(pd.read_csv(cases / "blackboard-random-order.csv"))
    frame = to_frame(scored_sheet(file, {}))
    assert isinstance(frame, pd.DataFrame) and set(frame["Question 1"]) == {TO_LIQUID}


@pytest.mark.parametrize("export", ["blackboard-random-order", "blackboard-long-random-order"])
def test_a_shuffled_quiz_reaches_the_gradebook(cases, tmp_path, rows_of, export):
    scored, filled = tmp_path / "scored.csv", tmp_path / "filled.csv"
    shortscore.score(cases / f"{export}.csv", out=scored)
    shortscore.gradebook(scored, into=cases / "blackboard-gradebook.csv", out=filled)
    assert [row[-1] for row in rows_of(filled)[1:]] == ["4", "4", "4", "0"] * 4


def test_brightspace_is_graded_in_a_sheet_and_reaches_its_gradebook(
    cases, tmp_path, saved, rows_of
):
    export, scored, filled = (
        cases / "brightspace-attempts.csv",
        tmp_path / "s.csv",
        tmp_path / "f.csv",
    )
    sheet = saved(f"prompt,text,score\n{TO_GAS},condensation,1\n{TO_GAS},boiling,2\n")
    shortscore.score(export, graded=[sheet], zeros="ungraded", out=scored)
    shortscore.gradebook(
        scored, into=cases / "brightspace-gradebook.csv", out=filled, unscaled=True
    )
    assert [row[4] for row in rows_of(filled)[1:]] == ["5", "4", "5", "1"] * 4
