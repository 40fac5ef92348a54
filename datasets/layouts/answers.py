"""A user's file as questions, each with its answers and the scores given so far."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.spreadsheet_text import unguard
from ...support.wording import shortened
from ..scale import Score, misfit
from ..tables import limits
from ..tables.table import Table, read_table
from .find_layout import ROLES, find_layout
from .layout import AnswerColumns, Layout
from .quiz_exports import MOODLE
from .score_cells import parse_scores

ONLY_QUESTION = "question"
SUMMARY_LABELS = {"total", "totals", "sum", "average", "overall average", "mean"}


@dataclass(frozen=True)
class Question:
    """Parallel lists, one entry an answer. `rows` are positions in the table's columns.

    Without an id column, `ids` are the row numbers that the user sees. None is not graded.
    """

    id: str
    rows: list[int]
    ids: list[str]
    texts: list[str]
    scores: list[Score | None]
    second_scores: list[Score | None]


@dataclass(frozen=True)
class AnswerFile:
    """`found` says how the file was understood, and `warnings` what is doubtful about it."""

    table: Table
    found: str
    questions: list[Question]
    layout: Layout
    warnings: list[str] = field(default_factory=list)


def answer_key(text: str) -> str:
    """Equal for one answer before and after a trip through a grading sheet. Case is kept."""
    return " ".join(unguard(unicodedata.normalize("NFC", text).strip()).split())


def are_one_question(ids: Collection[str], others: Collection[str]) -> bool:
    """Two files with one question each are about the same one if either leaves it unnamed."""
    return len(ids) == len(others) == 1 and ONLY_QUESTION in (*ids, *others)


def read_answers(
    path: str | Path,
    *,
    encoding: str | None = None,
    id_column: str | None = None,
    prompt_column: str | None = None,
    text_column: str | None = None,
    score_column: str | None = None,
) -> AnswerFile:
    """Read a file with one row for each answer, or a quiz export with one for each student."""
    named = zip(ROLES, (id_column, prompt_column, text_column, score_column), strict=True)
    flags = {role: name for role, name in named if name is not None}
    table = read_table(path, encoding, list(flags.values()))
    layout = find_layout(table, flags)
    rows = _answer_rows(table, layout)
    questions, warnings = [], []
    for columns in layout.answers:
        for question in _questions(table, layout, columns, rows):
            if layout.export:
                question, doubts = _as_meant(question, table, layout, columns)
                warnings += doubts
            questions.append(question)
    if not any(question.rows for question in questions):
        raise ShortscoreError(f"{path} holds no answers. Check the file, and --text-column.")
    found = _describe(table, layout, questions)
    for line in (found, *warnings):
        note(line)
    return AnswerFile(table, found, questions, layout, warnings)


def _answer_rows(table: Table, layout: Layout) -> list[int]:
    """All rows but those, such as a total at the foot, that are nobody's and hold no answer."""
    texts = [table.columns[columns.text] for columns in layout.answers]
    students = table.columns[layout.id] if layout.export and layout.id is not None else None

    def is_summary(row: int) -> bool:
        label = table.columns[0][row].strip(" :").casefold()
        nobodys = label in SUMMARY_LABELS or (students is not None and not students[row].strip())
        return nobodys and not any(column[row].strip() for column in texts)

    return [row for row, text in enumerate(texts[0]) if text or not is_summary(row)]


def _questions(
    table: Table, layout: Layout, columns: AnswerColumns, answer_rows: list[int]
) -> list[Question]:
    texts = table.columns[columns.text]
    _check_lengths(table, columns.text)
    if layout.id is None:
        ids = list(map(str, table.row_numbers))
    else:
        ids = [unguard(cell).strip() for cell in table.columns[layout.id]]
    if layout.prompt is None:
        groups = {answer_key(columns.question or ONLY_QUESTION): list(answer_rows)}
    else:
        groups = _rows_by_question(table, layout.prompt, texts, answer_rows)
    first, second = (_scores(table, c, groups) for c in (columns.score, columns.second_score))
    return [
        Question(
            id,
            rows,
            [ids[row] for row in rows],
            [texts[row] for row in rows],
            [first[row] for row in rows],
            [second[row] for row in rows],
        )
        for id, rows in groups.items()
    ]


def _check_lengths(table: Table, column: int) -> None:
    longest = max(table.columns[column], key=len)
    if len(unguard(longest)) > limits.MAX_ANSWER_CHARACTERS:
        raise ShortscoreError(
            f"{table.where(table.columns[column].index(longest), column)}: the answer has "
            f"{len(longest):,} characters, and the limit is {limits.MAX_ANSWER_CHARACTERS:,}. "
            "Shorten it, or take it out and grade it by hand."
        )


def _rows_by_question(
    table: Table, column: int, texts: list[str], rows: list[int]
) -> dict[str, list[int]]:
    """`Q1` and `q1` are one question, named as it is first spelt."""
    cells = table.columns[column]
    spelt: dict[str, str] = {}
    ids = {}
    for cell in dict.fromkeys(cells):
        key = answer_key(cell)
        ids[cell] = spelt.setdefault(key.casefold(), key)
    if list(spelt) == [""]:
        return {ONLY_QUESTION: rows}
    groups: dict[str, list[int]] = {}
    for row in rows:
        if id := ids[cells[row]]:
            groups.setdefault(id, []).append(row)
        elif texts[row].strip():
            raise ShortscoreError(
                f"{table.where(row, column)}: this answer has no question. Fill in the column "
                "on every row, or name another with --prompt-column."
            )
    return groups


def _scores(table: Table, column: int | None, groups: dict[str, list[int]]) -> list[Score | None]:
    if column is None:
        return [None] * len(table.row_numbers)
    scores = parse_scores(table, column)
    for rows in groups.values():
        if problem := misfit(scores[row] for row in rows):
            row = next(row for row in rows if scores[row] == problem[0])
            raise ShortscoreError(f"{table.where(row, column)}: {problem[1]}")
    return scores


def _as_meant(
    question: Question, table: Table, layout: Layout, columns: AnswerColumns
) -> tuple[Question, list[str]]:
    """Undo what quiz systems put in place of a missing answer or grade, and say so."""
    name, doubts = f"'{shortened(question.id)}'", []
    if layout.export == MOODLE:
        texts = ["" if answer_key(text) == "-" else text for text in question.texts]
        question = replace(question, texts=texts)
    if columns.wording is not None:
        wordings = set(map(answer_key, table.columns[columns.wording])) - {"", "-"}
        if len(wordings) > 1:
            doubts.append(
                f"{name} has {len(wordings)} wordings, which are scored as one question. "
                "If they are different questions, put each in a file of its own."
            )
    graded = [score for score in question.scores if score is not None]
    zeros = graded.count(0)
    if graded and zeros == len(graded):
        question = replace(question, scores=[None] * len(question.rows))
        doubts.append(
            f"{name} has 0 points throughout, as quiz systems show before grading, "
            "so it counts as not graded."
        )
    elif zeros > len(graded) / 2 and len(graded) == len(question.rows):
        doubts.append(
            f"{name} has 0 points for {zeros:,} of {len(graded):,} answers, and these count as "
            "grades. If some are not graded yet, empty their cells."
        )
    return question, doubts


def _describe(table: Table, layout: Layout, questions: list[Question]) -> str:
    answers = sum(len(question.rows) for question in questions)
    graded = answers - sum(question.scores.count(None) for question in questions)
    roles = {"id": layout.id}
    if not layout.export:
        (own,) = layout.answers
        roles |= {"prompt": layout.prompt, "text": own.text, "score": own.score}
        roles |= {"second score": own.second_score}
    parts = [layout.export] if layout.export else []
    parts += [f"{r}: '{shortened(table.header[c])}'" for r, c in roles.items() if c is not None]
    parts += [f"no --{r}-column" for r in ("prompt", "score") if roles.get(r, 0) is None]
    return (
        f"{table.path}: {answers:,} answer{'s' * (answers != 1)} to {len(questions):,} "
        f"question{'s' * (len(questions) != 1)}, {graded:,} graded ({'; '.join(parts)})."
    )
