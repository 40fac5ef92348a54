import pytest

from shortscore.formats.tables.reading import read_table
from shortscore.formats.tables.table import KnownNames


@pytest.fixture
def read():
    """Reads a table in which `id`, `text` and `score` are the usual names."""
    known_names = KnownNames({name: name for name in ("id", "text", "score")}.get, "text")
    return lambda source: read_table(source, known_names)
