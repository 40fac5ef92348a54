"""Qualtrics: three header rows, of short names, of wordings, and of `{"ImportId":"QID1_TEXT"}`."""

import re

from ..columns.layout import AnswerColumns, QuizSystem, role_of
from ..tables.table import Table
from .headers import columns_named, is_about_the_student, numbered_scores, optional

IMPORT_ID = re.compile(r'\{\s*"+ImportId"+\s*:\s*"+([^"]*)')


def _header_rows(table: Table) -> int:
    """People often delete the third row, or both."""
    for row in (1, 0):
        filled = [cells[row] for cells in table.columns if row < len(cells) and cells[row]]
        if filled[1:] and all(map(IMPORT_ID.match, filled)):
            return row + 1
    ids = [table.columns[column][:1] for column in columns_named(table.header, "ResponseId")]
    return int(["Response ID"] in ids)


def _wordings(table: Table, names: list[str]) -> dict[int, str]:
    """For each column that is one of the survey's questions."""
    last = _header_rows(table) - 1
    found = {}
    for column, cells in enumerate(table.columns if last >= 0 else ()):
        import_id = IMPORT_ID.match(cells[last])
        if re.match(r"[Qq](ID)?\d", import_id[1] if import_id else names[column]):
            found[column] = names[column] if IMPORT_ID.match(cells[0]) else cells[0].strip()
    return found


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    scores = numbered_scores(names)
    return [
        AnswerColumns(
            column,
            corrections=optional(scores.get(names[column].lstrip("Qq"))),
            question=re.sub(r"^[Qq](\d+)$", r"Question \1", names[column]),
            stated_wording=wording,
        )
        for column, wording in _wordings(table, names).items()
        if column not in scores.values() and not is_about_the_student(wording)
    ]


def _students(table: Table, names: list[str]) -> list[int]:
    asked = [c for c, wording in _wordings(table, names).items() if role_of(wording) == "id"]
    return [*columns_named(names, "ExternalReference", "RecipientEmail"), *asked]


QUALTRICS = QuizSystem("a Qualtrics export", _questions, _students, _header_rows)
