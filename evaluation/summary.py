"""An evaluation: the figures over all rows, by question and by subgroup."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from .figures import Figures, figures_of
from .kappa import fisher_mean
from .notes import caveats
from .ratings import Ratings
from .score_file import ScoreFile
from .thresholds import THRESHOLDS

MOST_GROUPS_RESAMPLED = 100


@dataclass(frozen=True)
class Summary:
    columns: dict[str, str | None]  # the header that stood for human, system, human2 and prompt
    overall: Figures
    questions: dict[str, Figures]
    subgroups: dict[str, dict[str, Figures]]  # by column, then by value
    mean_question_qwk: float | None
    scales_differ: bool
    rows_left_out: int
    notes: list[str]

    def as_dict(self) -> dict[str, object]:
        """Strict JSON, with the figures over all rows at the top level."""
        fields = asdict(self)
        return {**fields.pop("overall"), **fields, "thresholds": dict(THRESHOLDS)}


def summarise(file: ScoreFile, seed: int) -> Summary:
    overall = figures_of(file.ratings, seed)
    questions = _figures_by_group(file.questions, seed)
    subgroups = {name: _figures_by_group(groups, seed) for name, groups in file.subgroups.items()}
    # A question with one human score throughout has a kappa of 0 or 1, which would swamp the mean.
    kappas = [figures.qwk for figures in questions.values() if figures.human_sd]
    return Summary(
        columns=file.columns,
        overall=overall,
        questions=questions,
        subgroups=subgroups,
        mean_question_qwk=fisher_mean(kappas) if kappas else None,
        scales_differ=file.scales_differ,
        rows_left_out=file.rows_left_out,
        notes=file.notes + caveats(overall, questions, subgroups, file.scales_differ),
    )


def _figures_by_group(groups: Mapping[str, Ratings], seed: int) -> dict[str, Figures]:
    resample = len(groups) <= MOST_GROUPS_RESAMPLED
    return {name: figures_of(rows, seed, resample=resample) for name, rows in groups.items()}
