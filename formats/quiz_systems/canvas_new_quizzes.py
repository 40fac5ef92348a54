"""Canvas, New Quizzes: `ItemID, ItemType, Why stir?, EarnedPoints, Status` for each question."""

from collections.abc import Sequence

from ..columns.layout import AnswerColumns, QuizSystem, loose_key
from ..tables.table import Table
from .headers import columns_named


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    keys = [*map(loose_key, names), ""]
    texts = [c - 1 for c in columns_named(names, "EarnedPoints") if keys[c - 2] == "itemtype"]
    # The points possible are those of the whole quiz.
    points = columns_named(names, "PointsPossible") if len(texts) == 1 else []
    return [
        AnswerColumns(
            text,
            text + 1,
            status=text + 2 if keys[text + 2] == "status" else None,
            shown=text - 1,
            points=points[0] if points else None,
            question=names[text] or f"Question {number}",
            stated_wording=names[text],
        )
        for number, text in enumerate(texts, 1)
    ]


def _is_automatic(table: Table, columns: AnswerColumns, rows: Sequence[int]) -> bool | None:
    return False if loose_key(table.columns[columns.text - 1][rows[0]]) == "essay" else None


CANVAS_NEW_QUIZZES = QuizSystem(
    "a Canvas New Quizzes export", _questions, has_html=True, is_automatic=_is_automatic
)
