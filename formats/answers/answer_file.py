"""A user's table as questions and answers, and where in the table each of them stands."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

from ...datasets.question import UNNAMED, Question, answer_key
from ...support.messages import ShortscoreError, note, shortened
from ...support.spreadsheet_text import unguard
from ..columns.layout import STANDS_FOR, AnswerColumns, Layout, is_result
from ..columns.score_cells import worth_in
from ..columns.summary_rows import summary_rows
from ..tables import limits
from ..tables.table import Table

# A short-answer field of the same export is plain text, in which `x<y` is no tag.
MARKUP = re.compile(r"</[a-z]\w*>|<(?:br|img|p)\b[^<>]*>|&(?:[a-z]+\d*|#x?[\da-f]+);", re.I)
BLOCK = re.compile(r"(?=</?(?:p|br|div|li|tr|td|th|h\d|pre|blockquote)\b)", re.I)


class Place(NamedTuple):
    columns: AnswerColumns
    rows: Sequence[int]  # for each answer, its position in the table's columns


@dataclass(frozen=True)
class AnswerFile:
    """Without an id column, the answers' ids are the row numbers that the user sees."""

    table: Table
    layout: Layout
    questions: list[Question]
    places: Mapping[str, Place]  # by question id
    spellings: Mapping[str, str] = field(default_factory=dict)  # of labels, as they were typed

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def is_from_select(self) -> bool:
        return bool(self.table.named(STANDS_FOR))

    @property
    def is_from_score(self) -> bool:
        return any(map(is_result, self.table.header))

    def texts_in(self, column: int) -> Sequence[str]:
        """For each row of the table, the answer in that column."""
        return _as_typed(self.table.columns[column], self.layout)


def ungraded_answers(table: Table, layout: Layout) -> AnswerFile:
    first = layout.system.more_header_rows(table) if layout.system else 0
    summaries = set(summary_rows(table, layout))
    rows = list(filterfalse(summaries.__contains__, range(first, len(table.row_numbers))))
    if layout.id is None:
        ids = list(map(str, table.row_numbers))
    else:
        ids = [unguard(cell).strip() for cell in table.columns[layout.id]]
    questions, places = [], {}
    for columns in layout.answers:
        texts = _as_typed(table.columns[columns.text], layout)
        _check_lengths(table, columns.text, texts)
        for id, own_rows in _rows_by_question(table, layout, columns, texts, rows).items():
            if own_rows:
                places[id] = Place(columns, own_rows)
                questions.append(_question(table, layout, id, places[id], ids, texts))
    if not questions:
        raise ShortscoreError(f"{table.name} holds no answers. Check the file, and --text-column.")
    return AnswerFile(table, layout, questions, places)


def _as_typed(cells: Sequence[str], layout: Layout) -> Sequence[str]:
    """Without what a quiz system put around an answer, or in place of a missing one."""
    if (system := layout.system) and system.no_answer:
        cells = ["" if unguard(cell).strip() == system.no_answer else cell for cell in cells]
    return list(map(_without_html, cells)) if system and system.has_html else cells


def _check_lengths(table: Table, column: int, texts: Sequence[str]) -> None:
    longest = max(texts, key=len, default="")
    if len(unguard(longest)) > limits.MAX_ANSWER_CHARACTERS:
        raise ShortscoreError(
            f"{table.where(texts.index(longest), column)}: the answer has "
            f"{len(longest):,} characters, and the limit is {limits.MAX_ANSWER_CHARACTERS:,}. "
            "Shorten it, or take it out and grade it by hand."
        )


def _rows_by_question(
    table: Table, layout: Layout, columns: AnswerColumns, texts: Sequence[str], rows: list[int]
) -> dict[str, list[int]]:
    """`Q1` and `q1` are one question, named as it is first spelt."""
    if layout.prompt is None:
        shown = [row for row in rows if texts[row] or _was_shown(table, columns, row)]
        return {answer_key(columns.question or UNNAMED): shown}
    cells = table.columns[layout.prompt]
    spelt: dict[str, str] = {}
    ids = {}
    for cell in dict.fromkeys(cells):
        key = answer_key(cell)
        ids[cell] = spelt.setdefault(key.casefold(), key)
    if list(spelt) == [""]:
        return {UNNAMED: rows}
    groups: dict[str, list[int]] = {}
    for row in rows:
        if id := ids[cells[row]]:
            groups.setdefault(id, []).append(row)
        elif texts[row].strip():
            raise ShortscoreError(
                f"{table.where(row, layout.prompt)}: this answer has no question. Fill in the "
                "column on every row, or name another with --prompt-column."
            )
    return groups


def _was_shown(table: Table, columns: AnswerColumns, row: int) -> bool:
    if columns.shown is None or (row, columns.text) in table.damaged:
        return True
    signs = (table.columns[column][row] for column in (columns.shown, *columns.corrections))
    return any(answer_key(cell) not in ("", "-") for cell in signs)


def _question(
    table: Table, layout: Layout, id: str, place: Place, ids: Sequence[str], texts: Sequence[str]
) -> Question:
    columns, rows = place

    def stated_in(column: int | None) -> list[str]:
        """The different things that a column says of this question, the commonest first."""
        counts = Counter(() if column is None else (table.columns[column][row] for row in rows))
        cells = _as_typed([cell for cell, _ in counts.most_common()], layout)
        return list(filter(None, dict.fromkeys(map(answer_key, cells))))

    wordings = stated_in(columns.wording)
    if layout.system and len(wordings) > 1:
        note(
            f"'{shortened(id)}' has {len(wordings)} wordings, which are scored as one question. "
            "If they are different questions, put each in a file of its own."
        )
    # Where the points possible share a column with the scores, a plain number is a score.
    points = [p for p in stated_in(columns.points) if "/" in p or columns.points != columns.score]
    worths = (worth for worth in map(worth_in, points) if worth is not None)
    worth = max(worths, default=columns.stated_points)
    damaged = (p for p, row in enumerate(rows) if (row, columns.text) in table.damaged)
    return Question(
        id,
        [ids[row] for row in rows],
        [texts[row] for row in rows],
        [None] * len(rows),
        damaged=frozenset(damaged if table.damaged else ()),
        wording=wordings[0] if wordings else columns.stated_wording,
        references=tuple(stated_in(columns.reference)),
        points_possible=worth or None,
        is_bonus=worth == 0,
    )


def _without_html(text: str) -> str:
    """Paragraphs become lines. A picture or an equation leaves its description."""
    if not MARKUP.search(text):
        return text
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(BLOCK.sub("\n", text))
    page.strip_tags(["script", "style"])
    for picture in page.css("img"):
        picture.replace_with(f"[{picture.attributes.get('alt') or 'picture'}]")
    lines = (" ".join(line.split()) for line in page.text().splitlines())
    return "\n".join(filter(None, lines))
