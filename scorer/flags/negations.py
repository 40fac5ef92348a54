"""Denials: "the solution is not A" looks like "the solution is A", and means the opposite."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Language(NamedTuple):
    common: frozenset[str]
    negations: frozenset[str]


@cache
def languages() -> list[Language]:
    stored = tomllib.loads(files(__package__).joinpath("negations.toml").read_text("utf-8"))
    return [
        Language(**{name: frozenset(words.split()) for name, words in own.items()})
        for own in stored.values()
    ]


@cache
def any_negation() -> frozenset[str]:
    """Those of every language, as `normalise` writes words."""
    return frozenset().union(*(language.negations for language in languages()))
