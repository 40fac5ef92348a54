"""The lists are model-written, in the ways in which people write rubrics."""

import pytest
from hypothesis import given, strategies as st

from shortscore.formats.pasted_key_points import Row, pasted_key_points


def read(pasted):
    return [(own.text, own.points) for own in pasted_key_points(pasted)[0]]


@pytest.mark.parametrize(
    ("line", "text", "points"),
    [
        ("- Names the enzyme (2 points)", "Names the enzyme", "2"),
        ("1. Names the enzyme [1 mark].", "Names the enzyme", "1"),
        ("•\tNames the enzyme – 2 pts", "Names the enzyme", "2"),
        ("\uf0b7\tNames the enzyme - 1 point", "Names the enzyme", "1"),
        ("o\tNames the enzyme 2pts", "Names the enzyme", "2"),
        ("b) Names the enzyme: 0,5 points", "Names the enzyme", "0.5"),
        ("2 pts: Names the enzyme", "Names the enzyme", "2"),
        ("2 pts Names the enzyme", "Names the enzyme", "2"),
        ("1 point for naming the enzyme", "naming the enzyme", "1"),
        ("(½ mark) Names the enzyme", "Names the enzyme", "0.5"),
        ("Names the enzyme (1½\u00a0points)", "Names the enzyme", "1.5"),
        ("Names the enzyme (1/3 point)", "Names the enzyme", "0.33"),
        ("Enzyme (2 pts): amylase", "Enzyme amylase", "2"),
        ("No units (−1 point)", "No units", "-1"),
        ("No units: 1 point off", "No units", "-1"),
        ("Deduct 1 mark for no units", "no units", "-1"),
        ("3. 2 ATP are made (1 point)", "2 ATP are made", "1"),
        ("1 pt: -40 is where they meet", "-40 is where they meet", "1"),
        ("E. coli is named, 2 points", "E. coli is named", "2"),
        ("Names the enzyme\t1,5", "Names the enzyme", "1.5"),
        ("-2\tNo units", "No units", "-2"),
        ("42\t2", "42", "2"),
    ],
)
def test_plain_points_are_read(line, text, points):
    assert pasted_key_points(line) == ([Row(text, points)], [])


@pytest.mark.parametrize(
    ("line", "text", "points"),
    [
        ("-1 no units", "no units", "-1"),
        ("- -0,5 for no units", "no units", "-0.5"),
        ("+2 Names it", "Names it", "2"),
        ("½ Names it", "Names it", "0.5"),
        ("Names it ½", "Names it", "0.5"),
        ("Names it (2)", "Names it", "2"),
        ("No units -1", "No units", "-1"),
        ("Net ATP: 2", "Net ATP", "2"),
        ("2 - Names it", "Names it", "2"),
        ("2 points define a line", "define a line", "2"),
        ("It passes through 2 points", "It passes through", "2"),
    ],
)
def test_points_that_could_be_text_are_pointed_out(line, text, points):
    ((own,), _) = pasted_key_points(line)
    assert (own.text, own.points) == (text, points)
    assert f"“{line.removeprefix('- ')}” is worth {points}." in own.doubt
    alone = read(f"{line}\nSays why\nSays how")[0]
    assert alone == (line.removeprefix("- "), "1")


@pytest.mark.parametrize(
    "text",
    ["2 ATP are made", "pH = 7", "It ended (1945)", "Uses f(2)", "1.5 litres", "Gets 3/4", "CO2"],
)
def test_a_number_of_the_text_stays_there(text):
    assert read(f"{text}\nA (2 points)\nB (1 point)") == [(text, ""), ("A", "2"), ("B", "1")]


@pytest.mark.parametrize("form", ["{}. {}", "{}) {}", "({}) {}", "{}\t{}", "{} - {}", "{}.\t{}"])
def test_numbering_is_never_points(form):
    pasted = "\r\n".join(form.format(*line) for line in enumerate(["Aa", "2 ATP", "Cc"], 1))
    found, _ = pasted_key_points(pasted)
    assert read(pasted) == [("Aa", "1"), ("2 ATP", "1"), ("Cc", "1")]
    assert all("No points were found" in own.doubt for own in found)


def test_rows_of_a_spreadsheet_with_their_headings():
    header, total = "No.\tKey point\tPoints\tFeedback", "Total\t3"
    pasted = f'{header}\n1\tLight\t2\t"Say what\ndrives it."\n\t\t\n2\tWater\t1\t\n{total}\n'
    assert pasted_key_points(pasted) == (
        [Row("Light", "2", "Say what drives it."), Row("Water", "1")],
        [header, total],
    )
    assert pasted_key_points("Any two of these:\n* A\nTotal: 2 points")[1] == [
        "Any two of these:",
        "Total: 2 points",
    ]


def test_a_quotation_keeps_its_marks():
    assert read('1.\t"Osmosis" is named (1 pt)') == [('"Osmosis" is named', "1")]


@given(st.lists(st.sampled_from([*'12.,-()\t\n\r "½:/a•', " pts", " points"])).map("".join))
def test_any_text_gives_points_that_are_numbers(pasted):
    assert all(abs(float(points or 0)) >= 0 for _, points in read(pasted))
