"""A learning curve as a list of fits: any data, backends, features and strategies."""

import os
from collections.abc import Sequence
from itertools import product

from ...backends.catalog import BACKENDS
from ...datasets.corpus import Corpus
from ...features.presets import resolve
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.registry import distinct
from ..protocols import DOUBLING_SIZES, all_data, sampled
from ..strategies.catalog import STRATEGIES
from .fitting import Batch
from .records import ALL_DATA
from .runner import Experiment

DEFAULT_FEATURES = "zesch"
MAX_FITS = 5_000_000
KEPT_REPEATS = 20  # samples and predictions stored, where a single backend runs


def curve_experiment(
    command: str,
    corpus: Corpus,
    backends: Sequence[str],
    features: str | None,
    embeddings: str | os.PathLike[str] | None,
    strategies: Sequence[str],
    sizes: str | Sequence[int | str] | None,
    repeats: int,
    seed: int,
) -> Experiment:
    """The settings are stored in one spelling, so that any spelling of them resumes the run."""
    encoder = os.fspath(embeddings) if embeddings else None
    backends = distinct(backends)
    strategies = [with_embeddings(name, encoder) for name in distinct(strategies or ["random"])]
    sizes = None if sizes is None else parse_sizes(sizes)
    settings = {
        "command": command,
        "data": corpus.name,
        "backends": backends,
        "features": features,
        "embeddings": encoder,
        "strategies": strategies,
        "sizes": sizes,
        "repeats": repeats,
        "seed": seed,
    }
    batches = plan_curve(corpus, backends, features, strategies, sizes, repeats, encoder)
    return Experiment(settings, [corpus], batches)


def parse_sizes(sizes: str | Sequence[int | str]) -> list[int | str]:
    """Ascending numbers, then `all`."""
    words = sizes.replace(",", " ").split() if isinstance(sizes, str) else map(str, sizes)
    wanted = {word.strip().lower() for word in words}
    numbers = wanted - {ALL_DATA}
    if not wanted or not all(word.isdecimal() and int(word) > 0 for word in numbers):
        raise ShortscoreError(
            f"--sizes takes numbers above 0 and 'all', as in 8,16,all: not {sizes!r}."
        )
    return [*sorted({int(word) for word in numbers}), *(wanted - numbers)]


def with_embeddings(strategy: str, embeddings: str | None) -> str:
    """The strategy's name with these embeddings, if it can select with them and has none."""
    if not embeddings or getattr(STRATEGIES.create(strategy), "embeddings", None) != "":
        return strategy
    return f"{strategy}{',' if ':' in strategy else ':'}embeddings={embeddings}"


def plan_curve(
    corpus: Corpus,
    backends: Sequence[str],
    features: str | None,
    strategies: Sequence[str],
    sizes: Sequence[int | str] | None,
    repeats: int,
    embeddings: str | None = None,
) -> list[Batch]:
    """Refuses what is past a backend's or a strategy's limit, before any work is done."""
    if repeats < 1:
        raise ShortscoreError("--repeats must be 1 or more.")
    largest_pool = max(len(prompt.train) for prompt in corpus.prompts)
    for strategy in strategies:
        if largest_pool > (limit := getattr(STRATEGIES.create(strategy), "max_pool", largest_pool)):
            raise ShortscoreError(
                f"The strategy {strategy} takes pools of up to {limit:,} answers, and this one has "
                f"{largest_pool:,}. Use the strategy random, or fewer answers."
            )
    numbers = [size for size in sizes or DOUBLING_SIZES if isinstance(size, int)]
    kept = repeats if corpus.pooled or len(backends) > 1 else KEPT_REPEATS
    batches = []
    for prompt, name in product(corpus.prompts, backends):
        backend = BACKENDS.create(name)
        own_features = features or getattr(backend, "features", DEFAULT_FEATURES)
        own_features += f"+embeddings:{embeddings}" if embeddings else ""
        resolve(own_features)
        whole = all_data("curve", corpus, prompt, own_features, name, kept)
        limit = getattr(backend, "max_sample", whole.size)
        planned = [b for s in strategies for b in sampled(whole, s, numbers, repeats)]
        if sizes is None and whole.size > limit:
            note(
                f"Prompt {prompt.id} is too large for {name} on all data, so that fit is left out."
            )
        elif sizes is None or ALL_DATA in sizes:
            planned.append(whole)
        if (largest := max((batch.size for batch in planned), default=0)) > limit:
            raise ShortscoreError(
                f"The backend {name} trains on up to {limit:,} answers, not {largest:,}. "
                "Choose smaller --sizes, or the backend linear-svc."
            )
        batches += planned
    if not batches:
        raise ShortscoreError(
            f"Every size is above the largest pool of training answers, {largest_pool:,}. "
            "Choose smaller --sizes, or all."
        )
    if repeats * len(batches) > MAX_FITS:
        raise ShortscoreError(f"A run holds up to {MAX_FITS:,} fits. Choose fewer --repeats.")
    return batches
