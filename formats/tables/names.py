"""When two column names are the same, and how they are told apart."""

import unicodedata
from collections.abc import Sequence


def exact_key(name: str) -> str:
    """Equal for names that differ in case and white space alone."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def numbered_apart(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3), ... after those that repeat."""
    distinct: dict[str, str] = {}
    for name in names:
        candidate, count = name, 1
        while exact_key(candidate) in distinct:
            count += 1
            candidate = f"{name} ({count})"
        distinct[exact_key(candidate)] = candidate
    return list(distinct.values())


def without_repeats(names: Sequence[str]) -> list[str]:
    """Names for keys, which may differ in case alone: they are numbered only if some are equal."""
    return list(names) if len(set(names)) == len(names) else numbered_apart(names)
