"""Several raters' columns of scores as arrays, with their rows by question and by subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError
from ..support.wording import counted
from .column_names import is_result
from .earlier_results import copied_scores
from .find_layout import usual_column
from .layout import Layout
from .raters import Rater, check_numbers, labels_of, read_raters
from .summary_rows import summary_rows
from .tables.names import exact_key
from .tables.table import Table

BLANK = "(blank)"
MOST_SUBGROUPS = 10_000


@dataclass(frozen=True)
class ScoreColumns:
    """The rows that have both a human's score and one of the system's own."""

    names: dict[str, str | None]  # the header that stood for human, system, human2 and prompt
    human: FloatArray
    system: FloatArray
    second: FloatArray  # NaN where there is no second rating
    questions: dict[str, IntArray]  # one named "" if no column names them
    labels: dict[str, tuple[str, ...]]  # worst first, for each question that is scored in labels
    subgroups: dict[str, dict[str, IntArray]]
    rows_left_out: int
    notes: list[str]


def read_score_columns(
    table: Table,
    *,
    human: str,
    system: str,
    human2: str | None,
    prompt: str | None,
    by: Sequence[str],
    score_range: tuple[float, float] | None,
) -> ScoreColumns:
    chosen = _score_positions(table, {"--human": human, "--system": system, "--human2": human2})
    asked = (
        usual_column(table, "prompt", chosen)
        if prompt is None
        else table.find(prompt, "--prompt-column")
    )
    totals = summary_rows(table, Layout([], usual_column(table, "id", chosen), asked))
    notes = [f"Row {table.row_numbers[row]} is left out as a row of totals." for row in totals]
    table = _without_rows(table, totals) if totals else table
    subgroup_columns = [table.find(name, "--by") for name in by]
    raters = read_raters(table, [*chosen.values()])
    rows: IntArray = np.flatnonzero(~np.isnan(raters[0].values + raters[1].values))
    if not len(rows):
        raise ShortscoreError(
            f"No row has a score in both '{raters[0].name}' and '{raters[1].name}' of "
            f"{table.name}. Give --human and --system two columns that score the same answers."
        )
    notes += _on_gaps(raters, rows)
    rows, on_copies = _without_copies(raters, rows)
    questions: dict[str, IntArray] = (
        {"": np.arange(len(rows))} if asked is None else _by_value(table, asked, rows)
    )
    labels = {}
    for name, own in questions.items():
        if found := labels_of(raters, rows[own]):
            labels[name] = found
        else:
            check_numbers(raters, rows[own], score_range)
    return ScoreColumns(
        names={
            "human": raters[0].name,
            "system": raters[1].name,
            "human2": None if human2 is None else raters[2].name,
            "prompt": None if asked is None else table.header[asked],
        },
        human=raters[0].values[rows],
        system=raters[1].values[rows],
        second=np.full(len(rows), np.nan) if human2 is None else raters[2].values[rows],
        questions=questions,
        labels=labels,
        subgroups={table.header[c]: _subgroups(table, c, rows) for c in subgroup_columns},
        rows_left_out=len(table.row_numbers) - len(rows),
        notes=[*notes, *on_copies, *_on_second_raters(raters, rows)],
    )


def _without_rows(table: Table, rows: list[int]) -> Table:
    kept = np.isin(np.arange(len(table.row_numbers)), rows, invert=True).tolist()
    columns = [list(compress(column, kept)) for column in table.columns]
    return replace(table, columns=columns, row_numbers=list(compress(table.row_numbers, kept)))


def _score_positions(table: Table, names: dict[str, str | None]) -> dict[str, int]:
    flags: dict[int, str] = {}
    for flag, name in names.items():
        if name is not None:
            other = flags.setdefault(table.find(name, flag), flag)
            if other != flag:
                raise ShortscoreError(f"{other} and {flag} name the same column. Change one.")
    return {flag: position for position, flag in flags.items()}


def _subgroups(table: Table, column: int, rows: IntArray) -> dict[str, IntArray]:
    groups = _by_value(table, column, rows)
    if len(groups) > MOST_SUBGROUPS:
        raise ShortscoreError(
            f"'{table.header[column]}' has {len(groups):,} different values, and the limit for "
            f"subgroups is {MOST_SUBGROUPS:,}. Give --by a column with fewer."
        )
    return groups


def _by_value(table: Table, column: int, rows: IntArray) -> dict[str, IntArray]:
    """Positions in `rows`, by value. `Q1` and `q1` are one, under the spelling that comes first."""
    cells = [table.columns[column][row] for row in rows.tolist()]
    spellings: dict[str, str] = {}
    names = {
        cell: spellings.setdefault(exact_key(cell), cell.strip() or BLANK)
        for cell in dict.fromkeys(cells)
    }
    groups: dict[str, list[int]] = {name: [] for name in names.values()}
    for position, cell in enumerate(cells):
        groups[names[cell]].append(position)
    return {name: np.array(positions) for name, positions in groups.items()}


def _without_copies(raters: Sequence[Rater], rows: IntArray) -> tuple[IntArray, list[str]]:
    """`score` repeats a person's grade as its prediction, which says nothing of the model."""
    human, system = raters[:2]
    if not (copies := copied_scores(system.table, system.column)):
        if is_result(system.name) and np.array_equal(human.values[rows], system.values[rows]):
            return rows, [
                f"`shortscore score` copies human scores into '{system.name}'. If it was given "
                f"those in '{human.name}', these figures say nothing of the model. "
                "Use unseen grades."
            ]
        return rows, []
    is_copy, sign = copies
    kept = rows[~is_copy[rows]]
    if not len(kept):
        raise ShortscoreError(
            f"Wherever '{human.name}' has a score, '{system.name}' only repeats a person's "
            f"({sign}), so nothing is left to judge the model by. Grade some answers that the "
            "model scored, picked at random, and evaluate that file without scoring it again."
        )
    count = len(rows) - len(kept)
    said = f"Left out because a person gave the score in '{system.name}': {counted(count, 'row')}"
    return kept, [f"{said} ({sign})."] if count else []


def _on_gaps(raters: Sequence[Rater], rows: IntArray) -> Iterator[str]:
    human, system = raters[:2]
    if left_out := len(human.values) - len(rows):
        gaps = {rater.name: int(np.isnan(rater.values).sum()) for rater in (human, system)}
        where = ", ".join(f"{count:,} in '{name}'" for name, count in gaps.items() if count)
        yield f"Left out for lack of a score: {counted(left_out, 'row')} ({where})."


def _on_second_raters(raters: Sequence[Rater], rows: IntArray) -> Iterator[str]:
    for second in raters[2:]:
        if np.isnan(second.values[rows]).all():
            yield (
                f"'{second.name}' has no score in the rows evaluated, so the human-human figures "
                "and PRMSE are left out."
            )
