"""An evaluation: the figures over all rows, by question and by subgroup."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

import numpy as np

from ..support.arrays import FloatArray, IntArray
from . import notes
from .confusion import Labels
from .figures import Figures, figures_of
from .kappa import fisher_mean
from .ratings import Range, Ratings
from .steps import Steps
from .thresholds import THRESHOLDS

MOST_GROUPS_RESAMPLED = 100

Groups = Mapping[str, IntArray]  # the rows of each


@dataclass(frozen=True, kw_only=True)
class Summary:
    # The header that stood for human, system, human2 and prompt, where the scores had headers.
    columns: dict[str, str | None] = field(default_factory=dict)
    overall: Figures
    questions: dict[str, Figures]
    subgroups: dict[str, dict[str, Figures]]  # by column, then by value
    mean_question_qwk: float | None
    scales_differ: bool
    rows_left_out: int = 0
    notes: list[str]

    def as_dict(self) -> dict[str, object]:
        """Strict JSON, with the figures over all rows at the top level."""
        fields = asdict(self)
        return {**fields.pop("overall"), **fields, "thresholds": dict(THRESHOLDS)}

    def as_records(self) -> list[dict[str, object]]:
        """A row for all answers, then one for each question and each subgroup."""
        groups = [("", "all", self.overall)]
        for by, own in [
            (self.columns.get("prompt") or "", self.questions),
            *self.subgroups.items(),
        ]:
            groups += [(by, name, figures) for name, figures in own.items()]
        return [{"by": by, "group": name, **figures.as_row()} for by, name, figures in groups]


def summarise(
    human: FloatArray,
    system: FloatArray,
    second: FloatArray,
    *,
    questions: Groups,
    labels: Mapping[str, Labels],
    subgroups: Mapping[str, Groups],
    score_range: Range | None = None,
    seed: int = 0,
) -> Summary:
    """Every row is in one of `questions`; one named "" gets no figures of its own.

    The scores of a question in `labels` are positions in its list of labels.
    """
    steps, parts = {}, {}
    for name, rows in questions.items():
        ranked = name in labels
        steps[name] = Steps.whole(human[rows]) if ranked else Steps.of(human[rows], system[rows])
        stated = None if ranked else score_range
        parts[name] = Ratings.of(human[rows], system[rows], second[rows], steps[name], stated)
    ratings = Ratings.pooled([*parts.values()]).take(
        np.concatenate([*questions.values()]).argsort()
    )
    ranges = {
        name: score_range or (float(own.human.min()), float(own.human.max()))
        for name, own in parts.items()
        if name not in labels
    }
    scales = {*labels.values(), *ranges.values()}
    shared_labels = next(iter(labels.values()), ()) if len(scales) == 1 else ()

    def figures_by(groups: Groups, labels: Mapping[str, Labels]) -> dict[str, Figures]:
        resample = len(groups) <= MOST_GROUPS_RESAMPLED
        return {
            name: figures_of(
                ratings.take(rows), labels.get(name, shared_labels), seed, resample=resample
            )
            for name, rows in groups.items()
        }

    overall = figures_of(ratings, shared_labels, seed)
    by_question = {} if "" in questions else figures_by(questions, labels)
    by_subgroup = {column: figures_by(groups, {}) for column, groups in subgroups.items()}
    # A question with one human score throughout has a kappa of 0 or 1, which would swamp the mean.
    kappas = [figures.qwk for figures in by_question.values() if figures.human_sd]
    outside = sum(steps[name].count_outside(parts[name].system, *ranges[name]) for name in ranges)
    return Summary(
        overall=overall,
        questions=by_question,
        subgroups=by_subgroup,
        mean_question_qwk=fisher_mean(kappas) if kappas else None,
        scales_differ=len(scales) > 1,
        notes=[
            *notes.on_system_scores(system, ratings, outside),
            *notes.on_scales(steps, labels),
            *notes.caveats(overall, by_question, by_subgroup, len(scales) > 1),
        ],
    )
