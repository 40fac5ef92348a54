"""Words such as "and" or "the", which tell a reader nothing by themselves."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

from .flags.words import STANDS_ALONE

ALSO_SPOKEN = 0.2  # the share of a class's words from which a second language's list applies


def function_words(words: Sequence[str]) -> frozenset[str]:
    """Those of the language, or languages, that these words are in."""
    uses = Counter(map(_plain, words))
    found = {own: sum(uses[word] for word in own.intersection(uses)) for own in _lists()}
    enough = max(min(max(found.values()), ALSO_SPOKEN * len(words)), 1)
    return frozenset().union(*(own for own, count in found.items() if count >= enough))


def says_something(word: str, silent: frozenset[str]) -> bool:
    """A language that has no list is left with the rule that its shortest words say nothing."""
    if any(map(str.isnumeric, word)):
        return True
    plain = _plain(word)
    if STANDS_ALONE.match(word):
        return plain not in silent and not silent.issuperset(plain)
    letters = sum(map(str.isalpha, word))
    # A contraction, such as "it's", is two words.
    is_listed = plain in silent or silent.issuperset(re.split("(?=')", plain))
    return not is_listed and (letters > 2 or word != word.lower())


def _plain(word: str) -> str:
    return word.lower().replace("\u2019", "'").strip("\"'()\u201c\u201d\u201e\u00ab\u00bb")


@cache
def _lists() -> list[frozenset[str]]:
    """spaCy's, read as plain files, since importing spaCy takes seconds."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    files = sorted(Path(spacy.origin).parent.glob("lang/*/stop_words.py"))
    return [frozenset(run_path(str(file))["STOP_WORDS"]) for file in files]
