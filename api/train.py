from __future__ import annotations

from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from . import arguments
from .checking import checked
from .results import Result, with_notes

if TYPE_CHECKING:
    from rich.console import Console

    from ..grading.summary import QuestionSummary
    from ..scorer.model import QuestionModel


@dataclass(frozen=True)
class Grading(Result):
    """The file that was written, if any, and for each question how far to trust its model."""

    file: Path | None
    questions: list[QuestionSummary]
    _models: list[QuestionModel] = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, object]:
        file = self.file and str(self.file)
        return {"file": file, "questions": list(map(asdict, self.questions))}

    def show(self, console: Console) -> int:
        from ..reports.grading import print_summaries

        print_summaries(self.questions, console)
        console.print(f"Written: {self.file}", soft_wrap=True)
        return 0


@checked
@with_notes
def train(
    file: arguments.Source,
    /,
    *,
    out: arguments.Output = None,
    graded: arguments.Graded = (),
    language: arguments.Language = None,
    embeddings: arguments.Embeddings = None,
    finetune: arguments.FineTune = False,
    **reading: Unpack[arguments.ClassFlags],
) -> Grading:
    """Learn a model for each question, and save them in one file.

    Args:
        file: The answers, or a project. Ungraded ones help, so leave them in.
        out: The file to save the models in.
    """
    from ..features.encoders.embeddings import encoder_name
    from ..formats.answers.reading import ReadOptions
    from ..formats.tables.frames import records_frame
    from ..grading.summary import summarise
    from ..reports.grading import summary_records, warnings_of
    from ..scorer.finetuning.ensemble import model_to_finetune
    from ..scorer.saved_models.archive import model_bytes
    from ..support.files import refuse_to_overwrite, write_output
    from .classes import as_list, read_class, train_models

    if path := None if out is None else Path(out):
        refuse_to_overwrite(path, [file, reading.get("questions"), *as_list(graded)])
    answers, asked = read_class(file, graded, ReadOptions(**reading))
    to_finetune = model_to_finetune(finetune, language)
    models = train_models(answers, asked, encoder_name(embeddings, language), to_finetune)
    if path:
        write_output(path, model_bytes([*models.values()]))
    summaries = [summarise(question, models.get(question.id), None) for question in asked]
    notes = warnings_of(summaries)
    table = partial(records_frame, summary_records(summaries), answers.table.frame)
    return Grading(path, summaries, [*models.values()], notes=notes, _make_table=table)
