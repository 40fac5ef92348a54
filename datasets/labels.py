"""Scores given as words, and their order."""

import re
import unicodedata

# Each vocabulary from worst to best. The words of one entry mean the same.
VOCABULARIES = (
    (
        "non domain",
        "irrelevant",
        "contradictory",
        "incorrect, wrong, not correct, false, no, n, fail, failed, no credit, none, falsch, nein, "
        "faux, incorrecto, fout, ✗, ✘, 错, 错误",
        "partially correct, partly correct, partial, partly, partial credit, half, incomplete, "
        "partially correct incomplete, teilweise, teilweise richtig, partiel, parcial",
        "correct, right, true, yes, y, pass, passed, full, full credit, complete, ok, richtig, "
        "korrekt, wahr, ja, vrai, juste, correcto, goed, ✓, ✔, 对, 正确",
    ),
    ("F", "E", "D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A", "A+"),
    ("poor, bad, unsatisfactory", "fair, satisfactory", "good", "very good", "excellent"),
    ("low", "medium", "high"),
    ("beginning, below basic", "developing, basic", "proficient", "advanced, exemplary"),
)
EXAMPLES = "incorrect, partially correct, correct; fail, pass; no, yes; F to A"

_PLACES = {
    label: (vocabulary, rank)
    for vocabulary, entries in enumerate(VOCABULARIES)
    for rank, entry in enumerate(entries)
    for label in entry.split(", ")
}
_SPELLINGS = {label.casefold(): label for label in _PLACES}


def label_key(text: str) -> str:
    """Equal for spellings of one label, such as `Partially_Correct` and `partially correct`."""
    text = re.sub("[−–]", "-", unicodedata.normalize("NFC", text).casefold())
    return re.sub(r"[\s_]+|-(?=\w)", " ", text).strip()


def known_label(text: str) -> str | None:
    """The label in its standard spelling, if its order is known."""
    return _SPELLINGS.get(label_key(text))


def place_of(text: str) -> tuple[int, int] | None:
    """A label's vocabulary, and its rank there."""
    return _PLACES.get(known_label(text) or "")
