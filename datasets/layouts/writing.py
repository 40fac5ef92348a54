"""The sheet to grade in, and the user's file with its predicted scores."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...support.errors import ShortscoreError
from ...support.files import write_bytes
from ...support.notes import note
from ..scale import Score
from ..tables.sheet import (
    Cell,
    Column,
    Kind,
    delimited_bytes,
    json_lines_bytes,
)
from ..tables.table import Table
from .answers import AnswerFile, Question, answer_key
from .column_names import (
    COLUMN_ROLES,
    RESULT_COLUMNS,
    STANDS_FOR,
    exact_key,
    numbered_apart,
    result_name,
)
from .find_layout import ROLES, find_layout
from .layout import Layout
from .score_cells import spellings

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl")

Picked = list[tuple[Question, int]]


@dataclass(frozen=True)
class Scored:
    """One question's results, parallel to the lists of its `Question`."""

    predicted_score: list[Score | None]
    confidence: list[float | None]
    needs_review: list[bool]
    review_reason: list[str]


def check_output(path: str | Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse, before any work, a table that cannot be written or would overwrite an input."""
    path = Path(path)
    if path.is_dir():
        raise ShortscoreError(f"{path} is a folder. Give -o a file, such as {path / 'out.xlsx'}.")
    for source in inputs:
        if source and path.exists() and Path(source).exists() and path.samefile(source):
            raise ShortscoreError(f"{path} would overwrite the input {source}. Give another -o.")
    if path.suffix.lower() not in EXTENSIONS:
        raise ShortscoreError(
            f"The name {path} does not say which format to write. "
            f"End it in one of: {', '.join(EXTENSIONS)}."
        )
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise ShortscoreError(f"{nearest} is a file, so {path} cannot lie in it. Give another -o.")


def write_grading_sheet(
    path: str | Path, file: AnswerFile, picks: Mapping[str, Sequence[tuple[int, int]]]
) -> None:
    """`picks` has, by question, each answer's position and how many answers it stands for."""
    chosen = [
        (question, pick) for question in file.questions for pick in picks.get(question.id, ())
    ]
    picked = [(question, position) for question, (position, _) in chosen]
    counts = Column(STANDS_FOR, [int(count) for _, (_, count) in chosen])
    if file.layout.export:
        columns = [
            Column("id", [question.ids[position] for question, position in picked], "name"),
            Column("prompt", [question.id for question, _ in picked], "name"),
            Column("text", [question.texts[position] for question, position in picked], "answer"),
            Column("score", [None] * len(picked), "to grade"),
            counts,
        ]
    else:
        columns = _chosen_rows(file, picked, counts)
    _write(Path(path), columns, file)


def write_scored(path: str | Path, file: AnswerFile, results: Mapping[str, Scored]) -> None:
    """Every row and column of the input, and the results. A question without any stays empty."""
    table, columns = file.table, _input_columns(file)
    groups = [[q] for q in file.questions] if file.layout.export else [file.questions]
    for questions, own in zip(groups, file.layout.answers, strict=True):
        cells: list[list[Cell]] = [[None] * len(table.row_numbers) for _ in RESULT_COLUMNS]
        spelt = {} if own.score is None else spellings(table, own.score)
        for question in questions:
            if question.id in results:
                for column, values in zip(cells, _cells(results[question.id], spelt), strict=True):
                    for row, value in zip(question.rows, values, strict=True):
                        column[row] = value
        names = [result_name(n, questions[0].id if own.question else None) for n in RESULT_COLUMNS]
        earlier = _earlier_results(table, names)
        for name, column in zip(names, cells, strict=True):
            if name in earlier:
                old = table.header[earlier[name]]
                is_numbered = earlier[name] not in table.named(name)
                columns[earlier[name]] = Column(old if is_numbered else name, column, "result")
            else:
                columns.append(Column(_free_name(table, name), column, "result"))
    _write(Path(path), columns, file)


def _earlier_results(table: Table, names: Sequence[str]) -> dict[str, int]:
    """Where an earlier `score` wrote these results. Other columns so named are the user's own."""
    last = {}
    for name in names:
        found, count = table.named(name), 1
        while found:
            last[name], count = found[-1], count + 1
            # In an export, a number at the end tells apart two questions of one name.
            found = [] if ":" in name else table.named(f"{name} ({count})")
    prediction, _, mark, _ = names
    if prediction not in last or mark not in last:
        return {}
    return {name: column for name, column in last.items() if column >= last[prediction]}


def _free_name(table: Table, name: str) -> str:
    if not table.named(name):
        return name
    free = numbered_apart([*table.header, name])[-1]
    note(f"{table.path} has its own column '{name}', so that result is named '{free}'.")
    return free


def _cells(scored: Scored, spelt: Mapping[str, str]) -> list[Sequence[Cell]]:
    return [
        [spelt.get(s, s) if isinstance(s, str) else s for s in scored.predicted_score],
        [None if c is None or math.isnan(c) else round(float(c), 3) for c in scored.confidence],
        list(map(bool, scored.needs_review)),
        scored.review_reason,
    ]


def _input_columns(file: AnswerFile) -> list[Column]:
    kinds: dict[int | None, Kind] = {file.layout.id: "name", file.layout.prompt: "name"}
    kinds |= {columns.text: "answer" for columns in file.layout.answers}
    return [
        Column(name, file.table.columns[column], kinds.get(column, "other"))
        for column, name in enumerate(file.table.header)
    ]


def _chosen_rows(file: AnswerFile, picked: Picked, counts: Column) -> list[Column]:
    rows = [question.rows[position] for question, position in picked]
    columns = [replace(c, cells=[c.cells[row] for row in rows]) for c in _input_columns(file)]
    roles = _roles(file.layout)
    if (prompt := roles["prompt"]) is not None:
        # The first spelling names a question, and the sheet may not hold that row.
        typed = [file.table.columns[prompt][row] for row in rows]
        ids = [
            cell if answer_key(cell) in ("", question.id) else question.id
            for cell, (question, _) in zip(typed, picked, strict=True)
        ]
        columns[prompt] = replace(columns[prompt], cells=ids)
    if (score := roles["score"]) is None:
        roles["score"] = len(columns)
        name = "human_score" if file.table.named("score") else "score"
        columns.append(Column(name, [None] * len(rows), "to grade"))
    else:
        columns[score] = Column(columns[score].name, [None] * len(rows), "to grade")
    names = {role: None if c is None else columns[c].name for role, c in roles.items()}
    columns = [c for c in columns if exact_key(c.name) not in (STANDS_FOR, COLUMN_ROLES)]
    columns.append(counts)
    if _names_found_without_flags([column.name for column in columns]) != names:
        record = json.dumps(names, ensure_ascii=False)
        columns.append(Column(COLUMN_ROLES, [record] * len(rows), "hidden"))
    return columns


def _roles(layout: Layout) -> dict[str, int | None]:
    (own,) = layout.answers
    return dict(zip(ROLES, (layout.id, layout.prompt, own.text, own.score), strict=True))


def _names_found_without_flags(header: list[str]) -> dict[str, str | None]:
    with suppress(ShortscoreError):
        layout = find_layout(Table(Path(), header, [[] for _ in header], []), {})
        return {role: None if c is None else header[c] for role, c in _roles(layout).items()}
    return {}


def _write(path: Path, columns: list[Column], file: AnswerFile) -> None:
    check_output(path, [file.table.path])
    match path.suffix.lower():
        case ".xlsx":
            from ..tables.sheet_xlsx import workbook_bytes

            content = workbook_bytes(columns)
        case ".jsonl":
            content = json_lines_bytes(columns)
        case ".tsv":
            content = delimited_bytes(columns, "\t", ".")
        case _ if file.table.separator == ";":
            # A spreadsheet that saves semicolons needs them back, and takes 2.5 for a date.
            scores = (
                file.table.columns[c.score] for c in file.layout.answers if c.score is not None
            )
            has_points = any("." in cell for column in scores for cell in column)
            content = delimited_bytes(columns, ";", "." if has_points else ",")
        case _:
            content = delimited_bytes(columns, ",", ".")
    write_bytes(path, content)
