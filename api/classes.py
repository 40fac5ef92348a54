"""The steps that plan, select, train and score share. A project can stand for any file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ..datasets.corpus import Corpus
from ..datasets.question import Question
from ..formats.answers.answer_file import AnswerFile
from ..formats.answers.graded_sheets import read_graded
from ..formats.answers.reading import ReadOptions
from ..grading.merging import merge_grades
from ..grading.store.project import read_project
from ..scorer.model import QuestionModel, train_question
from ..support.files import is_project
from ..support.messages import ShortscoreError
from ..support.progress import tracked
from .arguments import Graded, Source

IN_SET_UP = ("scale", "questions", "hint_column")  # the other options may be for another file


def opened(source: object, options: ReadOptions | None = None, *, is_alone: bool = True) -> object:
    """A project as an `AnswerFile`, and any other source as it is. It takes none of `options`."""
    if not isinstance(source, str | PathLike) or not is_project(source):
        return source
    for option, value in vars(options or ReadOptions()).items():
        if value is not None and (is_alone or option in IN_SET_UP):
            raise ShortscoreError(
                f"{source} is a project, which has its own set-up. Leave out "
                f"--{option.replace('_', '-')}, or change the set-up with `shortscore grade`."
            )
    return read_project(Path(source))


def as_list(graded: Graded) -> list[Source]:
    is_one = isinstance(graded, str | PathLike | Corpus) or not isinstance(graded, Sequence)
    return [graded] if is_one else list(graded)  # type: ignore[arg-type,list-item]


def read_class(
    source: Source, graded: Graded, options: ReadOptions
) -> tuple[AnswerFile, list[Question]]:
    """The file, and its questions with the grades from everywhere."""
    others = list(map(opened, as_list(graded)))
    file, sheets = read_graded(opened(source, options, is_alone=not others), others, options)
    return file, merge_grades((file.name, file.questions), sheets)


def train_models(
    file: AnswerFile,
    questions: Sequence[Question],
    encoder: str | None,
    to_finetune: str | None,
    *,
    required: bool = True,
) -> dict[str, QuestionModel]:
    """One for each question with a graded, written answer. At least one may be `required`."""
    models = (train_question(q, encoder, to_finetune) for q in tracked("Training", questions))
    if (by_id := {model.id: model for model in models if model}) or not required:
        return by_id
    if any(q.examples or any(grade is not None for grade in q.grades) for q in questions):
        raise ShortscoreError("Only empty answers have scores. Grade some written ones too.")
    raise ShortscoreError(
        f"{file.name} has no scores to learn from. Pick answers with `shortscore select`, "
        "grade them, and give that sheet with --graded; or name the scores with --score-column."
    )
