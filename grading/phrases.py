"""An answer cut into short phrases, in any script and without a dictionary."""

import math
import re
import unicodedata
from itertools import pairwise

from ..features.groups.hashed_ngrams import UNSPACED

USUAL_WORDS = 3
WORDS_ALONE_UP_TO = 8  # a longer answer gets pairs of words, and one of twice the length threes
MOST_PHRASES = 60  # each costs a prediction, so a very long answer has longer ones
STOPS = ".,;:!?\u2026\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f\u060c\u061f\u0964"
# Where there are no spaces, two characters stand for a word.
WORD = re.compile(f"[{UNSPACED}]{{1,2}}|[^\\s{UNSPACED}]+")

Span = tuple[int, int]


def phrase_spans(text: str) -> list[Span]:
    """Where each starts and ends. Only in a very long answer does one span several clauses."""
    clauses = _clauses(text)
    longest = min(math.ceil(sum(map(len, clauses)) / WORDS_ALONE_UP_TO), USUAL_WORDS)
    spans = []
    for words in filter(None, clauses):
        count = math.ceil(len(words) / longest)
        cuts = (len(words) * part // count for part in range(count + 1))
        spans += [(words[first][0], words[after - 1][1]) for first, after in pairwise(cuts)]
    step = math.ceil(len(spans) / MOST_PHRASES) or 1
    return [(spans[at][0], spans[at : at + step][-1][1]) for at in range(0, len(spans), step)]


def _clauses(text: str) -> list[list[Span]]:
    clauses: list[list[Span]] = [[]]
    for match in WORD.finditer(text):
        if word := match[0].rstrip(STOPS):
            start, end = match.start(), match.start() + len(word)
            if clauses[-1] and unicodedata.category(word[0]).startswith("M"):
                start = clauses[-1].pop()[0]  # a vowel sign stays with its letter
            clauses[-1].append((start, end))
        if word != match[0]:
            clauses.append([])
    return clauses
