import pytest

from shortscore import ShortscoreError
from shortscore.datasets.corpus import Answer, Corpus, Prompt
from shortscore.datasets.question import answer_key
from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.columns.finding import find_layout
from shortscore.formats.columns.layout import Layout, known_answer_names
from shortscore.formats.columns.summary_rows import summary_rows
from shortscore.formats.tables.reading import read_table


def contents(file):
    return {q.id: list(zip(q.ids, q.texts, q.grades, strict=True)) for q in file.questions}


@pytest.mark.parametrize(
    "header",
    [
        "id,prompt,text,score",
        "ID, Prompt ,TEXT,Score",
        "Student ID,Question,Student Answer,Grade",
        "Id,EssaySet,EssayText,Score1",
        "student,Q#,response,Points (0-2)",
        "Matrikelnummer,Frage,Antwort,Punkte",
    ],
)
def test_usual_names_need_no_flags(saved, header, notes):
    file = read_answers(saved(f"{header}\n007,Q1,melts,0\n7,Q2,,correct\n8, q1,boils,\n"))
    assert contents(file) == {
        "Q1": [("007", "melts", 0), ("8", "boils", None)],
        "Q2": [("7", "", "correct")],
    }
    assert file.places["Q1"].rows == [0, 2]
    assert "3 answers to 2 questions, 2 graded" in notes()


def test_a_bare_list_of_answers_is_one_question_whatever_the_file_is_called(saved, notes):
    for name in ("first.csv", "second.txt"):
        file = read_answers(saved("answer\nmelts\nboils\n", name))
        assert contents(file) == {"question": [("2", "melts", None), ("3", "boils", None)]}
        assert "no --prompt-column; no --score-column" in notes()


def test_flags_overrule_usual_names(saved):
    path = saved("who,text,said,got,score\ns1,Why?,melts,2,9\n")
    flags = {"id_column": "WHO", "prompt_column": "text", "text_column": "said"}
    assert contents(read_answers(path, ReadOptions(**flags, score_column="got"))) == {
        "Why?": [("s1", "melts", 2)]
    }


def test_the_only_column_left_holds_the_answers(saved):
    file = read_answers(saved("id,Why does ice float?,score\ns1,it is light,1\n"))
    assert file.questions[0].texts == ["it is light"]


@pytest.mark.parametrize(("cell", "second"), [("2", [2, None]), ("", [None, None])])
def test_a_second_rater_is_read_and_may_be_empty(saved, cell, second):
    (question,) = read_answers(saved(f"text,Rater 1,Rater 2\na,1,{cell}\nb,0,\n")).questions
    assert (question.grades, question.second_grades) == ([1, 0], second)


def test_zeros_are_grades_where_a_row_is_an_answer(saved):
    assert read_answers(saved("text,score\na,0\nb,0\n")).questions[0].grades == [0, 0]


def test_a_row_of_totals_is_no_answer(saved):
    file = read_answers(saved("id,text,score\ns1,total,2\ns2,,1\nTotal,,3\n"))
    assert contents(file) == {"question": [("s1", "total", 2), ("s2", "", 1)]}


def test_predictions_are_never_human_scores(saved):
    path = saved("text,predicted_score,confidence\na,1,0.9\n")
    assert read_answers(path).questions[0].grades == [None]
    with pytest.raises(ShortscoreError, match="holds predictions"):
        read_answers(path, ReadOptions(score_column="predicted_score"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,answer,response\n1,a,b\n", "'answer' and 'response' .* --text-column"),
        ("text,grade,points\na,1,2\n", "--score-column"),
        ("text,question,item\na,1,2\n", "--prompt-column"),
        ("id,said,wrote\n1,a,b\n", "--text-column one of: 'id', 'said', 'wrote'"),
        ("it melts\nit boils\n", "add a first row"),
        ("prompt,text\nQ1,a\n,b\n", "row 3, column 'prompt': this answer has no question"),
        ("text,score\na,0\nb,1\nc,33\nd,2\ne,3\n", "row 4, column 'score': 33 lies far"),
        ("text,score\na,1\nb,yes\nc,1\n", "row 3, column 'score': 'yes' does not go with"),
        (f"id,text\n1,a\n2,{'a' * 20_001}\n", "row 3.* 20,001 characters, and the limit is 20,000"),
        (f"id,text\n1,a\n2,{'a ' * 100_000}\n", "row 3.* 200,000 characters"),
    ],
    ids=range(10),
)
def test_doubts_are_refused_with_the_row_or_the_flag(saved, text, message):
    with pytest.raises(ShortscoreError, match=message):
        read_answers(saved(text))


def test_an_answer_at_the_limit_is_read(saved):
    answer = "word, " * 3333 + "ok"
    file = read_answers(saved(f'id;text;score\n1;"{answer}";1\n'))
    assert file.questions[0].texts == [answer]


def test_answer_keys_ignore_what_a_sheet_changes_and_keep_case():
    assert answer_key("' =cafe\u0301\r\n  au\u00a0lait ") == answer_key(" =café au lait")
    assert answer_key("CO") != answer_key("Co")
    assert answer_key("'tis") != answer_key("tis")


def test_a_class_average_is_no_grade(cases):
    (question,) = read_answers(cases / "average-row.csv").questions
    assert list(question.grades) == [0, 1, 2, 3] * 3 + [None] * 4


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id,text,score\n1,a,1\n2,b,2\nClass average,,1.5\n", [2]),
        ("id,text,score\n1,a,1\n2,b,2\n,Average:,1.5\n", [2]),
        ("id,text,score\n1,a,1\n2,b,2\n3,average,1\n4,,0\n", []),
        ("text,score\na,1\nb,2\nc,2\n,1.67\n", [3]),
        ("text,score\na,1\nb,2\nc,2\n,0\n", []),
        ("text,score\na,1\nb,2\nmean,2\n", []),
        ("prompt,text,score\nMean,,0\nMean,4,1\nTotal,,1\n", [2]),
        (
            "name,text,score\nA,a,1\nMean,,1\nMax,,1\nMin,,1\nStd Dev,,0\nCount,,1\n",
            [1, 2, 3, 4, 5],
        ),
        ("name,text,score\nPoints Possible,,2\nMax,,0\nA,a,1\nMean,,0.5\n", [0, 3]),
        ("name,text,score\nA,a,1\nMin,,0\n", []),
        ("band,id,text\naverage,1,\naverage,2,b\nweak,3,c\n", []),
    ],
)
def test_summary_rows_are_told_from_answers(saved, text, rows):
    table = read_table(saved(text), known_answer_names())
    assert summary_rows(table, find_layout(table, {})) == rows


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("1,1,1\nMittelwert,1,1\n2,0,1\n3,1,0\n,0.7,0.7\n", [1, 4]),
        ("1,1,1\nAverage,1,1\n2,0,1\nAverage,0,1\n", [1, 3]),
    ],
)
def test_summary_rows_among_scores_alone(saved, rows, totals):
    table = read_table(saved(f"id,human,system\n{rows}"), known_answer_names())
    assert summary_rows(table, Layout([], id=0)) == totals


def test_questions_in_a_column_named_id_are_not_merged(cases):
    path = cases / "question-in-id.csv"
    with pytest.raises(ShortscoreError, match="--prompt-column 'id'"):
        read_answers(path)
    file = read_answers(path, ReadOptions(prompt_column="id"))
    assert [(q.id, len(q.texts)) for q in file.questions] == [("2.1", 16), ("2.10", 16)]
    assert len(read_answers(path, ReadOptions(id_column="id")).questions) == 1


def test_a_score_column_with_an_unusual_name_is_found_or_suggested(cases, saved, notes):
    assert read_answers(cases / "score-avg.csv").questions[0].grades[:4] == [0, 1, 2, 3]
    read_answers(saved("id,text,my grade\n1,a,2\n"))
    assert "give --score-column 'my grade'" in notes()


def test_an_answer_that_a_spreadsheet_destroyed_is_marked(saved):
    file = read_answers(saved("prompt,text\nA,a\nB,b\nB,#NAME?\n"))
    assert [q.damaged for q in file.questions] == [set(), {1}]


def test_wording_and_references_come_with_the_answers(saved):
    text = "question_id,question,desired_answer,student_answer\n1,Why?,heat,a\n1,Why?,warmth,b\n"
    (question,) = read_answers(saved(text)).questions
    assert (question.id, question.wording, question.references) == ("1", "Why?", ("heat", "warmth"))


def test_a_corpus_is_graded_but_for_its_test_answers(notes):
    prompt = Prompt("p", [Answer("1", "a", 1)], [Answer("2", "b", 2)], ["off", "near", "spot on"])
    file = read_answers(Corpus("tiny", [prompt]))
    assert contents(file) == {"p": [("1", "a", "near"), ("2", "b", None)]}
    assert file.questions[0].scale().values == ("off", "near", "spot on")
    assert (file.table.header[-1], file.table.columns[-1]) == ("held_out_score", ["", "spot on"])
    assert "test answers are left to score" in notes()
