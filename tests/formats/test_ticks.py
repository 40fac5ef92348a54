"""Key points from --questions, and ticks as people type them."""

import pytest

from shortscore.api.inputs import read_class
from shortscore.support.messages import ShortscoreError

KEY_POINTS = "prompt,key_point,points,feedback\nq,light,2,Name the light.\nq,water,1,\nq,air,0.5,\n"
HEADER = "id,prompt,text,point_1,point_2,point_3,score"


@pytest.fixture
def read(tmp_path):
    def questions(*rows, header=HEADER, key_points=KEY_POINTS, sheets=(), **flags):
        """Each of `rows` has the cells after an answer."""
        lines = [f"s{n},q,answer {n},{row}" for n, row in enumerate(rows)]
        texts = ["\n".join([header, *lines]), key_points or "", *sheets]
        paths = [tmp_path / f"{n}.csv" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        flags["questions"] = paths[1] if key_points else None
        return read_class(paths[0], flags | {"graded": paths[2:]})[1][0]

    return questions


def test_ticks_add_up_and_a_score_overrides_them(read):
    question = read("1,0,1,", "1,1,0,3", "1,1,0,1.25", ",,,", ",,,2")
    assert question.grades == [2.5, 3, 1.25, None, 2]
    assert [own.is_overridden for own in question.ticks.values()] == [False, False, True]
    assert question.declared_scale.values == (0, 0.5, 1, 1.25, 1.5, 2, 2.5, 3, 3.5)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("TRUE", "FALSE"),
        ("x", ""),
        ("X", "0"),
        ("✓", ""),
        ("✔️", "-"),
        ("Yes", "no"),
        ("Y", "N"),
        ("✓", "✗"),
        ("1.0", "0.0"),
    ],
)
def test_ticks_as_people_type_them(read, yes, no):
    header = "id,prompt,text,Point 1,point 2 (1 mark),Point_3"
    question = read(f"{yes},{no},{yes}", f"{no},{yes},{no}", f"0,{no},{no}", ",,", header=header)
    assert question.grades == [2.5, 1, 0, None]
    assert question.ticks[0].judged == question.ticks[1].judged == {1, 2, 3}


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["2,0,0,"], "row 2, column 'point_1': '2' is no clear tick"),
        (["1,0,0,", "1,0.5,0,"], "row 3, column 'point_2': '0.5' is no clear tick"),
        (["✗,,✗,"], "'✗' is no clear tick"),
        (["✓,x,✓,"], "'x' is no clear tick"),
        (["1,,,", ",1,,"], "row 2, column 'point_3': this empty cell may mean 0"),
        (["1,0,1,", "1,,1,"], "row 3, column 'point_2': this empty cell may mean 0"),
        (["1,0,1,4"], "answer s0: the score '4' is not between 0 and the 3.5 points"),
        (["1,0,1,A"], "not on the declared scale"),
    ],
)
def test_no_students_points_are_guessed(read, rows, said):
    with pytest.raises(ShortscoreError, match=said):
        read(*rows)


def test_a_key_point_that_was_added_since_is_not_judged(read):
    assert read("1,0,,", "1,1,,").ticks[1].judged == {1, 2}
    assert read("1,0,,", "1,1,,", "1,0,1,").ticks[1].judged == {1, 2}
    assert read("1,", ",1", header="id,prompt,text,point_1,point_2").ticks[0].judged == {1, 2}


def test_ticks_need_their_key_points(read):
    with pytest.raises(ShortscoreError, match="no key points were given"):
        read("1,0,1,", key_points=None)
    assert read("1,0,1,7", key_points=None).grades == [7]
    two = "prompt,key_point,points\nq,light,2\nq,water,1\n"
    assert read("1,0,,", "1,1,0,", key_points=two).grades == [2, 3]
    with pytest.raises(ShortscoreError, match="row 2: point_3 does not fit the key points of 'q'"):
        read("1,0,1,", key_points=two)


def test_the_cap_and_other_rows_of_a_question(read):
    rows = "q,Why?,Because.,,,2\nq,,,light,2,\nq,,,water,1,\nq,,,wrong unit,-0.5,\n"
    header = "prompt,question,reference,key_point,points,points_possible\n"
    question = read("1,1,0,", "1,1,1,", "0,0,1,", key_points=header + rows)
    assert question.grades == [2, 1.5, 0]
    assert (question.wording, question.references) == ("Why?", ("Because.",))


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("q,light,,", "row 2, column 'points': give a number"),
        ("q,light,1,\nq,Light,2,", "row 3, column 'key_point': each key point needs a text"),
        ("q,light,1,\nq,,3,", "goes under 'points_possible'"),
        ("q,light,1,2\nq,water,1,3", "differ under 'points_possible'"),
        ("q,wrong unit,-1,", "earn nothing"),
    ],
)
def test_unclear_key_points_are_refused(read, rows, said):
    with pytest.raises(ShortscoreError, match=said):
        read(",,,", key_points="prompt,key_point,points,points_possible\n" + rows)


def test_sheets_bring_ticks_of_this_class_and_of_an_earlier_one(read):
    first = "id,prompt,text,point_1,point_2\ns0,q,answer 0,1,0\ns1,q,answer 1,1,1\nz,q,old,0,1"
    later = "id,prompt,text,point_3\ns0,q,answer 0,1"
    question = read(",,,", ",,,1", sheets=[first, later])
    assert question.grades == [2.5, 1]
    assert question.ticks == {0: ({1, 3}, {1, 2, 3}, False), 1: ({1, 2}, {1, 2}, True)}
    assert (question.examples, question.example_ticks[0].made) == ([("old", 1)], {2})


def test_checkboxes_that_nobody_has_touched_are_no_grade_of_0(read):
    rows = "TRUE,FALSE,FALSE,", "FALSE,FALSE,FALSE,", "FALSE,FALSE,FALSE,0"
    with pytest.raises(ShortscoreError, match=r"row 3.*may not be graded yet"):
        read(*rows)
    assert read(*rows, zeros="ungraded").grades[1] is None
    assert read(*rows, zeros="graded").grades[1:] == [0, 0]
    assert read(*rows, ",,,").grades[1:] == [0, 0, None]


def test_a_question_without_key_points_has_its_points_possible_too(read):
    header = "prompt,key_point,points,points_possible\n"
    assert read(",,,2", key_points=header + "q,,,5").out_of == 5
    with pytest.raises(ShortscoreError, match="goes under 'points_possible'"):
        read(",,,2", key_points=header + "q,,5,")
    assert read(",,,2", key_points="prompt,question,points\nq,Why?,many").out_of is None
