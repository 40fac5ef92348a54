"""From data and backends to a folder that holds every round of every class."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ...backends.lineup import Lineup
from ...datasets.corpus import Corpus
from ...support import files
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.progress import progress
from ...support.spreadsheet_text import csv_text
from ...support.wording import counted, span
from ..running.curves import features_for
from ..running.experiment import Experiment
from ..running.fitting import Batch
from ..running.records import ALL_DATA
from ..running.runner import set_up
from ..running.store import RESULTS, RunFolder
from .rounds import CURE, draw_class, grade_class

MAX_CLASS, MAX_REPEATS = 3000, 1000


def review_experiment(
    corpus: Corpus,
    lineup: Lineup,
    features: str | None,
    embeddings: str | os.PathLike[str] | None,
    class_size: int,
    repeats: int,
    seed: int,
) -> Experiment:
    """A batch is one backend's classes on one prompt."""
    if not 2 <= class_size <= MAX_CLASS:
        raise ShortscoreError(f"--class-size must lie between 2 and {MAX_CLASS:,}.")
    if not 1 <= repeats <= MAX_REPEATS:
        raise ShortscoreError(f"--repeats must lie between 1 and {MAX_REPEATS:,}.")
    if not lineup.given or not all(prompt.train for prompt in corpus.prompts):
        raise ShortscoreError("review needs a --backend, and training answers for every prompt.")
    encoder, batches = os.fspath(embeddings) if embeddings else None, []
    for name in lineup.given:
        backend = lineup.create(name)
        if hasattr(backend, "announce") or hasattr(backend, "by_prompt"):
            raise ShortscoreError(
                f"{name} must know its samples in advance, so it cannot grade in rounds. {CURE}"
            )
        own = features_for(name, corpus, lineup, features, encoder)
        batches += [
            Batch("review", corpus.name, p.id, own, name, ALL_DATA, class_size, range(repeats), 0)
            for p in corpus.prompts
        ]
    if small := [len(p.train) for p in corpus.prompts if len(p.train) < class_size]:
        note(
            f"The class is all {span(small)} training answers in {counted(len(small), 'prompt')} "
            f"with fewer than {class_size:,}."
        )
    settings = {
        "command": "review",
        "data": corpus.name,
        "backends": list(lineup.given),
        "features": features,
        "embeddings": encoder,
        "class_size": class_size,
        "repeats": repeats,
        "seed": seed,
    }
    return Experiment(settings, [corpus], batches, lineup=lineup)


def run_review(
    experiment: Experiment, out: Path, jobs: int | None
) -> tuple[dict[str, Any], pl.DataFrame]:
    """The run's manifest, and a row for each round."""
    executor, _, lineup, manifest = set_up(experiment, jobs, None)
    (corpus,), settings = experiment.corpora, experiment.settings
    backends = map(experiment.lineup.create, settings["backends"])
    reads_others = any(getattr(backend, "reads_others", False) for backend in backends)
    context = corpus if reads_others else replace(corpus, prompts=(), background=(), excluded=())
    calls = [
        (
            context,
            draw_class(corpus, prompt, settings["class_size"], repeat, settings["seed"]),
            [batch for batch in experiment.batches if batch.prompt == prompt.id],
            repeat,
            lineup,
            settings["seed"],
        )
        for prompt in corpus.prompts
        for repeat in range(settings["repeats"])
    ]
    with RunFolder(out, manifest) as folder:
        classes = {}
        with progress("Grading classes in rounds", len(calls)) as advance:
            for position, rounds in executor.map(grade_class, calls):
                classes[position] = rounds
                advance(1)
        rounds = pl.concat(classes[position] for position in sorted(classes))
        folder.record(versions=manifest["versions"])  # every round is made anew
        files.write_text(out / RESULTS, csv_text(rounds))
    return manifest, rounds
