"""A learning curve as a list of fits: any data, backends, features and strategies."""

import os
from collections.abc import Sequence

from ...backends.catalog import TEXT, NamedBackends
from ...datasets.corpus import Corpus
from ...evaluation.metrics import choose_metric
from ...features.presets import resolve
from ...support.errors import ShortscoreError
from ...support.notes import note
from ..experiment import Experiment
from ..fitting import Batch
from ..records import ALL_DATA
from ..samples import parse_sizes, plan_samples, strategy_names

MAX_FITS = 5_000_000


def curve_experiment(
    command: str,
    corpus: Corpus,
    lineup: NamedBackends,
    features: str | None,
    embeddings: str | os.PathLike[str] | None,
    strategies: Sequence[str],
    sizes: str | Sequence[int | str] | None,
    repeats: int,
    seed: int,
    metric: str | None = None,
) -> Experiment:
    """The settings are stored in one spelling, so that any spelling of them resumes the run."""
    choose_metric(metric, all(prompt.ordered for prompt in corpus.prompts))
    encoder = os.fspath(embeddings) if embeddings else None
    backends = list(lineup.given)
    strategies = strategy_names(strategies, encoder)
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
    if corpus.language != "en":
        settings["language"] = corpus.language
    batches = plan_curve(corpus, backends, features, strategies, sizes, repeats, encoder, lineup)
    return Experiment(settings, [corpus], batches, lineup=lineup, metric=metric)


def plan_curve(
    corpus: Corpus,
    backends: Sequence[str],
    features: str | None,
    strategies: Sequence[str],
    sizes: Sequence[int | str] | None,
    repeats: int,
    embeddings: str | None = None,
    lineup: NamedBackends | None = None,
) -> list[Batch]:
    """Refuses what is past a backend's or a strategy's limit, before any work is done."""
    lineup = lineup or NamedBackends()
    samples = plan_samples(corpus, strategies, sizes, repeats)
    batches = []
    for name in backends:
        own = features_for(name, corpus, lineup, features, embeddings)
        # Every repeat keeps its predictions, for the backends that a later run may add.
        planned = [
            Batch("curve", corpus.name, prompt.id, own, name, strategy, size, range(count), repeats)
            for prompt, wanted in samples
            for strategy, size, count in wanted
        ]
        batches += _within_limits(planned, name, lineup.create(name), sizes is None)
    if not batches:
        raise ShortscoreError(
            f"There is nothing to fit: {', '.join(backends)} cannot score without graded answers. "
            "Choose --sizes above 0 if there are training answers, or the backend nearest-answer."
        )
    if sum(len(batch.repeats) for batch in batches) > MAX_FITS:
        raise ShortscoreError(f"A run holds up to {MAX_FITS:,} fits. Choose fewer --repeats.")
    return batches


def features_for(
    name: str, corpus: Corpus, lineup: NamedBackends, features: str | None, embeddings: str | None
) -> str:
    """What this backend trains on, unless it cannot learn the corpus at all."""
    backend, own = lineup.create(name), lineup.features(name, features)
    if getattr(backend, "needs_order", False) and not all(p.ordered for p in corpus.prompts):
        raise ShortscoreError(
            f"{name} is a regressor, and the labels of {corpus.name} have no order. "
            "Choose a classifier, such as smo."
        )
    if own != TEXT:
        own += f"+embeddings:{embeddings}" if embeddings else ""
        resolve(own)
    return own


def _within_limits(
    planned: list[Batch], name: str, backend: object, default_sizes: bool
) -> list[Batch]:
    if getattr(backend, "needs_grades", True) and not all(batch.size for batch in planned):
        note(f"{name} needs graded answers, so its fits of size 0 are left out.")
        planned = [batch for batch in planned if batch.size]
    limit = getattr(backend, "max_sample", float("inf"))
    for batch in sorted(planned, key=lambda batch: -batch.size):
        if batch.size <= limit:
            break
        if not default_sizes or batch.strategy != ALL_DATA:
            raise ShortscoreError(
                f"The backend {name} trains on up to {limit:,} answers, not {batch.size:,}. "
                "Choose smaller --sizes, or the backend linear-svc."
            )
        note(f"Prompt {batch.prompt} is too large for {name} on all data, so that fit is left out.")
    return [batch for batch in planned if batch.size <= limit]
