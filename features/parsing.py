"""Tokens, sentences and dependencies from spaCy. Each text is parsed once, then cached."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from ..support.content_cache import cached
from ..support.errors import ShortscoreError
from ..support.notes import note
from . import parser_model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSED_LANGUAGE = "en"
# spaCy needs further packages for these. Its zh splits by character, and its xx at spaces.
STAND_INS = {"ja": "zh", "th": "zh", "ko": "xx", "vi": "xx"}
CACHE_FORMAT = 1
# tok2vec must stay: without it the parser runs, and returns nonsense.
UNUSED_COMPONENTS = ["tagger", "attribute_ruler", "lemmatizer", "ner", "senter"]
PARSER_BATCH = 64


@dataclass(frozen=True, slots=True)
class Parse:
    """Lowercased tokens by sentence, and `governor-type-dependent` triples without the roots."""

    sentences: list[list[str]]
    dependencies: list[str]


def has_parser(language: str) -> bool:
    return language == PARSED_LANGUAGE


def pipeline_version(language: str) -> str:
    """Installs the parser if it is missing."""
    if has_parser(language):
        return parser_model.model_folder().name
    return f"spacy-{version('spacy')}-{language}-without-parser"


def tokenize(texts: Sequence[str], language: str) -> list[list[str]]:
    split = tokenizer(language).tokenizer
    return [[sys.intern(t.lower_) for t in split(_tidy(text))] for text in texts]


def parse(texts: Sequence[str], language: str) -> list[Parse]:
    def compute(missing: list[str]) -> Iterator[bytes]:
        return map(_encode, _pipeline(language).pipe(map(_tidy, missing), batch_size=PARSER_BATCH))

    name = f"parses-{CACHE_FORMAT}-{pipeline_version(language)}"
    parses = {text: _decode(stored) for text, stored in cached(name, texts, compute)}
    return [parses[text] for text in texts]


@cache
def tokenizer(language: str) -> Language:
    import spacy

    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        if language in STAND_INS:
            note(f"spaCy's word segmenter for '{language}' is not installed; using a plainer one.")
            return tokenizer(STAND_INS[language])
        raise ShortscoreError(
            f"spaCy cannot split the language '{language}'. Give --language as a code such as "
            "en, de or zh, or xx for any language written with spaces."
        ) from error
    pipeline.add_pipe("sentencizer")
    return pipeline


@cache
def _pipeline(language: str) -> Language:
    import spacy

    if not has_parser(language):
        return tokenizer(language)
    try:
        return spacy.load(parser_model.model_folder(), exclude=UNUSED_COMPONENTS)
    except (OSError, ValueError):  # a damaged copy in the cache
        parser_model.discard_cached_model()
        return spacy.load(parser_model.model_folder(), exclude=UNUSED_COMPONENTS)


def _tidy(text: str) -> str:
    """spaCy would make tokens of extra white space, and hang dependencies on them."""
    return " ".join(text.split())


def _encode(doc: Doc) -> bytes:
    sentences = [[token.lower_ for token in sentence] for sentence in doc.sents]
    triples = [f"{t.head.lower_}-{t.dep_}-{t.lower_}" for t in doc if t.head.i != t.i]
    return json.dumps([sentences, triples]).encode()


def _decode(stored: bytes) -> Parse:
    sentences, triples = json.loads(stored)
    return Parse([_shared(sentence) for sentence in sentences], _shared(triples))


def _shared(strings: list[str]) -> list[str]:
    return list(map(sys.intern, strings))
