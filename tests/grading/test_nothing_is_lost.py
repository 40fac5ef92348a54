import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

SCORE = "score", "in.csv", "-o", "scored.xlsx"


@pytest.fixture(autouse=True)
def answers(shortscore, tables, spoon):
    tables[1]("in.csv", spoon)


def contents():
    return [path.read_bytes() for path in Path().iterdir() if path.is_file()]


def own_column(book):
    book.active["K1"], book.active["K70"] = "my grade", 2


def prediction(book):
    book.active["E70"] = 1.5


def second_tab(book):
    book.create_sheet("mine")["A1"] = "appeal upheld"


@pytest.mark.parametrize("edit", [own_column, prediction, second_tab])
def test_what_was_typed_into_the_scored_file_survives(shortscore, edit):
    shortscore(*SCORE)
    book = openpyxl.load_workbook("scored.xlsx")
    edit(book)
    book.save("scored.xlsx")
    typed = Path("scored.xlsx").read_bytes()
    assert "scored.kept-1.xlsx" in shortscore(*SCORE).err
    assert typed in contents() and Path("scored.xlsx").read_bytes() != typed


@pytest.mark.parametrize("command", [("score",), ("train",), ("select", "-n", 3)])
def test_an_unrelated_file_survives_and_a_rerun_leaves_no_copy(shortscore, command):
    Path("book.csv").write_text("Student,Quiz 1\nA,9\n")
    for _ in range(3):
        shortscore(*command, "in.csv", "-o", "book.csv")
    assert b"Student,Quiz 1\nA,9\n" in contents() and len(contents()) == 3


def test_a_reader_that_leaves_early_does_not_stop_the_work():
    command = [sys.executable, "-m", "shortscore", "score", "in.csv", "-o", "scored.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 0 and "predicted_score" in Path("scored.csv").read_text()
