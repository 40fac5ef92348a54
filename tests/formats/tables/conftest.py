import pytest

from shortscore.formats.tables.grid import KnownNames
from shortscore.formats.tables.reading import read_table


@pytest.fixture
def read():
    """Reads a table in which `id`, `text` and `score` are the usual names."""
    known_names = KnownNames({name: name for name in ("id", "text", "score")}.get, "text")
    return lambda source: read_table(source, known_names)
