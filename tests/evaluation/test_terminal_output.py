import io

from rich.cells import cell_len
from rich.console import Console


def shown(evaluation):
    console = Console(file=io.StringIO(), width=80)
    assert evaluation.show(console) == 0
    return console.file.getvalue()


def line_of(text, start):
    return next(line for line in text.splitlines() if line.startswith(start)).split()


def test_figures_that_miss_a_threshold_are_marked(evaluated):
    text = shown(evaluated([0, 1, 3, 3], [0, 1, 1, 3], [0, 1, 3, 3]))
    assert line_of(text, "QWK") == ["QWK", "!.680", "1.000", "!.320"]
    assert line_of(text, "Exact") == ["Exact", "agreement", "75.0%", "100%"]
    assert line_of(text, "3 ") == ["3", "0", "1", "1"]


def test_users_text_is_neither_markup_nor_terminal_codes(evaluated):
    groups = ["[/b]", "[red]x", ":cat:", "a\x1b[2Jb"]
    text = shown(evaluated([0, 1, 2, 2], [0, 1, 2, 1], columns={"[i]": groups}, by=["[i]"]))
    assert all(line_of(text, name)[0] == name for name in groups[:3])
    assert "By [i]" in text
    assert "\x1b" not in text


def test_long_names_and_wide_scales_cut_no_number_at_80_columns(evaluated):
    human = [*range(60)]
    questions = [
        "Why does ice float on water, and what follows for fish?",
        "なぜ氷は水に浮くのか",
    ] * 30
    text = shown(evaluated(human, human[::-1], human, columns={"prompt": questions}))
    assert max(map(cell_len, text.splitlines())) <= 80
    assert line_of(text, "Why")[-2:] == ["!-1.000", "+.057"]
    assert "too wide" in text


def test_of_many_groups_the_worst_are_shown(evaluated):
    schools = [f"s{number}" for number in range(45) for _ in "ab"]
    text = shown(evaluated([0, 1] * 45, [0, 1] * 44 + [1, 0], columns={"s": schools}, by=["s"]))
    assert "the 40 of 45" in text
    assert line_of(text, "s44")[2] == "!-1.000"
