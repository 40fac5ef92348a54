"""A prompt's answers as feature groups see them: text, tokens and parses, each made once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from . import parsing
from .parsing import Parse


@dataclass
class Documents:
    """The first `pool_size` texts are the training pool, the only source of a vocabulary."""

    texts: Sequence[str]
    pool_size: int
    language: str = "en"
    custom_stop_words: frozenset[str] | None = None

    @cached_property
    def tokens(self) -> list[list[str]]:
        """Lowercased, punctuation included. Needs no model."""
        return parsing.tokenize(self.texts, self.language)

    @cached_property
    def parses(self) -> list[Parse]:
        return parsing.parse(self.texts, self.language)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if self.custom_stop_words is not None:
            return self.custom_stop_words
        return frozenset(parsing.tokenizer(self.language).Defaults.stop_words)

    def has_content_word(self, term: str) -> bool:
        """False for an n-gram that is made of stop words alone."""
        return not self.stop_words.issuperset(term.split(" "))
