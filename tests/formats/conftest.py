import csv
from pathlib import Path

import pytest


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
