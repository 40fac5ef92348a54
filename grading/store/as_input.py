"""A project in the place of a file of answers."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...formats.answers.answer_file import AnswerFile
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.wording import counted, some_of
from .log import FINISH
from .project import Project


@dataclass(frozen=True)
class ProjectFile(AnswerFile):
    watch_words: tuple[str, ...] = ()
    is_finished: bool = False


def read_project(path: Path) -> ProjectFile:
    """The questions that are to be graded, with their settings and people's grades so far."""
    with Project.open(path) as project, project.using():
        file, set_up, numbers = project.file(), project.options, project.numbers("grade")
        is_finished = bool(project.records(FINISH))
    if not set_up.is_confirmed or not numbers:
        lack = "has no question to grade" if set_up.is_confirmed else "is not set up yet"
        raise ShortscoreError(f"{path} {lack}. Open it with `shortscore grade`, and go to Set-up.")
    questions = [file.questions[number] for number in numbers]
    answers = sum(len(question.grades) for question in questions)
    graded = answers - sum(question.grades.count(None) for question in questions)
    note(
        f"{path}: {counted(answers, 'answer')} to {counted(len(questions), 'question')}, "
        f"{graded:,} graded (a project)."
    )
    if others := [own.id for own in set_up.questions if own.use != "grade"]:
        note(f"{path}: left out, since its set-up does not grade them: {some_of(others)}.")
    table = replace(file.table, name=str(path), path=path)
    places = {question.id: file.places[question.id] for question in questions}
    return ProjectFile(
        table, file.layout, questions, places, file.spellings, set_up.watch_words, is_finished
    )
