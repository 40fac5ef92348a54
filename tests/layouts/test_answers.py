import pytest

from shortscore import ShortscoreError
from shortscore.datasets.layouts.answers import answer_key, read_answers


def contents(file):
    return {q.id: list(zip(q.ids, q.texts, q.scores, strict=True)) for q in file.questions}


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
    assert file.questions[0].rows == [0, 2]
    assert "3 answers to 2 questions, 2 graded" in file.found
    assert file.found in notes()


def test_a_bare_list_of_answers_is_one_question_whatever_the_file_is_called(saved):
    for name in ("first.csv", "second.txt"):
        file = read_answers(saved("answer\nmelts\nboils\n", name))
        assert contents(file) == {"question": [("2", "melts", None), ("3", "boils", None)]}
        assert "no --prompt-column; no --score-column" in file.found


def test_flags_overrule_usual_names(saved):
    path = saved("who,text,said,got,score\ns1,Why?,melts,2,9\n")
    flags = {"id_column": "WHO", "prompt_column": "text", "text_column": "said"}
    assert contents(read_answers(path, **flags, score_column="got")) == {
        "Why?": [("s1", "melts", 2)]
    }


def test_the_only_column_left_holds_the_answers(saved):
    file = read_answers(saved("id,Why does ice float?,score\ns1,it is light,1\n"))
    assert file.questions[0].texts == ["it is light"]


@pytest.mark.parametrize(("cell", "second"), [("2", [2, None]), ("", [None, None])])
def test_a_second_rater_is_read_and_may_be_empty(saved, cell, second):
    (question,) = read_answers(saved(f"text,Rater 1,Rater 2\na,1,{cell}\nb,0,\n")).questions
    assert (question.scores, question.second_scores) == ([1, 0], second)


def test_zeros_are_grades_where_a_row_is_an_answer(saved):
    assert read_answers(saved("text,score\na,0\nb,0\n")).questions[0].scores == [0, 0]


def test_a_row_of_totals_is_no_answer(saved):
    file = read_answers(saved("id,text,score\ns1,total,2\ns2,,1\nTotal,,3\n"))
    assert contents(file) == {"question": [("s1", "total", 2), ("s2", "", 1)]}


def test_predictions_are_never_human_scores(saved):
    path = saved("text,predicted_score,confidence\na,1,0.9\n")
    assert read_answers(path).questions[0].scores == [None]
    with pytest.raises(ShortscoreError, match="holds predictions"):
        read_answers(path, score_column="predicted_score")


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
