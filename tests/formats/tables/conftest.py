import pytest

from shortscore.formats.tables.header import HeaderClues
from shortscore.formats.tables.reading import read_table


@pytest.fixture
def read():
    """Reads a table in which `id`, `text` and `score` are the usual names."""
    clues = HeaderClues({name: name for name in ("id", "text", "score")}.get, "text")
    return lambda source: read_table(source, clues)
