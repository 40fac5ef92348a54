"""Moodle, responses report: `Question 1, Response 1, Right answer 1`, and no scores for them."""

import re

from ...datasets.pairing import wording_key
from ..columns.layout import AnswerColumns, QuizSystem, usual_columns
from ..tables.table import Table
from . import headers
from .shapes import holds_times

TOTAL = re.compile(r"[^\d/]+/\d+[.,]\d\d")  # Grade/6.00, in any language
TIMES = ("State", "Started on", "Time taken", "Started", "Duration")
NUMBERED = re.compile(r"(\D+?) ?(\d+)")
Numbered = dict[str, int]  # columns, by the question's number


def _questions(table: Table, names: list[str]) -> list[AnswerColumns]:
    is_moodle = headers.columns_named(names, *TIMES) or any(map(TOTAL.fullmatch, names))
    return _with_responses(table, names, headers.numbered_answers(names)) if is_moodle else []


def _by_shape(table: Table, names: list[str]) -> list[AnswerColumns]:
    """After the times of the start and the end come one, two or three kinds of numbered columns."""
    kinds = _kinds(names)
    about = range(min((column for kind in kinds for column in kind.values()), default=0))
    has_total = any(TOTAL.fullmatch(names[column]) for column in about)
    if len(kinds) > 3 or not (has_total or sum(holds_times(table, c) for c in about) > 1):
        return []
    is_first = len(kinds) == 1 or (len(kinds) == 2 and _are_right_answers(table, names, *kinds))
    return _with_responses(table, names, kinds[0 if is_first else 1])


def _kinds(names: list[str]) -> list[Numbered]:
    """The numbered columns at the end, from left to right, without any that a person added."""
    kinds: dict[str, Numbered] = {}
    scores = headers.numbered_scores(names).values()
    for column, name in enumerate(names):
        if (match := NUMBERED.fullmatch(name)) and column not in scores:
            kinds.setdefault(match[1], {})[match[2]] = column
        elif TOTAL.fullmatch(name):
            kinds.clear()
    return [kind for kind in kinds.values() if len(kind) == max(map(len, kinds.values()))]


def _are_right_answers(table: Table, names: list[str], first: Numbered, second: Numbered) -> bool:
    """Of the second kind. Its name has a word more than the first's, or its cells vary less."""

    def words(kind: Numbered) -> int:
        return len(names[min(kind.values())].split())

    def variety(kind: Numbered) -> int:
        return len({wording_key(cell) for c in kind.values() for cell in set(table.columns[c])})

    return words(second) > words(first) or variety(first) > max(variety(second), 2 * len(first)) * 2


def _with_responses(table: Table, names: list[str], responses: Numbered) -> list[AnswerColumns]:
    """A response has its question on its left and the right answer on its right, if at all."""
    if not responses or usual_columns(names, "text"):
        return []
    kinds, wordings = _kinds(names), headers.numbered_questions(names)
    references = headers.numbered(names, r"(?:right answer|richtige antwort) (\d+)")
    if responses in kinds and names[min(responses.values())].split()[0] != "Response":
        before, _, after = [{}, *kinds, {}][kinds.index(responses) :][:3]
        wordings, references = wordings or before, references or after
    added_scores = headers.numbered_scores(names)
    return [
        AnswerColumns(
            column,
            corrections=headers.optional(added_scores.get(n)),
            shown=wordings.get(n, headers.column_named(names, "State", "Status")),
            wording=wordings.get(n),
            reference=references.get(n),
            question=f"Question {n}",
        )
        for n, column in responses.items()
    ]


MOODLE = QuizSystem("a Moodle export", _questions, no_answer="-", find_by_shape=_by_shape)
