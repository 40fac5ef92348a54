"""The user's own words and phrases to watch for."""

import re
import unicodedata
from collections.abc import Sequence

from ...features.groups.hashed_ngrams import normalise


def watched(texts: Sequence[str], words: Sequence[str]) -> list[str]:
    """For each text, a reason that names the first of `words` that it has, or else ""."""
    patterns = [(word.strip(), _pattern(word)) for word in words if normalise(word).strip("* ")]
    if not patterns:
        return [""] * len(texts)
    padded = (f" {normalise(text)} " for text in texts)
    found = (next((word for word, rule in patterns if rule.search(text)), "") for text in padded)
    return [word and f'has the watch word "{word}"' for word in found]


def _pattern(phrase: str) -> re.Pattern[str]:
    words = unicodedata.normalize("NFKC", phrase).split()
    parts = [re.escape(normalise(w.rstrip("*"))) + r"\S*" * w.endswith("*") for w in words]
    return re.compile(f" {' '.join(filter(None, parts))} ")
