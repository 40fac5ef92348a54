"""Which of a question's answers are alike, and how two differ. It needs no model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from ...features.groups.hashed_ngrams import UNSPACED, normalise
from ...scorer.flags.negations import any_negation
from ...scorer.flags.words import STANDS_ALONE, words_of
from ...support.arrays import BoolArray, FloatArray

# A word, or a character of a script without spaces, or a sign, with the space that follows it.
TOKEN = re.compile(rf"(?:[{UNSPACED}]|[^\s{UNSPACED}!-&(-/:-@\[-`{{-~]+|\S)\s*")
NUMBER = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|half|twice"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion"
)
STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
FULL_STOPS = ".\u3002\u0964"
NOT_PROSE = re.compile(r"[=<>_^*+\\\[\]{}]|\w[(.]\w|\(\)|\n")  # code or a formula
CLOSE = 0.1  # of their letters
MOST_TOKENS = 1000  # comparing takes the square of this
MOST_LETTERS = 150  # of both answers: in longer ones, a small share could be a whole point made
SHORT_WORD, LONG_WORD = 3, 9  # letters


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


def means_the_same(first: str, other: str) -> bool:
    """Whether two keys differ only in what is known to be harmless.

    That is a full stop at the end, the shape of apostrophes and, in prose, a word's first capital.
    No slip is: "trail" is one for "trial", and only a reader can tell.
    """
    old, new = (text.translate(STRAIGHT).rstrip(FULL_STOPS).split(" ") for text in (first, other))
    if len(old) != len(new):
        return False
    is_prose = not NOT_PROSE.search(f"{first} {other}")
    pairs = enumerate(zip(old, new, strict=True))
    return all(
        a == b or (is_prose and _is_capitalised(a, b, at == 0 and len(old) > 1))
        for at, (a, b) in pairs
    )


def _is_capitalised(a: str, b: str, opens_a_sentence: bool) -> bool:
    """Not a symbol, a unit or a genotype: "Mg" is not "mg", nor "Aabb" "aabb"."""
    letters = [letter for letter in a.lower() if letter.isalpha()]
    is_long = len(letters) > (1 if opens_a_sentence else SHORT_WORD)
    is_word = is_long and 2 * len(set(letters)) > len(letters)
    return is_word and {a, b} == {a.lower(), a.capitalize()}


@lru_cache(maxsize=8192)  # each card is asked for several times before its turn
def distance(first: str, other: str) -> float | None:
    """The share of their letters that differ, where they are close.

    They never are where a negation, a number or a sign differs, or a word is swapped or moved.
    """
    (old, old_letters), (new, new_letters) = _words_and_letters(first), _words_and_letters(other)
    letters = min(old_letters.total() + new_letters.total(), MOST_LETTERS)
    if not letters or (old_letters - new_letters).total() > CLOSE * letters:
        return None  # this settles most pairs, in a small part of the time
    slips = missing = added = 0
    for is_same, before, after in _stretches(old, new):
        if is_same:
            continue
        a, b = "".join(old[before]), "".join(new[after])
        if any(map(_is_decisive, old[before] + new[after])):
            return None
        if not a or not b:
            missing, added = missing + len(a), added + len(b)
        elif a != b:  # and not just spaced otherwise
            if not _is_misspelt(a, b):
                return None
            slips += 1
    share = (slips + missing + added) / letters
    return share if share <= CLOSE and not (missing and added) else None


@lru_cache(maxsize=1024)
def _words_and_letters(text: str) -> tuple[list[str], Counter[str]]:
    words = normalise(text).split()
    return words, Counter("".join(words))


def _is_decisive(word: str) -> bool:
    is_number_or_sign = any(c.isnumeric() or unicodedata.category(c)[0] in "SP" for c in word)
    return is_number_or_sign or word in any_negation() or bool(NUMBER.fullmatch(word))


def _is_misspelt(a: str, b: str) -> bool:
    """By one slip, after the first letter: "meiosis" is not "mitosis", nor "abiotic" "biotic"."""
    a, b = sorted((a, b), key=len)
    at = next((at for at, letter in enumerate(a) if letter != b[at]), len(a))
    if not at or STANDS_ALONE.search(a + b):
        return False
    is_dropped = len(a) > SHORT_WORD and a[at:] == b[at + 1 :]
    is_turned = a[at : at + 2] == b[at : at + 2][::-1] and a[at + 2 :] == b[at + 2 :]
    # Not "alkene" for "alkane", or "macroscopic" for "microscopic".
    is_changed = len(a) >= LONG_WORD and at >= SHORT_WORD and a[at + 1 :] == b[at + 1 :]
    return is_dropped or is_turned or is_changed


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, slice, slice]]:
    if max(len(old), len(new)) > MOST_TOKENS:
        return [(old == new, slice(None), slice(None))]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [(kind == "equal", slice(a, b), slice(c, d)) for kind, a, b, c, d in steps]


SHARED_WORDS = 0.6  # the cosine from which two answers are compared letter by letter
COMPARED_CHARACTERS = 6000  # for one answer, so that a card never takes long
MOST_COMPARED = 60


class Likeness:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        words = words_of(texts)
        stems, columns = np.unique(words.stems, return_inverse=True)
        entries = (words.lengths > 0).astype(np.float32), columns, [*words.starts, len(columns)]
        counts = sparse.csr_array(entries, (len(texts), len(stems)))
        counts.sum_duplicates()
        norms = np.sqrt(counts.multiply(counts).sum(axis=1)).clip(1)
        counts.data /= np.repeat(norms, np.diff(counts.indptr))
        self._vectors, self._by_stem = counts, counts.T.tocsr()

    def cosines(self, row: int) -> FloatArray:
        """Of one answer's words with each answer's."""
        own = slice(*self._vectors.indptr[row : row + 2])
        return np.asarray(self._vectors.data[own] @ self._by_stem[self._vectors.indices[own]])

    def nearest(self, row: int, among: BoolArray, count: int, least: float = 0) -> list[int]:
        cosines = self.cosines(row)
        rows = np.flatnonzero(among & (cosines >= least))
        rows = rows[rows != row]
        return [int(other) for other in rows[np.argsort(-cosines[rows], kind="stable")[:count]]]

    def close(self, row: int, among: BoolArray) -> list[int]:
        """Those that are worth showing beside it, nearest first."""
        text = self.texts[row]
        count = min(MOST_COMPARED, 1 + COMPARED_CHARACTERS // (len(text) + 1))
        near = self.nearest(row, among, count, SHARED_WORDS)
        distances = {other: distance(text, self.texts[other]) for other in near}
        close = {other: share for other, share in distances.items() if share is not None}
        return sorted(close, key=lambda at: (not means_the_same(text, self.texts[at]), close[at]))
