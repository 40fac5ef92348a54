"""An evaluation: the figures over all rows, by question and by subgroup."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TypeVar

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
MOST_WITHIN_QUESTIONS = 10_000

Groups = Mapping[str, IntArray]  # the rows of each
Key = TypeVar("Key")


@dataclass(frozen=True, kw_only=True)
class Summary:
    # The header that stood for human, system, human2 and prompt, where the scores had headers.
    columns: dict[str, str | None] = field(default_factory=dict)
    overall: Figures
    questions: dict[str, Figures]
    subgroups: dict[str, dict[str, Figures]]  # by column, then by value
    subgroups_by_question: dict[str, dict[str, dict[str, Figures]]]  # column, question, value
    mean_question_qwk: float | None
    scales_differ: bool
    rows_left_out: int = 0
    notes: list[str]

    def as_dict(self) -> dict[str, object]:
        """Strict JSON, with the figures over all rows at the top level."""
        fields = asdict(self)
        return {**fields.pop("overall"), **fields, "thresholds": dict(THRESHOLDS)}

    def as_records(self) -> list[dict[str, object]]:
        """A row for all answers, then for each question, subgroup, and subgroup of a question."""
        tables: list[tuple[str, Mapping[str, Figures], str]] = [
            ("", {"all": self.overall}, ""),
            (self.columns.get("prompt") or "", self.questions, ""),
            *((by, groups, "") for by, groups in self.subgroups.items()),
        ]
        for by, questions in self.subgroups_by_question.items():
            tables += [(by, groups, question) for question, groups in questions.items()]
        return [
            {"by": by, "group": name, "within": question, **figures.as_row()}
            for by, groups, question in tables
            for name, figures in groups.items()
        ]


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

    def figures_by(
        groups: Mapping[Key, IntArray], labels: Mapping[Key, Labels]
    ) -> dict[Key, Figures]:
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
    within: dict[str, dict[str, dict[str, Figures]]] = {}
    for column, groups in subgroups.items() if len(questions) > 1 else ():
        if len(cells := _crossed(questions, groups)) <= MOST_WITHIN_QUESTIONS:
            own_labels = {cell: labels.get(cell[0], ()) for cell in cells}
            for (question, value), figures in figures_by(cells, own_labels).items():
                within.setdefault(column, {}).setdefault(question, {})[value] = figures
    too_many = [column for column in subgroups if len(questions) > 1 and column not in within]
    # A question with one human score throughout has a kappa of 0 or 1, which would swamp the mean.
    kappas = [figures.qwk for figures in by_question.values() if figures.human_sd]
    outside = sum(steps[name].count_outside(parts[name].system, *ranges[name]) for name in ranges)
    return Summary(
        overall=overall,
        questions=by_question,
        subgroups=by_subgroup,
        subgroups_by_question=within,
        mean_question_qwk=fisher_mean(kappas) if kappas else None,
        scales_differ=len(scales) > 1,
        notes=[
            *notes.on_system_scores(system, ratings, outside),
            *notes.on_scales(steps, labels),
            *notes.caveats(overall, by_question, by_subgroup, len(scales) > 1),
            *(
                f"'{column}' has no figures by question: that would make more than "
                f"{MOST_WITHIN_QUESTIONS:,} groups."
                for column in too_many
            ),
        ],
    )


def _crossed(questions: Groups, subgroups: Groups) -> dict[tuple[str, str], IntArray]:
    """The rows of each question's subgroups, where it has any."""
    value_of = {row: value for value, rows in subgroups.items() for row in rows.tolist()}
    cells = defaultdict(list)
    for question, rows in questions.items():
        for row in rows.tolist():
            cells[question, value_of[row]].append(row)
    return {cell: np.array(rows) for cell, rows in cells.items()}
