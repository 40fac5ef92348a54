"""Which samples a curve takes, and drawing them. No backend has a say in either."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from ..backends.base import SampleKey
from ..datasets.corpus import Corpus, Prompt, refuse_without_text, scores_of
from ..features.documents import Documents
from ..features.presets import build_matrices
from ..support.arrays import IntArray
from ..support.messages import ShortscoreError
from ..support.registry import distinct
from ..support.seeds import generator
from .grader import Grader
from .records import ALL_DATA
from .strategies.base import Draw, Pool, Sample
from .strategies.catalog import STRATEGIES

DOUBLING_SIZES = (8, 16, 32, 64, 128, 256, 512, 1024)
Drawn = Iterator[tuple[Prompt, SampleKey, Sample]]


class Sampler:
    """Draws the samples of one prompt, preparing each strategy once."""

    def __init__(self, corpus: str, prompt: str, pool: Pool, scores: IntArray, seed: int) -> None:
        self._corpus, self._prompt, self._pool, self._seed = corpus, prompt, pool, seed
        self._grader = Grader(scores)
        self._strategy = cache(STRATEGIES.create)

    def sample(self, strategy: str, size: int, repeat: int) -> tuple[Sample, int]:
        """The sample and its count of human labels."""
        grader = self._grader.anew()
        if strategy == ALL_DATA or size == 0:
            rows = np.arange(self._pool.size if strategy == ALL_DATA else 0)
            return Sample(rows, grader.grade(rows), len(rows)), len(rows)
        random = generator(self._seed, self._corpus, self._prompt, strategy, size, repeat)
        draw = Draw(size, repeat, self._seed, random)
        chosen = self._strategy(strategy).choose(self._pool, draw, grader)
        rows, labels = np.asarray(chosen.rows, np.int64), np.asarray(chosen.labels, np.int64)
        if not grader.decisions <= chosen.cost <= size:
            raise ValueError(
                f"the strategy asked for {grader.decisions} grading decisions and claimed "
                f"{chosen.cost}, where {size} were allowed"
            )
        if not 0 < len(rows) == len(labels) or rows.min() < 0 or rows.max() >= self._pool.size:
            raise ValueError("the strategy must return rows of the pool, and a label for each")
        return Sample(rows, labels, int(chosen.cost)), grader.human_labels(rows, labels)


def draw_samples(
    corpus: Corpus,
    strategies: Sequence[str],
    sizes: str | Sequence[int | str] | None,
    repeats: int,
    seed: int,
    embeddings: str | os.PathLike[str] | None = None,
    stop_words: frozenset[str] | None = None,
) -> Drawn:
    """The samples that a curve with these settings trains on, without any fit."""
    strategies = strategy_names(strategies, os.fspath(embeddings) if embeddings else None)
    wanted = None if sizes is None else parse_sizes(sizes)
    for prompt, planned in plan_samples(corpus, strategies, wanted, repeats):
        features = selection_features(strategy for strategy, size, _ in planned if size)
        documents = Documents.of(prompt, corpus.language, stop_words)
        pool = Pool(len(prompt.train), prompt.levels, build_matrices(documents, sorted(features)))
        name = corpus.variant_of or corpus.name
        sampler = Sampler(name, prompt.id, pool, scores_of(prompt.train), seed)
        for strategy, size, count in planned:
            for key in (SampleKey(strategy, size, repeat) for repeat in range(count)):
                yield prompt, key, sampler.sample(*key)[0]


def plan_samples(
    corpus: Corpus, strategies: Sequence[str], sizes: Sequence[int | str] | None, repeats: int
) -> list[tuple[Prompt, list[tuple[str, int, int]]]]:
    """For each prompt: strategy, size and count of repeats. No grades and all have one repeat."""
    if repeats < 1:
        raise ShortscoreError("--repeats must be 1 or more.")
    largest_pool = max(len(prompt.train) for prompt in corpus.prompts)
    for strategy in strategies:
        if "features=" in strategy or "embeddings=" in strategy:
            refuse_without_text(corpus, f"The strategy {strategy}", "Name no features for it.")
        if largest_pool > (limit := getattr(STRATEGIES.create(strategy), "max_pool", largest_pool)):
            raise ShortscoreError(
                f"The strategy {strategy} takes pools of up to {limit:,} answers, and this one has "
                f"{largest_pool:,}. Use the strategy random, or fewer answers."
            )
    with_all = sizes is None or ALL_DATA in sizes
    numbers = [size for size in sizes or DOUBLING_SIZES if isinstance(size, int)]
    plan = []
    for prompt in corpus.prompts:
        pool = len(prompt.train)
        own = [0] if with_all and not pool else [size for size in numbers if size <= pool]
        planned = [(name, size, repeats if size else 1) for name in strategies for size in own]
        plan.append((prompt, [*planned, (ALL_DATA, pool, 1)] if with_all and pool else planned))
    if not any(planned for _, planned in plan):
        raise ShortscoreError(
            f"Every size is above the largest pool of training answers, {largest_pool:,}. "
            "Choose smaller --sizes, or all."
        )
    return plan


def parse_sizes(sizes: str | Sequence[int | str]) -> list[int | str]:
    """Ascending numbers, then `all`."""
    words = sizes.replace(",", " ").split() if isinstance(sizes, str) else map(str, sizes)
    wanted = {word.strip().lower() for word in words}
    numbers = wanted - {ALL_DATA}
    if not wanted or not all(word.isdecimal() for word in numbers):
        raise ShortscoreError(
            f"--sizes takes whole numbers from 0 and 'all', as in 8,16,all: not {sizes!r}."
        )
    return [*sorted({int(word) for word in numbers}), *(wanted - numbers)]


def strategy_names(strategies: Sequence[str], embeddings: str | None) -> list[str]:
    """Each with these embeddings, if it can select with them and has none."""
    return [
        f"{name}{',' if ':' in name else ':'}embeddings={embeddings}"
        if embeddings and getattr(STRATEGIES.create(name), "embeddings", None) == ""
        else name
        for name in distinct(strategies or ["random"])
    ]


def selection_features(strategies: Iterable[str]) -> set[str]:
    """The feature sets that these strategies select with."""
    names = set(strategies) - {ALL_DATA}
    return {getattr(STRATEGIES.create(name), "features", "") for name in names} - {""}
