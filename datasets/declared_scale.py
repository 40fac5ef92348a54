"""From what a user declares as a scale to its levels."""

import math
import re
from collections.abc import Iterable

from ..support.errors import ShortscoreError
from ..support.wording import shortened
from .labels import label_key
from .score_numbers import LARGEST_SCORE, MAX_LEVELS, meant

RANGE = re.compile(r"(-?\d{1,9}) ?(?:-|–|\.\.\.?|to) ?(-?\d{1,9})")
FRACTION = re.compile(r"(\d{1,4})/([1-9]\d{0,3})")
HOW = "List its scores, as in 0,1,2,3 or 0-3 or 0;0,5;1, or its labels from worst to best."


def declared_levels(declared: str | Iterable[object]) -> tuple[float, ...] | tuple[str, ...]:
    if not isinstance(declared, Iterable) or isinstance(declared, bytes | set | frozenset):
        raise ShortscoreError(f"A scale cannot be of type {type(declared).__name__}. {HOW}")
    if isinstance(declared, str):
        words, shown = _words(declared), declared
    else:
        words = ["" if word is None else str(word).strip() for word in declared]
        shown = ", ".join(words)
    numbers = [number for number in map(_number, words) if number is not None]
    if problem := _problem(words, numbers):
        raise ShortscoreError(f"The scale '{shortened(shown)}' {problem}. {HOW}")
    return tuple(sorted(numbers)) if numbers else tuple(words)


def _words(text: str) -> list[str]:
    text = text.strip().replace("−", "-")
    if text[:1] + text[-1:] in ("[]", "()"):
        text = re.sub(r"""(?<!\w)['"]|['"](?!\w)""", "", text[1:-1])  # a list, as in JSON
    if ends := RANGE.fullmatch(text):
        low, high = sorted(map(int, ends.groups()))
        return list(map(str, range(low, high + 1)[: MAX_LEVELS + 1]))
    return [word.strip() for word in text.split(";" if ";" in text else ",")]


def _number(word: str) -> float | None:
    if fraction := FRACTION.fullmatch(word):
        return int(fraction[1]) / int(fraction[2])
    try:
        return float(word.removesuffix("%").replace(",", ".")) + 0.0  # no negative zero
    except ValueError:
        return None


def _problem(words: list[str], numbers: list[float]) -> str | None:
    if len(words) < 2:
        return "has fewer than two levels"
    if len(words) > MAX_LEVELS:
        return f"has more levels than the limit of {MAX_LEVELS}"
    if not all(words) or any(map(math.isnan, numbers)):
        return "has a level that is empty or NaN"
    if any(abs(number) > LARGEST_SCORE for number in numbers):
        return f"goes beyond the limit of {LARGEST_SCORE:,}"
    if 0 < len(numbers) < len(words):
        return "mixes numbers with words"
    if len(set(map(meant, numbers)) or set(map(label_key, words))) < len(words):
        return "has a level twice"
    return None
