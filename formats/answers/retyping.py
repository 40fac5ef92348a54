"""What a spreadsheet does to text on its way through a grading sheet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from ...datasets.question import Question
from ...support.messages import note, shortened, some_of

AUTOCORRECTED = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
AMOUNT = re.compile(r"(?P<minus>[-(])?[$€£]? ?(?P<digits>\d[\d.,]*) ?(?P<unit>[%$€£])?\)?")
THOUSANDS = re.compile(r"(?<!^0)[.,](?=\d{3}(?!\d))")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|ober)?"
TAKEN_FOR_A_DATE = re.compile(
    r"\d{1,4}([/.:-]\d{1,4}){1,2}\.?" rf"|\d\d?[ .-]+{MONTH}|{MONTH}[ -]\d+", re.IGNORECASE
)
SHOWN_AS_A_DATE = re.compile(
    r"\d\d?[.-] ?[^\W\d]{3,4}\.?|[^\W\d]{3,4}[ -]\d\d|\d+([/.:-])\d+\1\d+( [\d:]+)?( [ap]m)?"
)


@lru_cache(maxsize=4096)
def retyped_key(text: str) -> str:
    """Equal for `007` and `7`, `true` and `TRUE`, and straight and curly quotation marks."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(AUTOCORRECTED)
    if NUMBER.fullmatch(text):
        return str(Decimal(text.replace(",", ".")).normalize())
    return text.replace("--", "-")


def may_have_become(typed: str, saved: str) -> bool:
    """Also true of `1/2` and any date, since which date it becomes depends on the locale."""
    if TAKEN_FOR_A_DATE.fullmatch(typed) and SHOWN_AS_A_DATE.fullmatch(saved.casefold()):
        return True
    return retyped_key(typed) == retyped_key(saved) or bool(_amounts(typed) & _amounts(saved))


def _amounts(text: str) -> set[Decimal]:
    """What `50%`, `$5`, `(3)` or `1,000` is to a spreadsheet, with either decimal mark."""
    if not (amount := AMOUNT.fullmatch(text)):
        return set()
    digits = amount["digits"]
    readings = {digits.replace(",", "."), THOUSANDS.sub("", digits).replace(",", ".")}
    factor = Decimal(-1 if amount["minus"] else 1) / (100 if amount["unit"] == "%" else 1)
    return {factor * Decimal(reading) for reading in readings if reading.count(".") < 2}


def as_before(saved: str, typed: Iterable[str]) -> str | None:
    """The one of the texts `typed` that `saved` may have been, unless there are several."""
    fitting = [text for text in typed if may_have_become(text, saved)]
    return fitting[0] if len(fitting) == 1 else None


def question_as_before(saved: str, questions: Sequence[Question]) -> Callable[[str, str], str]:
    """For rows whose question was saved like this, its name, given an answer's id and text.

    The questions `2.1` and `2.10` are both saved as `2.1`, so only the answers tell them apart.
    """
    fitting = [question for question in questions if may_have_become(question.id, saved)]
    if len(fitting) < 2:
        return lambda id, text: fitting[0].id if fitting else saved
    by_id, by_text = defaultdict(list), defaultdict(set)
    for question in fitting:
        for id, key in zip(question.ids, question.keys, strict=True):
            by_id[retyped_key(id)].append((question.id, key))
            by_text[retyped_key(key)].add(question.id)

    def name(id: str, text: str) -> str:
        found = {own for own, key in by_id[retyped_key(id)] if may_have_become(key, text)}
        found = found or by_text[retyped_key(text)]
        if len(found) > 1:
            note(
                f"The answer '{shortened(text, 30)}' ({shortened(id)}) fits the questions "
                f"{some_of(sorted(found))}, which a spreadsheet may save alike. It counts for "
                f"{saved}. If that is wrong, mend the question's name in the sheet."
            )
        return min(found) if len(found) == 1 else saved

    return name


def as_written(sheet: Question, own: Question, *, has_ids: bool) -> Question:
    """The sheet with the ids and texts that it had before a spreadsheet changed them."""
    unchanged = set(zip(own.ids, own.keys, strict=True))
    pairs = enumerate(zip(sheet.ids, sheet.keys, strict=True))
    changed = [position for position, pair in pairs if pair not in unchanged]
    candidates: dict[str, dict[str, int]] = defaultdict(dict)
    for position, key in enumerate(own.keys if changed else ()):
        candidates[retyped_key(own.ids[position] if has_ids else key)].setdefault(key, position)
    ids, texts, damaged = list(sheet.ids), list(sheet.texts), set(sheet.damaged)
    for position in changed:
        key = sheet.keys[position]
        same = candidates[retyped_key(ids[position] if has_ids else key)]
        # An id alone is no proof: another class's answers have the same ids.
        before = key if key in same else as_before(key, same)
        if before is None and position in damaged:
            formulas = [text for text in same if text.startswith(("=", "+", "-", "@"))]
            before = formulas[0] if len(formulas) == 1 else None
        if before is not None:
            ids[position], texts[position] = own.ids[same[before]], own.texts[same[before]]
            if same[before] not in own.damaged:
                damaged.discard(position)
    return replace(sheet, ids=ids, texts=texts, damaged=frozenset(damaged))
