import csv
from pathlib import Path

import openpyxl
import pytest

from shortscore.support.notes import shown


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes, or the rows of a workbook, and returns the file's path."""

    def save(content, name="answers.csv", encoding="utf-8"):
        path = tmp_path / name
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            path = path.with_suffix(".xlsx")
            book.save(path)
        else:
            path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def notes(capsys):
    """Returns what a user of the command line has been told so far."""
    token = shown.set(True)
    yield lambda: capsys.readouterr().err
    shown.reset(token)


@pytest.fixture
def cases():
    """A folder of model-written files, each with 16 students, in the layouts that users bring."""
    return Path(__file__).parent / "cases"


@pytest.fixture
def rows_of():
    def rows(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    return rows
