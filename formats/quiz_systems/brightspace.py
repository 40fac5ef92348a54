"""Brightspace, attempt details: a row for each answer, and for each option or blank of one."""

from collections import defaultdict
from collections.abc import Sequence

from ..columns.layout import AnswerColumns, QuizSystem
from ..tables.table import Table, exact_key
from .headers import column_named, columns_named

WRITTEN = ("wr", "la")  # written response, formerly long answer
BLANKS = ("sa", "msa", "fib")
WHICH_ANSWER = ("Org Defined ID", "Username", "Attempt #", "Attempt Start", "Section #", "Q #")


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    text, match, kind, wording, score, position, points = (
        column_named(names, name)
        for name in ("Answer", "Answer Match", "Q Type", "Q Text", "Score", "Q #", "Out Of")
    )
    if text is None or None in (match, kind, wording, position):
        return []
    return [AnswerColumns(text, score, shown=position, wording=wording, points=points)]


def _cells(table: Table, name: str) -> list[str]:
    return table.columns[columns_named(table.header, name)[0]]


def _joined(table: Table) -> dict[int, str]:
    """An answer stands in its first checked row, or else in its first row."""
    answers, matches, kinds = (_cells(table, name) for name in ("Answer", "Answer Match", "Q Type"))
    which = columns_named(table.header, *WHICH_ANSWER, "FirstName", "LastName", "Q Text")
    groups = defaultdict(list)
    for row, key in enumerate(zip(*(table.columns[column] for column in which), strict=True)):
        groups[row if exact_key(kinds[row]) in WRITTEN else key].append(row)
    joined = {}
    for rows in groups.values():
        kind = exact_key(kinds[rows[0]])
        if kind in BLANKS:  # `Answer` has what the teacher expects there
            parts = [matches[row] for row in rows]
        elif {exact_key(matches[row]) for row in rows} <= {"checked", "unchecked"}:
            checked = [row for row in rows if exact_key(matches[row]) == "checked"]
            parts, rows = sorted(answers[row] for row in checked), checked or rows
        else:
            parts = [": ".join(filter(None, (answers[row], matches[row]))) for row in rows]
        joined[rows[0]] = "; ".join(parts) if any(parts) else ""
    return joined


def _is_automatic(table: Table, columns: AnswerColumns, rows: Sequence[int]) -> bool:
    return exact_key(_cells(table, "Q Type")[rows[0]]) not in WRITTEN


BRIGHTSPACE = QuizSystem(
    "a Brightspace export",
    _questions,
    lambda table, names: columns_named(names, "Org Defined ID"),
    has_html=True,
    always_has_scores=True,
    is_long=True,
    join_rows=_joined,
    is_automatic=_is_automatic,
    bonus_column="Bonus?",
)
