"""The user's own words and phrases to watch for."""

import re
import unicodedata
from collections.abc import Sequence

from .words import STANDS_ALONE, folded

APOSTROPHES = re.compile("['’ʼ`]")


def watched(texts: Sequence[str], words: Sequence[str]) -> list[str]:
    """For each text, a reason that names the first of `words` that it has, or else ""."""
    spacing = _Spacing()
    rules = [(word.strip(), rule) for word in words if (rule := _rule(word, spacing))]
    if not rules:
        return [""] * len(texts)
    reasons = []
    for text in map(folded, texts):
        # An apostrophe may end a word (dad's), or be left out (cant).
        forms = {APOSTROPHES.sub(gap, text) for gap in ("", " ")}
        spaced = "\n".join(f" {form.translate(spacing)} " for form in forms)
        word = next((word for word, rule in rules if rule.search(spaced)), "")
        reasons.append(word and f'has the watch word "{word}"')
    return reasons


class _Spacing(dict[int, str]):
    """For str.translate: puts spaces for punctuation, and around what is a word by itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf":  # invisible, such as a soft hyphen
            spaced = ""
        elif category[0] in "PZC":
            spaced = " "
        elif category[0] == "S" or STANDS_ALONE.match(character):
            spaced = f" {character} "
        else:
            spaced = character
        return self.setdefault(code, spaced)


def _rule(phrase: str, spacing: _Spacing) -> re.Pattern[str] | None:
    parts = []
    for word in APOSTROPHES.sub("", folded(phrase)).split():
        if pieces := word.translate(spacing).split():
            parts.append(" +".join(map(re.escape, pieces)) + r"\S*" * word.endswith("*"))
    return re.compile(f" {' +'.join(parts)} ") if parts else None
