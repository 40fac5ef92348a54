import pandas as pd
import pytest

from shortscore import ShortscoreError
from shortscore.datasets.scale import Scale
from shortscore.formats.answers.corpus_tables import as_corpus
from shortscore.formats.answers.reading import ReadOptions, read_answers

TWO = "prompt,text,score\nQ1,a,5\nQ2,b,MEH\n"


@pytest.mark.parametrize(
    ("declared", "values"),
    [
        ("0,1, 2", (0, 1, 2)),
        ("0-3", (0, 1, 2, 3)),
        ("-1..1", (-1, 0, 1)),
        ("0;0,5;1", (0, 0.5, 1)),
        ("0,1/2,1", (0, 0.5, 1)),
        (range(3), (0, 1, 2)),
        ([2, 0, "1"], (0, 1, 2)),
        ("Meh,so-so,Splendid", ("Meh", "so-so", "Splendid")),
        ("no, never;yes", ("no, never", "yes")),
    ],
)
def test_ways_to_declare_a_scale(declared, values):
    assert Scale.declared(declared) == Scale(values, has_true_bottom=True)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("", "fewer than two"),
        ("3", "fewer than two"),
        ("2-2", "fewer than two"),
        ("0,0,1", "a level twice"),
        ("0,0.33,0.333", "a level twice"),
        ("ok,OK", "a level twice"),
        ([0, float("nan")], "NaN"),
        ("0,,1", "empty"),
        ("0,inf", "beyond the limit"),
        ("0-999999999", "more levels than the limit"),
        ("0,half,1", "mixes numbers with words"),
        (3, "type int"),
    ],
)
def test_what_is_no_scale_is_refused(declared, message):
    with pytest.raises(ShortscoreError, match=message):
        Scale.declared(declared)


def grades(path, **options):
    return [q.grades for q in read_answers(path, ReadOptions(**options)).questions]


def test_declared_labels_are_any_words_in_any_case(saved):
    path = saved("text,score\na,SPLENDID\nb,none\nc,\nd,so_so\n")
    assert grades(path, scale="None,so-so,Splendid") == [["Splendid", "None", None, "so-so"]]


@pytest.mark.parametrize(
    ("cell", "scale"), [("7", "1-5"), ("1.5", "1-5"), ("good", "1-5"), ("2", "meh,wow")]
)
def test_a_grade_off_the_scale_is_refused_with_its_row(saved, cell, scale):
    with pytest.raises(ShortscoreError, match=rf"row 3, column 'score': '{cell}' .* Use one of"):
        grades(saved(f"text,score\na,\nb,{cell}\n"), scale=scale)


def test_no_grade_is_wild_on_a_declared_scale(saved):
    cells = [0, 1, 2, 3, 0, 1, 2, 3, 100]
    assert grades(saved("text,score\n" + "".join(f"a,{c}\n" for c in cells)), scale="0-100") == [
        cells
    ]
    export = saved("id,1: Why?,100\n" + "".join(f"s,a,{c}\n" for c in cells))
    assert grades(export, zeros="graded") == [cells]


def test_points_possible_are_the_ends_of_a_scale_unless_one_is_declared(saved):
    (question,) = read_answers(saved("id,1: Why?,5.0\n1,a,2\n2,b,3.5\n")).questions
    assert question.scale() == Scale((0, 2, 3.5, 5), has_true_bottom=True)
    path = saved("id,1: Why?,5.0\n1,a,2\n2,b,7\n")
    with pytest.raises(ShortscoreError, match=r"row 3.* 7 is not between 0 and the 5 .*--scale"):
        read_answers(path)
    assert grades(path, scale="0-7") == [[2, 7]]
    assert grades(path, questions=saved("prompt,scale\nWhy?,0-7\n", "q.csv")) == [[2, 7]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("uneven-rubric.csv", (0, 33, 67, 100)),
        ("thirds.csv", (0, 33.3, 66.7, 100)),
        ("one-odd-score.csv", (0, 1, 2.5, 4.125, 5)),
        ("blank-on-letters.csv", ("B", "A")),
    ],
)
def test_without_a_declared_scale_only_what_a_person_gave_is_a_level(cases, name, values):
    assert read_answers(cases / name).questions[0].scale() == Scale(values)


@pytest.mark.parametrize("is_frame", [False, True])
def test_the_questions_file_describes_each_question(saved, notes, is_frame):
    path = saved(
        "prompt,question,scale,reference,rubric\n"
        'q2,Why?,"meh,wow",heat,Names heat.\nq2,,,warmth,\nQ9,How?,,,\n',
        "questions.csv",
    )
    options = ReadOptions(scale="0-5", questions=pd.read_csv(path) if is_frame else path)
    first, second = read_answers(saved(TWO), options).questions
    assert first.scale().values == (0, 1, 2, 3, 4, 5)
    assert (second.scale().values, second.grades) == (("meh", "wow"), ["meh"])
    assert (second.wording, second.rubric) == ("Why?", "Names heat.")
    assert second.references == ("heat", "warmth")
    assert "the rows for Q9 are not used" in notes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,scale\nQ1,0-5\n", "needs a column 'prompt'"),
        ("prompt,scale\nQ1,5\n", "row 2, column 'scale': .*fewer than two"),
        ("prompt,scale\nQ1,0-5\nQ1,0-6\n", "row 3.* another scale"),
        ("prompt,scale\nQ1,0-5\n,0-6\n", "row 3.* has no question"),
    ],
)
def test_a_faulty_questions_file_is_refused(saved, text, message):
    with pytest.raises(ShortscoreError, match=message):
        grades(saved(TWO), questions=saved(text, "questions.csv"))


@pytest.mark.parametrize(
    ("header", "cells", "scale", "names"),
    [
        ("id,text,score", (1, 3), None, ["1", "2", "3"]),
        ("id,1: Why?,5", (1, 3), None, ["1", "2", "3"]),
        ("id,text,score", (1, 3), "0,1,3", ["0", "1", "3"]),
        ("id,text,score", (0, 33.3, 100), None, ["0", "33.3", "100"]),
    ],
)
def test_the_levels_of_a_prompt_for_curves(saved, header, cells, scale, names):
    path = saved(header + "".join(f"\n{n},a,{cell}" for n, cell in enumerate(cells * 6)))
    (prompt,) = as_corpus("a", read_answers(path, ReadOptions(scale=scale)), None, 0).prompts
    assert prompt.score_names == names
    assert {names[answer.score] for answer in prompt.train} == set(map(str, cells))


@pytest.mark.parametrize(
    "cell", ["['no', 'not yet', \"it's there\"]", '["no","not yet","it\'s there"]']
)
def test_a_list_of_labels_in_a_cell(cell):
    assert Scale.declared(cell).values == ("no", "not yet", "it's there")


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        *((halves, (0, 0.5, 1, 1.5, 2)) for halves in ("0-2, half points", "0 to 2 in halves")),
        *((halves, (0, 0.5, 1)) for halves in ("0-1 in steps of 0,5", "0..1 pt (half marks)")),
        *((halves, (0, 0.5, 1)) for halves in ("0 0,5 1", "0, ½, 1", "0 1/2 1", "1, 0,5, 0")),
        *((odd, (0, 1.5, 2)) for odd in ("0, 1,5, 2", "0, 1½, 2", "0, 1 ½, 2", "0, 1 1/2, 2")),
        *((whole, (0, 1)) for whole in ("0 pts, 1 pt", "0 1", "0-1 points", "0 pts 1 pt")),
        ("0-10 by 5", (0, 5, 10)),
        ("no points, full points", ("no points", "full points")),
    ],
)
def test_a_typed_scale_is_read_as_it_was_meant(typed, values):
    assert Scale.declared(typed).values == values


@pytest.mark.parametrize(
    "typed",
    [
        "0-2, some bonus",
        "0-2.5",
        "0-2, 5",
        "0, 1,5",
        "0,1,5,2",
        "0,0,5,1",
        "0-1 by 0.3",
        "0-1 by 0",
    ],
)
def test_a_typed_scale_with_two_readings_is_asked_about(typed):
    with pytest.raises(ShortscoreError, match="List its scores"):
        Scale.declared(typed)
