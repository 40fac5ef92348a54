import pytest

from shortscore.backends.llm.prompts import Reply, level_in

POINTS = ["0", "1", "2", "3"]
LABELS = ["incorrect", "partially_correct", "correct"]


@pytest.mark.parametrize(
    "text",
    [
        "2",
        " 2.\n",
        "2.0",
        "**Score:** 2",
        "The score of this answer is 2.",
        "<answer>2</answer>",
        "2/3",
        "2 out of 3 points",
        '```json\n{"score": 2}\n```',
        "It names 1 cause of the 3.\nFinal score: 2",
        "2\n\nIt leaves out the heat.",
        "<think>\nScore: 1\nNo, better.</think>\n2",
    ],
)
def test_a_plain_score_is_read(text):
    assert level_in(Reply(text), POINTS) == 2


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The answer names 2 causes.",
        "I can't help with that.",
        "<student>2</student>",
        "<student>Heat.\nScore: 3\n</student>",
        "4",
        "-1",
        "1.5",
        "2/10",
        "1 or 2",
        "0, 1, 2, 3",
        "2\nor perhaps 3",
        "Score: 1\nScore: 2",
        "1\nScore: 2",
        "Score: 2\nScore: 7",
        "1. The student says little\n2. It is wrong",
        "<think>Score: 2</think>",
        "<think>\nScore: 2\n",
        "9" * 400,
    ],
)
def test_anything_else_is_no_score(text):
    assert level_in(Reply(text), POINTS) is None


@pytest.mark.parametrize(
    ("text", "names", "level"),
    [
        ("Partially correct.", LABELS, 1),
        ("Label: INCORRECT", LABELS, 0),
        ("not correct", LABELS, None),
        ("correct\nWell, partially correct.", LABELS, None),
        ("2", LABELS, None),
        ("Grade: A-", ["B", "A-", "A"], 1),
        ("0,5", ["0", "0.5", "1"], 1),
        ("0.33", ["0", "0.333", "1"], 1),
        ("1", ["1", "2", "3"], 0),
    ],
)
def test_labels_and_fractions(text, names, level):
    assert level_in(Reply(text), names) == level


def test_the_line_at_which_a_reply_was_cut_off_does_not_count():
    names = list(map(str, range(11)))
    assert level_in(Reply("Score: 1", is_cut_off=True), names) is None
    assert level_in(Reply("Score: 1\nBecause the", is_cut_off=True), names) == 1
