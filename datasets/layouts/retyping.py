"""What a spreadsheet does to text on its way through a grading sheet."""

import re
import unicodedata
from decimal import Decimal

AUTOCORRECTED = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
TAKEN_FOR_A_DATE = re.compile(r"\d{1,4}([/.:-]\d{1,4}){1,2}\.?")
SHOWN_AS_A_DATE = re.compile(
    r"\d\d?[.-] ?[^\W\d]{3,4}\.?|[^\W\d]{3,4}[ -]\d\d|\d+([/.:-])\d+\1\d+( [\d:]+)?( [ap]m)?"
)


def retyped_key(text: str) -> str:
    """Equal for `007` and `7`, `true` and `TRUE`, and straight and curly quotation marks."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(AUTOCORRECTED)
    if NUMBER.fullmatch(text):
        return str(Decimal(text.replace(",", ".")).normalize())
    return text.replace("--", "-")


def may_have_become(typed: str, saved: str) -> bool:
    """Also true of `1/2` and any date, since which date it becomes depends on the locale."""
    return retyped_key(typed) == retyped_key(saved) or bool(
        TAKEN_FOR_A_DATE.fullmatch(typed) and SHOWN_AS_A_DATE.fullmatch(saved.casefold())
    )
