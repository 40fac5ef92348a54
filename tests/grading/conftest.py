import csv
from importlib.resources import files
from pathlib import Path

import pytest


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def sample():
    return read(files("shortscore.datasets.sample") / "answers.csv")


@pytest.fixture
def spoon(sample):
    """One question's rows, of which the first 60 are graded."""
    rows = [row for row in sample if row["prompt"] == "spoon"]
    return [row | {"score": row["score"] if n < 60 else ""} for n, row in enumerate(rows)]


@pytest.fixture
def tables():
    return read, write


@pytest.fixture
def scored(shortscore):
    """Scores these rows from their own grades; gives the rows written, and what was printed."""

    def run(rows, *options):
        write("in.csv", rows)
        Path("out.csv").unlink(missing_ok=True)
        printed = shortscore("score", "in.csv", "-o", "out.csv", *options)
        return read("out.csv"), " ".join(printed.out.split())

    return run
