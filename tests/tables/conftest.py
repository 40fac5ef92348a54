import openpyxl
import pytest

from shortscore.datasets.tables.header import HeaderClues
from shortscore.datasets.tables.reading import read_table
from shortscore.support.notes import shown


@pytest.fixture
def read():
    """Reads a table in which `id`, `text` and `score` are the usual names."""
    clues = HeaderClues({name: name for name in ("id", "text", "score")}.get, "text")
    return lambda source: read_table(source, clues)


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
