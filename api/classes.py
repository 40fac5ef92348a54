"""The steps that plan, select, train and score share."""

from collections.abc import Sequence
from os import PathLike

from ..datasets.corpus import Corpus
from ..datasets.question import Question
from ..formats.answers.answer_file import AnswerFile
from ..formats.answers.graded_sheets import read_graded
from ..formats.answers.reading import ReadOptions
from ..grading.merging import merge_grades
from ..scorer.model import QuestionModel, train_question
from ..support.errors import ShortscoreError
from ..support.progress import tracked
from .arguments import Graded, Source
from .projects import opened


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
