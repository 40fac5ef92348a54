from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ..support.errors import ShortscoreError
from .options import GradingOptions

if TYPE_CHECKING:
    from rich.console import Console

    from ..grading.planning import QuestionPlan


@dataclass(frozen=True)
class Plan:
    """For each question: the curve so far, a forecast, and the grades that the target needs."""

    target: float
    questions: list[QuestionPlan]

    def as_dict(self) -> dict[str, object]:
        return asdict(self)

    def show(self, console: Console) -> int:
        from ..reports.grading import print_plans

        print_plans(self.questions, self.target, console)
        return 0


def plan(file: Path, /, *, target: float = 0.70, **options: Unpack[GradingOptions]) -> Plan:
    """Forecast how many answers must be graded to reach a kappa.

    Args:
        file: The answers, with the scores of a pilot or with none.
        target: The kappa wanted. Default: 0.70.
    """
    from ..grading.planning import plan_question
    from .own_answers import encoder_of, read_pools

    if not 0 < target <= 1:
        raise ShortscoreError("--target is a kappa above 0 and up to 1, such as 0.70.")
    _, pools = read_pools(file, options)
    plans = [plan_question(pool, target, encoder_of(options)) for pool in pools]
    if not any(plans):
        raise ShortscoreError(f"Every answer in {file} is empty. Check --text-column.")
    return Plan(target, list(filter(None, plans)))
