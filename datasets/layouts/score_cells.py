"""From what graders type to scores."""

import re
import unicodedata
from collections import Counter

from ...support.errors import ShortscoreError
from ...support.spreadsheet_text import unguard
from ...support.wording import shortened
from .. import labels
from ..scale import LARGEST_SCORE, Score
from ..tables.table import Table
from .column_names import exact_key

NOT_GRADED = re.compile(
    r"(-*|—|\?|#?n/?a|nan|null|ungraded|not (yet )?graded|(needs|requires) grading)( ?/ ?[\d.,]+)?"
)
NUMBER = re.compile(
    r"(?P<points>[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?)"
    r"(?P<out_of> ?/ ?\d[\d.,]*)?( ?(%|pts?\.?|points?|marks?))?"
)
WITH_FRACTION = re.compile(r"(\d*) ?([½¼¾⅓⅔])")


def parse_scores(table: Table, column: int) -> list[Score | None]:
    """A column's scores, None where not graded. A cell that is no score is refused by its row."""
    cells = table.columns[column]
    tidied = {cell: re.sub("[−–]", "-", exact_key(unguard(cell))) for cell in dict.fromkeys(cells)}
    has_labels = any(labels.known_label(text) for text in tidied.values() if text != "none")
    plain_numbers = any(NUMBER.fullmatch(text) for text in tidied.values() if "/" not in text)
    scores: dict[str, Score | None] = {}
    for cell, text in tidied.items():
        try:
            ungraded = NOT_GRADED.fullmatch(text) or (text == "none" and not has_labels)
            scores[cell] = None if ungraded else _parse(text, plain_numbers)
        except ValueError as problem:
            place = table.where(cells.index(cell), column)
            raise ShortscoreError(f"{place}: '{shortened(cell)}' {problem}") from None
    return [scores[cell] for cell in cells]


def _parse(text: str, among_plain_numbers: bool) -> Score:
    if fraction := WITH_FRACTION.fullmatch(text):
        return int(fraction[1] or 0) + round(unicodedata.numeric(fraction[2]), 2)
    if number := NUMBER.fullmatch(text):
        if among_plain_numbers and (number["out_of"] or " ").startswith("/"):
            raise ValueError(
                "could be a fraction, or points out of a total. Write one number, such as 0.5."
            )
        points = float(number["points"].replace(",", ".")) + 0.0  # no negative zero
        if abs(points) > LARGEST_SCORE:
            raise ValueError(f"is too large for a score (the limit is {LARGEST_SCORE:,}). Mend it.")
        return points
    if label := labels.known_label(text):
        return label
    raise ValueError(
        f"is not a score. Write a number, or a label whose order is known ({labels.EXAMPLES}), "
        "or leave the cell empty."
    )


def spellings(table: Table, column: int) -> dict[str, str]:
    """How this column most often spells each of its labels."""
    rarest_first = reversed(Counter(table.columns[column]).most_common())
    return {label: cell.strip() for cell, _ in rarest_first if (label := labels.known_label(cell))}
