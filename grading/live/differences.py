"""How two answers differ: to show a person, and to tell whether one grade will fit both."""

import re
import unicodedata
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ...features.groups.hashed_ngrams import UNSPACED, normalise

# A word, or a character of a script without spaces, or a sign, with the space that follows it.
TOKEN = re.compile(rf"(?:[{UNSPACED}]|[^\s{UNSPACED}!-&(-/:-@\[-`{{-~]+|\S)\s*")
NEGATION = re.compile(
    r"no|not|non|none|never|neither|nor|without|cannot|(?:ca|wo|do|does|did|is|are|was|were|has"
    r"|have|had|could|would|should)nt|nicht|kein\w*|nie|ohne|ne|pas|sans|sin|nunca|não|niet|geen"
    r"|не|нет|لا|لم|لن|ليس|לא|[不没沒无無非未]"
)
MOST_TOKENS = 1000  # comparing takes the square of this
MOST_LETTERS = 150  # of both answers: in longer ones, a small share could be a whole point made
SPELLING = 30  # characters, up to which words that replace others may be the same ones misspelt


class Span(NamedTuple):
    """The spans that are not `missing` make up the answer; those are the other answer's words."""

    text: str
    kind: Literal["same", "added", "missing"]


def differences(first: str, other: str) -> list[Span]:
    """`other`, with everything marked in which it differs from `first`, but for spacing."""
    old, new = TOKEN.findall(first), TOKEN.findall(other)
    spans = []
    for is_same, before, after in _stretches([t.strip() for t in old], [t.strip() for t in new]):
        if not is_same:
            spans.append(Span("".join(old[before]), "missing"))
        spans.append(Span("".join(new[after]), "same" if is_same else "added"))
    return [span for span in spans if span.text]


def distance(first: str, other: str) -> float:
    """The share of their letters that differ, or 1 where a negation, number or sign does."""
    old, new = normalise(first).split(), normalise(other).split()
    changed = 0.0
    for is_same, before, after in _stretches(old, new):
        if is_same:
            continue
        if any(map(_is_decisive, old[before] + new[after])):
            return 1
        a, b = "".join(old[before]), "".join(new[after])
        kept = SequenceMatcher(None, a, b).ratio() if max(len(a), len(b)) <= SPELLING else 0
        changed += (len(a) + len(b)) * (1 - kept)
    letters = min(sum(map(len, old + new)), MOST_LETTERS)
    return changed / letters if letters else 1


def _is_decisive(word: str) -> bool:
    is_number_or_sign = any(unicodedata.category(c)[0] in "NSP" for c in word)
    return is_number_or_sign or bool(NEGATION.fullmatch(word))


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, slice, slice]]:
    if max(len(old), len(new)) > MOST_TOKENS:
        return [(old == new, slice(None), slice(None))]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [(kind == "equal", slice(a, b), slice(c, d)) for kind, a, b, c, d in steps]
