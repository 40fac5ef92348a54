from dataclasses import replace
from itertools import count

import pytest

from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.store.project import Project

CANVAS = "name,id,section,attempt,1: Why cold?,2.0,2: Why late?,2.0,n correct,n incorrect,score"


@pytest.fixture
def write(tmp_path):
    names = count()

    def write(*lines):
        path = tmp_path / f"class-{next(names)}.csv"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def canvas(write):
    """An export from rows of `id,attempt,answer,score,answer,score`."""

    def canvas(*rows, header=CANVAS):
        cells = (row.split(",", 1) for row in rows)
        return write(header, *(f"Student {id},{id},A,{rest},0,0,0" for id, rest in cells))

    return canvas


@pytest.fixture
def start():
    """A project beside a file, set up as it was found."""
    projects = []

    def start(path, *, set_up=True, **options):
        projects.append(
            Project.create(path.with_suffix(".shortscore"), path, ReadOptions(**options))
        )
        if set_up:
            projects[-1].set_up()
        return projects[-1]

    yield start
    for project in projects:
        project.close()


@pytest.fixture
def project(start, canvas):
    """Three students, and no grades."""
    return start(canvas("1,1,heat flows,0,light is fast,0", "2,1,cold,0,,0", "3,1,cold,0,echo,0"))


@pytest.fixture
def change():
    """Of one question's settings."""

    def change(project, number, **fields):
        settings = list(project.options.questions)
        settings[number] = replace(settings[number], **fields)
        project.set_up(settings=settings)

    return change
