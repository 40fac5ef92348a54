"""Classes graded in rounds, and the share of wrong scores against the share that was read."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...backends.catalog import NamedBackends
from ...datasets.corpus import Corpus
from ...support import files
from ...support.arrays import FloatArray
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.progress import progress
from ...support.spreadsheet_text import csv_text
from ...support.wording import counted, span
from ..experiment import Experiment
from ..fitting import Batch
from ..records import ALL_DATA
from ..run_folder import RESULTS, RunFolder
from ..runner import set_up
from .curve import features_for
from .rounds import CURE, draw_class, grade_class

MAX_CLASS, MAX_REPEATS = 3000, 1000


def review_experiment(
    corpus: Corpus,
    lineup: NamedBackends,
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


SHARES = np.arange(1001) / 1000


def mean_curve(rounds: pl.DataFrame) -> FloatArray:
    """One backend's share wrong at each of `SHARES`. Before any reading, no score is right."""
    curves = [
        np.interp(
            SHARES, [0, *own["read"] / own["class_size"]], [1, *own["wrong"] / own["class_size"]]
        )
        for own in rounds.partition_by("prompt", "repeat")
    ]
    return np.asarray(np.mean(curves, axis=0))


def rater_line(rounds: pl.DataFrame) -> float | None:
    """None unless every class has a second rater, as the line must be of the curve's classes."""
    shares = rounds.unique(["prompt", "repeat"], maintain_order=True)["second_rater"]
    return None if shares.null_count() else float(shares.to_numpy().mean())


def share_to_read(rounds: pl.DataFrame, wrong: float | None) -> float | None:
    """From where the mean curve stays at or below `wrong`. None where it never does."""
    curve = mean_curve(rounds)
    if wrong is None or curve[-1] > wrong + 1e-9:
        return None
    return float(SHARES[np.flatnonzero(curve > wrong + 1e-9).max(initial=-1) + 1])


def curves_frame(rounds: pl.DataFrame) -> pl.DataFrame:
    """For each backend, at every whole percent from the first."""
    return pl.concat(
        pl.DataFrame({"backend": name, "read": SHARES, "wrong": mean_curve(own)})
        .with_columns(second_rater=pl.lit(rater_line(own), pl.Float64))
        .gather_every(10, offset=10)
        for (name,), own in rounds.partition_by("backend", as_dict=True).items()
    )
