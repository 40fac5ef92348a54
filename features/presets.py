"""Feature sets by name: the papers' presets, single groups, and sums such as `zesch+my-group`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..datasets.corpus import Columns
from ..support.messages import ShortscoreError
from ..support.registry import Registry
from .documents import Documents
from .matrix import Block, FeatureMatrix, Vocabulary

GIVEN = "arff"  # stands for the features that came with the data
MAX_MEASURE_CELLS = 100_000_000  # 800 MB, since measures are dense


class FeatureGroup(Protocol):
    def extract(self, documents: Documents) -> Block:
        """One row for each of `documents.texts`, learning nothing from those after the pool."""


GROUPS: Registry[FeatureGroup] = Registry(
    "feature group",
    "shortscore.features",
    {
        "length": "shortscore.features.groups.length:Length",
        "length-bins": "shortscore.features.groups.length:LengthBins",
        "word-ngrams": "shortscore.features.groups.word_ngrams:WordNgrams",
        "skip-grams": "shortscore.features.groups.skip_grams:SkipGrams",
        "character-ngrams": "shortscore.features.groups.character_ngrams:CharacterNgrams",
        "dependencies": "shortscore.features.groups.dependencies:Dependencies",
        "hashed-characters": "shortscore.features.groups.hashed_ngrams:HashedCharacters",
        "hashed-words": "shortscore.features.groups.hashed_ngrams:HashedWords",
        "embeddings": "shortscore.features.groups.embeddings:Embeddings",
    },
)


@dataclass(frozen=True)
class Preset:
    summary: str
    groups: tuple[str, ...]
    vocabulary: Vocabulary = "pool"


_ZESCH_NGRAMS = ("length", "word-ngrams", "skip-grams", "character-ngrams")
PRESETS = {
    "heilman-madnani": Preset(
        "Word unigrams and bigrams and length bins, known from the training sample.",
        ("word-ngrams:longest=2,top=0,within=answer,stop=false", "length-bins"),
        vocabulary="sample",
    ),
    "zesch": Preset(
        "Length, word, skip and character n-grams, and all dependencies, as in the paper.",
        (*_ZESCH_NGRAMS, "dependencies"),
    ),
    "zesch-code": Preset(
        "The same with dependencies seen at least 3 times, as in the authors' code.",
        (*_ZESCH_NGRAMS, "dependencies:min_count=3"),
    ),
    "hashed": Preset(
        "All character and word n-grams, with no tokenizer or model: what gp uses.",
        ("hashed-characters", "hashed-words"),
    ),
}


WITHOUT = " without "  # as in `zesch without length`


def resolve(features: str) -> Preset:
    """The groups behind a name. In a sum, the first part sets the vocabulary rule."""
    whole, is_less, left_out = features.rpartition(WITHOUT)
    if is_less:
        preset, named = resolve(whole), groups_by_name(whole)
        kept = tuple(group for name, group in named.items() if name != left_out.strip())
        if not 0 < len(kept) < len(named):
            raise ShortscoreError(
                f"'{left_out}' cannot be left out of the features {whole}, which have "
                f"{', '.join(named)}. Name one of them, and keep at least one."
            )
        return Preset(preset.summary, kept, preset.vocabulary)
    parts = []
    for name in map(str.strip, features.split("+")):
        if name.lower() in PRESETS:
            parts.append(PRESETS[name.lower()])
        elif name.partition(":")[0].lower() in GROUPS.names():
            GROUPS.create(name)  # a wrong option is refused before any work
            parts.append(Preset("", (name,)))
        else:
            raise ShortscoreError(
                f"There are no features '{name}'. Choose a preset ({', '.join(PRESETS)}), a group "
                f"({', '.join(GROUPS.names())}), or several joined by +."
            )
    groups = dict.fromkeys(group for part in parts for group in part.groups)
    return Preset(parts[0].summary, tuple(groups), parts[0].vocabulary)


def groups_by_name(features: str) -> dict[str, str]:
    """A group's name has its options only where another group is of the same kind."""
    groups = resolve(features).groups
    kinds = [group.partition(":")[0] for group in groups]
    return {k if kinds.count(k) == 1 else g: g for k, g in zip(kinds, groups, strict=True)}


def uses_parser(features: str) -> bool:
    groups = (GROUPS.create(name) for name in resolve(features).groups)
    return any(getattr(group, "uses_parser", False) for group in groups)


def model_versions(features: str, language: str) -> dict[str, str]:
    """Of the pretrained models behind these features, which this fetches if they are missing."""
    groups = {name: GROUPS.create(name) for name in resolve(features).groups}
    return {
        f"{name} ({language})": group.version(language)
        for name, group in groups.items()
        if hasattr(group, "version")
    }


def build_matrices(documents: Documents, names: Iterable[str]) -> dict[str, FeatureMatrix]:
    """A matrix for each named feature set. A group that several share is extracted once."""
    if documents.columns:  # they came with the data, and stand for every feature set
        return dict.fromkeys([GIVEN, *names], _given_matrix(documents.columns, documents.pool_size))
    presets = {name: resolve(name) for name in names}
    groups = dict.fromkeys(group for preset in presets.values() for group in preset.groups)
    blocks = {group: GROUPS.create(group).extract(documents) for group in groups}
    for group, block in blocks.items():
        _check(group, block, len(documents.texts))
    return {
        name: FeatureMatrix([blocks[g] for g in p.groups], documents.pool_size, p.vocabulary)
        for name, p in presets.items()
    }


def _given_matrix(columns: Columns, pool_size: int) -> FeatureMatrix:
    """A column of 0 and 1 is an indicator. Any other is a measure, so it is scaled as in Weka."""
    names, values = np.array(columns.names, dtype=object), columns.values
    measures = np.unique(values.indices[values.data != 1])
    indicators = np.setdiff1d(np.arange(len(names)), measures)
    if len(measures) * values.shape[0] > MAX_MEASURE_CELLS:
        raise ShortscoreError(
            f"{len(measures):,} features other than 0 and 1, for {values.shape[0]:,} answers, are "
            f"past the limit of {MAX_MEASURE_CELLS:,} values. Keep fewer, or make them binary."
        )
    blocks = [
        Block(GIVEN, list(names[indicators]), values[:, indicators].astype(np.int8)),
        Block(GIVEN, list(names[measures]), values[:, measures].toarray()),
    ]
    return FeatureMatrix([block for block in blocks if block.columns], pool_size)


def _check(group: str, block: Block, rows: int) -> None:
    if block.values.shape != (rows, len(block.columns)):
        raise ShortscoreError(
            f"The feature group '{group}' must give {rows} rows and one column for each of its "
            f"{len(block.columns)} names, but gave the shape {block.values.shape}."
        )
    if not block.is_dense and np.any(block.values.data != 1):
        raise ShortscoreError(
            f"The feature group '{group}' gave a sparse block with values other than 1. "
            "Sparse blocks are indicators; return a dense array for counts and measures."
        )
