from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Unpack

from ..support.errors import ShortscoreError
from ..support.notes import note
from ..support.wording import some_of
from . import arguments
from .checking import checked
from .results import Result, with_notes

if TYPE_CHECKING:
    from rich.console import Console

    from ..scorer.planning import QuestionPlan


@dataclass(frozen=True)
class Plan(Result):
    """For each question: the curve so far, a forecast, and the grades that the target needs."""

    target: float
    questions: list[QuestionPlan]

    def as_dict(self) -> dict[str, object]:
        return {"target": self.target, "questions": list(map(asdict, self.questions))}

    def show(self, console: Console) -> int:
        from ..reports.grading import print_plans

        print_plans(self.questions, self.target, console)
        return 0


@checked
@with_notes
def plan(
    file: arguments.Source,
    /,
    *,
    target: float = 0.70,
    graded: arguments.Graded = (),
    language: arguments.Language = None,
    embeddings: arguments.Embeddings = None,
    finetune: arguments.FineTune = False,
    **reading: Unpack[arguments.ClassFlags],
) -> Plan:
    """Forecast how many answers must be graded to reach a kappa.

    Args:
        file: The answers, with the scores of a pilot or with none; or a project.
        target: The kappa wanted. Default: 0.70.
    """
    from ..features.encoders.embeddings import encoder_name
    from ..formats.answers.reading import ReadOptions
    from ..formats.tables.frames import records_frame
    from ..reports.grading import plan_records
    from ..scorer.planning import plan_question
    from ..support.progress import tracked
    from .classes import read_class

    if not 0 < target <= 1:
        raise ShortscoreError("--target is a kappa above 0 and up to 1, such as 0.70.")
    if finetune:
        note("--finetune changes nothing here: the forecast is for the scorer without it.")
    answers, asked = read_class(file, graded, ReadOptions(**reading))
    encoder = encoder_name(embeddings, language)
    found = {q.id: plan_question(q, target, encoder) for q in tracked("Planning", asked)}
    if not (plans := list(filter(None, found.values()))):
        raise ShortscoreError(f"Every answer in {answers.name} is empty. Check --text-column.")
    if empty := [id for id, each in found.items() if each is None]:
        note(f"Left out, since every answer is empty: {some_of(empty)}.")
    table = partial(records_frame, plan_records(plans), answers.table.frame)
    return Plan(target, plans, _make_table=table)
