from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from .options import GradingOptions, Output

if TYPE_CHECKING:
    from rich.console import Console

    from ..grading.outcomes import Outcome


@dataclass(frozen=True)
class Grading:
    """The file that was written, and for each question how far to trust its model."""

    file: Path
    questions: list[Outcome]

    def as_dict(self) -> dict[str, object]:
        return {"file": str(self.file), "questions": list(map(asdict, self.questions))}

    def show(self, console: Console) -> int:
        from ..reports.grading import print_outcomes

        print_outcomes(self.questions, console)
        console.print(f"Written: {self.file}", soft_wrap=True)
        return 0


def train(file: Path, /, *, out: Output, **options: Unpack[GradingOptions]) -> Grading:
    """Learn a model for each question, and save them in one file.

    Args:
        file: The answers. Ungraded ones help, so leave them in.
        out: The file to save the models in.
    """
    from ..grading.model_file import check_model_output, save_models
    from ..grading.outcomes import outcome_of
    from .own_answers import encoder_of, read_pools, train_all

    check_model_output(Path(out))
    _, pools = read_pools(file, options)
    models = {model.id: model for model in train_all(file, pools, encoder_of(options))}
    save_models(Path(out), list(models.values()))
    return Grading(Path(out), [outcome_of(pool, models.get(pool.id), None) for pool in pools])
