from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from ..evaluation.summary import Summary


@dataclass(frozen=True)
class Evaluation:
    """The figures, as objects in `summary` and as strict JSON from `as_dict`."""

    summary: Summary

    def as_dict(self) -> dict[str, object]:
        return self.summary.as_dict()

    def show(self, console: Console) -> int:
        from ..reports.evaluation import print_evaluation

        print_evaluation(self.summary, console)
        return 0


def evaluate(
    file: Path,
    /,
    *,
    human: str,
    system: str,
    human2: str | None = None,
    prompt_column: str | None = None,
    by: Sequence[str] = (),
    score_range: tuple[float, float] | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Evaluation:
    """Measure how well a system's scores agree with human ones.

    Args:
        file: CSV, TSV, XLSX or JSON Lines, with one row for each answer.
        human: The column of human scores.
        system: The column of the system's scores, which may be continuous.
        human2: A second rater's column, for human-human agreement and PRMSE. It may have gaps.
        prompt_column: The column that names the question. Default: found by its name.
        by: A column of subgroups; repeat the flag for several.
        score_range: The lowest and highest score, such as 0 4. System scores are clipped to it.
        encoding: The file's encoding. Default: detected.
        seed: Sets the bootstrap's samples. Default: 0.
    """
    from ..datasets.tables.table import read_table
    from ..evaluation.score_file import read_scores
    from ..evaluation.summary import summarise

    scores = read_scores(
        read_table(file, encoding, expected=(human, system)),
        human=human,
        system=system,
        human2=human2,
        prompt=prompt_column,
        by=[by] if isinstance(by, str) else by,
        score_range=score_range,
    )
    return Evaluation(summarise(scores, seed))
