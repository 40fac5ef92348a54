"""The sheet to grade in, and the user's table with its predicted scores."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..datasets.feedback import feedback_of, ticks_of
from ..datasets.question import Question, Standing, one_line
from ..datasets.results import Origin, Picks, Scored, Scores
from ..datasets.rubric import Rubric, Ticks
from ..datasets.scale import Score
from ..support.messages import ShortscoreError, note
from .answers.answer_file import AnswerFile
from .answers.grades import quiz_systems_scores
from .answers.ticks import tick_columns, ticks_in
from .columns.finding import ROLES, find_layout
from .columns.layout import (
    AS_WRITTEN,
    COLUMN_ROLES,
    EXPLANATION_COLUMNS,
    FEEDBACK,
    KEY_POINTS,
    POINT,
    RESULT_COLUMNS,
    SCORED_BY,
    STANDS_FOR,
    YOUR_SCORE,
    Layout,
    point_number,
    result_name,
)
from .earlier_results import (
    FLAGGED,
    MODEL,
    PERSON,
    PREDICTED_POINTS,
    QUIZ_SYSTEM,
    Record,
    earlier_results,
    typed_feedback,
    yours_and_others,
)
from .tables.sheet import Cell, Kind, Sheet, SheetColumn
from .tables.table import Table, exact_key, numbered_apart

# By question, then by an answer's position: its cells in EXPLANATION_COLUMNS.
Explanations = Mapping[str, Mapping[int, tuple[str, str]]]


def grading_sheet(file: AnswerFile, picks: Mapping[str, Picks]) -> Sheet:
    """The picked answers, by question id, with an empty column for their scores."""
    chosen = [(q, pick) for q in file.questions for pick in picks.get(q.id, ())]
    questions, rubrics = [q.id for q, _ in chosen], [q.key_points for q, _ in chosen]
    counts = SheetColumn(STANDS_FOR, [int(pick.stands_for) for _, pick in chosen])
    if not file.layout.system:
        rows = [file.places[question.id].rows[pick.position] for question, pick in chosen]
        columns = _chosen_rows(file, rows, questions, counts)
        return Sheet(_with_points(file, columns, rubrics), file.table, rows, decimal_mark(file))
    columns = [
        SheetColumn("id", [question.ids[pick.position] for question, pick in chosen], "name"),
        SheetColumn("prompt", questions, "name"),
        SheetColumn("text", [question.texts[pick.position] for question, pick in chosen], "answer"),
        SheetColumn("score", [None] * len(chosen), "to grade"),
        counts,
    ]
    if any(question.wording for question, _ in chosen):  # `Question 1` may be another next term
        columns.append(SheetColumn("question", [q.wording for q, _ in chosen], "answer"))
    return Sheet(_with_points(file, columns, rubrics), file.table, None, decimal_mark(file))


def _with_points(
    file: AnswerFile, columns: list[SheetColumn], rubrics: list[Rubric | None]
) -> list[SheetColumn]:
    """Before the score: what each row's key points say, and an empty column for each."""
    if not (count := max(map(len, map(_listed, rubrics)), default=0)):
        return columns
    lists = [
        "\n".join(f"{n}. {point.text} ({point.points:+g})" for n, point in enumerate(own or (), 1))
        for own in rubrics
    ]
    columns = [column for column in columns if point_number(column.name) is None]
    at = next(at for at, column in enumerate(columns) if column.kind == "to grade")
    columns[at:at] = [
        SheetColumn(_free_name(file.table, KEY_POINTS), lists, "answer"),
        *(SheetColumn(POINT.format(n + 1), [None] * len(rubrics), "tick") for n in range(count)),
    ]
    records = [
        Record("", None, None, None, r.full_score, _listed(r)).cell if r else "" for r in rubrics
    ]
    return [*columns, SheetColumn(AS_WRITTEN, records, "hidden")]


def scored_sheet(
    file: AnswerFile, scores: Mapping[str, Scores], explanations: Explanations | None = None
) -> Sheet:
    """Every row and column of the input, and the results. A question without any stays empty."""
    table, columns, is_wide = file.table, _input_columns(file), file.layout.is_wide
    groups = [[question] for question in file.questions] if is_wide else [file.questions]
    suffixes = [questions[0].id if is_wide else None for questions in groups]
    for suffix, questions in zip(suffixes, groups, strict=True):
        earlier = earlier_results(table, suffix)
        earlier = earlier if FLAGGED in earlier else {}
        # What is not written again is emptied, for it would not fit the new score.
        results = _empty(file, list(earlier)) | _results(file, questions, scores)
        if explanations is not None:
            results |= _explained(file, questions, explanations)
        for result, cells in results.items():
            name = result_name(result, suffix)
            if (column := earlier.get(result)) is not None:
                kept_name = name if column in table.named(name) else table.header[column]
                columns[column] = SheetColumn(kept_name, cells, "result")
            else:
                columns.append(SheetColumn(_free_name(table, name), cells, "result"))
    recorded = [_recorded(file, own, scores, columns) for own in groups]
    hidden = {result_name(AS_WRITTEN, s): own[0] for s, own in zip(suffixes, recorded, strict=True)}
    names = {} if file.layout.system else _names(table.header, _roles(file.layout))
    if names and (roles := _unusual_roles(table.header, names)):
        hidden[COLUMN_ROLES] = [roles] * len(table.row_numbers)
    # Before your_score, so that they are sorted with their rows though a workbook hides them.
    for name, cells in hidden.items():
        column = max(table.named(name), default=len(columns))
        columns[column : column + 1] = [SheetColumn(name, cells, "hidden")]
    for suffix, (_, regraded) in zip(suffixes, recorded, strict=True):
        _add_your_scores(file, suffix, regraded, columns)
    return Sheet(columns, table, None, decimal_mark(file))


def _results(
    file: AnswerFile, questions: Sequence[Question], scores: Mapping[str, Scores]
) -> dict[str, list[Cell]]:
    count = max(len(_listed(q.key_points)) for q in questions)
    of_ticks = [*PREDICTED_POINTS[:count], FEEDBACK] if count else []
    columns = _empty(file, (*RESULT_COLUMNS, SCORED_BY, *of_ticks))
    predicted, confidences, flagged, reasons, scorers, *points = columns.values()
    for question in (question for question in questions if question.id in scores):
        rows, automatic = file.places[question.id].rows, quiz_systems_scores(file, question)
        typed = dict(zip(rows, typed_feedback(file, question).values(), strict=False))
        for row, scored, own in zip(rows, scores[question.id], automatic, strict=True):
            predicted[row], scorers[row] = _spelt(file, scored.score), _scored_by(scored, own)
            if scored.confidence is not None and not math.isnan(scored.confidence):
                confidences[row] = round(float(scored.confidence), 3)
            flagged[row], reasons[row] = bool(scored.review_reason), scored.review_reason
            if ticks := _shown_ticks(question, scored):
                for number in ticks.judged:
                    points[number - 1][row] = int(number in ticks.made)
            if count and (ticks or typed.get(row)):
                lines = [*feedback_of(question.key_points, scored), typed.get(row, "")]
                columns[FEEDBACK][row] = "\n".join(lines).strip()
    return columns


def _shown_ticks(question: Question, scored: Scored) -> Ticks | None:
    """A file numbers key points by their order."""
    if not (rubric := question.key_points) or not (ticks := ticks_of(rubric, scored)):
        return None
    return ticks.renumbered({point.number: n for n, point in enumerate(rubric, 1)})


def _listed(rubric: Rubric | None) -> tuple[tuple[str, float, str], ...]:
    return tuple((point.text, point.points, point.feedback) for point in rubric or ())


def _scored_by(scored: Scored, automatic: Score | None) -> str:
    if scored.origin is Origin.FILE and scored.score == automatic:
        return QUIZ_SYSTEM
    return PERSON if scored.is_grade else MODEL if scored.origin else ""


def _spelt(file: AnswerFile, score: Score | None) -> Score | None:
    return file.spellings.get(score, score) if isinstance(score, str) else score


def _recorded(
    file: AnswerFile,
    questions: Sequence[Question],
    scores: Mapping[str, Scores],
    columns: list[SheetColumn],
) -> tuple[list[Cell], dict[int, Score | None]]:
    """Each row's record; and by row each grade that overrules a score in the file's cells, and
    so must be shown under your_score."""
    records: list[Cell] = [None] * len(file.table.row_numbers)
    regraded, cell_of = {}, cache(lambda *fields: Record(*fields).cell)
    for question in (question for question in questions if question.id in scores):
        scale, rows = question.declared_scale, file.places[question.id].rows
        top: object = question.points_possible
        if question.key_points:
            top = question.key_points.full_score
        elif scale:
            top = tuple(scale.values) if scale.is_labels else scale.values[-1]
        # An export's 0 is a placeholder, which no grade needs to overrule.
        is_none = (None, 0) if file.layout.system and not question.keeps_scores else (None,)
        ticks = [_shown_ticks(question, scored) for scored in scores[question.id]]
        points, theirs = _listed(question.key_points), _update_ticks(file, question, ticks, columns)
        own = zip(scores[question.id], rows, *yours_and_others(file, question), strict=True)
        for at, (scored, row, yours, other) in enumerate(own):
            shown = other if yours is None and other not in is_none else yours
            if scored.is_own and shown not in (None, scored.score):
                regraded[row] = scored.score
            standing = question.standings.get(at, Standing.CARRIED)
            is_grade = scored.is_own and not scored.is_disputed  # which stays flagged
            kind = "grade" * is_grade if standing is Standing.CARRIED else standing.value
            cells = scored.score, other, regraded.get(row, yours)
            records[row] = cell_of(kind, *cells, top, points, ticks[at], theirs.get(at))
    return records, regraded


def _update_ticks(
    file: AnswerFile, question: Question, ticks: list[Ticks | None], columns: list[SheetColumn]
) -> dict[int, Ticks]:
    """The file's own ticks follow a correction, and a new order. Gives what its cells then say."""
    if not question.key_points or not (numbered := tick_columns(file, question)):
        return {}
    typed = {at: own for at, own in enumerate(ticks_in(file, question, numbered)) if own.judged}
    newer = {at: new for at, own in typed.items() if (new := ticks[at]) and new.made != own.made}
    for number, column in numbered.items() if newer else ():
        cells = list(columns[column].cells)
        for at, new in newer.items():
            row = file.places[question.id].rows[at]
            cells[row] = int(number in new.made) if number in new.judged else None
        columns[column] = SheetColumn(columns[column].name, cells, "tick")
    shown = {number: number for number in numbered}
    return typed | {at: Ticks(*new.renumbered(shown)[:2]) for at, new in newer.items()}


def _add_your_scores(
    file: AnswerFile,
    question: str | None,
    regraded: Mapping[int, Score | None],
    columns: list[SheetColumn],
) -> None:
    name = result_name(YOUR_SCORE, question)
    if not (typed := file.table.named(name)):
        typed = [len(columns)]
        columns.append(SheetColumn(name, [None] * len(file.table.row_numbers)))
    for column in typed:
        own = columns[column]
        cells = [
            _spelt(file, regraded[row]) if row in regraded else cell
            for row, cell in enumerate(own.cells)
        ]
        columns[column] = SheetColumn(own.name, cells, "to grade", None if regraded else own.source)


def _explained(
    file: AnswerFile, questions: Sequence[Question], explanations: Explanations
) -> dict[str, list[Cell]]:
    columns = _empty(file, EXPLANATION_COLUMNS)
    graded_answers, phrases = columns.values()
    for question in questions:
        rows = file.places[question.id].rows
        for position, cells in explanations.get(question.id, {}).items():
            graded_answers[rows[position]], phrases[rows[position]] = cells
    return columns


def _empty(file: AnswerFile, names: Sequence[str]) -> dict[str, list[Cell]]:
    return {name: [None] * len(file.table.row_numbers) for name in names}


def _free_name(table: Table, name: str) -> str:
    if not table.named(name):
        return name
    free = numbered_apart([*table.header, name])[-1]
    note(f"{table.name} has its own column '{name}', so that result is named '{free}'.")
    return free


def _input_columns(file: AnswerFile) -> list[SheetColumn]:
    kinds: dict[int | None, Kind] = {file.layout.id: "name", file.layout.prompt: "name"}
    kinds |= {columns.text: "answer" for columns in file.layout.answers}
    return [
        SheetColumn(name, file.table.columns[column], kinds.get(column, "other"), column)
        for column, name in enumerate(file.table.header)
    ]


def decimal_mark(file: AnswerFile) -> str:
    """A spreadsheet that saves semicolons takes 2.5 for a date, unless it wrote points itself."""
    if file.table.separator != ";":
        return "."
    scores = (file.table.columns[c] for own in file.layout.answers for c in own.scores)
    return "." if any("." in cell for column in scores for cell in column) else ","


def _chosen_rows(
    file: AnswerFile, rows: list[int], questions: list[str], counts: SheetColumn
) -> list[SheetColumn]:
    columns = [replace(c, cells=[c.cells[row] for row in rows]) for c in _input_columns(file)]
    roles = _roles(file.layout)
    if (prompt := roles["prompt"]) is not None:
        # The first spelling names a question, and the sheet may not hold that row.
        typed = [file.table.columns[prompt][row] for row in rows]
        pairs = zip(typed, questions, strict=True)
        ids = [cell if one_line(cell) in ("", id) else id for cell, id in pairs]
        if ids != typed:
            columns[prompt] = replace(columns[prompt], cells=ids, source=None)
    if (score := roles["score"]) is None:
        roles["score"] = len(columns)
        name = "human_score" if file.table.named("score") else "score"
        columns.append(SheetColumn(name, [None] * len(rows), "to grade"))
    else:
        columns[score] = SheetColumn(columns[score].name, [None] * len(rows), "to grade")
    names = _names([column.name for column in columns], roles)
    # A second column to type in would leave the grader guessing.
    dropped = {STANDS_FOR, COLUMN_ROLES, AS_WRITTEN, YOUR_SCORE} - {exact_key(names["score"] or "")}
    columns = [c for c in columns if exact_key(c.name) not in dropped]
    columns.append(counts)
    if record := _unusual_roles([column.name for column in columns], names):
        columns.append(SheetColumn(COLUMN_ROLES, [record] * len(rows), "hidden"))
    return columns


def _roles(layout: Layout) -> dict[str, int | None]:
    (own,) = layout.answers
    return dict(zip(ROLES, (layout.id, layout.prompt, own.text, own.score), strict=True))


def _names(header: list[str], roles: Mapping[str, int | None]) -> dict[str, str | None]:
    return {role: None if column is None else header[column] for role, column in roles.items()}


def _unusual_roles(header: list[str], names: dict[str, str | None]) -> str:
    """The cell for COLUMN_ROLES, or "" where these columns are found without flags."""
    with suppress(ShortscoreError):
        layout = find_layout(Table("", header, [[] for _ in header], []), {})
        if not layout.system and _names(header, _roles(layout)) == names:
            return ""
    return json.dumps(names, ensure_ascii=False)
