"""One fit for each backend and prompt, tested on honest and gamed answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...backends.lineup import Lineup
from ...datasets.corpus import Corpus
from ...evaluation.metrics import UNSCORED
from ...features.documents import Documents
from ...support.errors import ShortscoreError, StopRun
from ...support.progress import progress
from ..running.announcing import announce
from ..running.executors import LocalExecutor
from ..running.experiment import features_of
from ..running.fingerprints import Fingerprints
from ..running.fitting import Batch, Fitter, cause_of, in_levels
from ..running.packing import packed, unpacked
from ..running.problem import Problem, build_problem, with_others
from ..running.runner import local_executor
from ..strategies.base import Sample
from .planning import Plan
from .staging import HONEST, Staged

ANSWER_SCHEMA = pl.Schema(
    {
        "backend": pl.String,
        "prompt": pl.String,
        "kind": pl.String,
        "text": pl.String,
        "human_level": pl.Int16,  # of an honest answer
        "level": pl.Int16,  # null where the backend gave no score
        "top_level": pl.Int16,
        "mark": pl.String,  # why a person should read it, or ""
    }
)


def run_attacks(plan: Plan, corpus: Corpus, jobs: int | None) -> tuple[pl.DataFrame, list[str]]:
    """A row for each backend and test answer, and a sentence for each fit that failed."""
    experiment = plan.experiment
    executor = local_executor(experiment, jobs)
    lineup: Lineup | bytes = experiment.lineup
    if executor != LocalExecutor(1):
        lineup = packed(experiment.lineup, Fingerprints(experiment).user_modules())
    announce(experiment, experiment.batches)
    backends = map(experiment.lineup.create, experiment.lineup.given)
    if not any(getattr(backend, "reads_others", False) for backend in backends):
        corpus = replace(corpus, prompts=(), background=())
    calls = [
        (corpus, each, lineup, experiment.settings["seed"], batches)
        for each in plan.classes
        if (batches := [batch for batch in experiment.batches if batch.prompt == each.prompt.id])
    ]
    done = {}
    with progress("Scoring", len(calls)) as advance:
        for position, result in executor.map(_attack_prompt, calls):
            done[position] = result
            advance(1)
    outcomes = [outcome for position in sorted(done) for outcome in done[position]]
    failures = [outcome for outcome in outcomes if isinstance(outcome, str)]
    if len(failures) == len(outcomes):
        raise ShortscoreError(f"Every fit failed. {failures[0]}")
    return pl.concat(each for each in outcomes if isinstance(each, pl.DataFrame)), failures


def _attack_prompt(
    corpus: Corpus, staged: Staged, lineup: Lineup | bytes, seed: int, batches: Sequence[Batch]
) -> list[pl.DataFrame | str]:
    prompt = staged.prompt
    documents = Documents(prompt.texts, len(prompt.train), corpus.language)
    problem = build_problem(corpus.name, prompt, documents, features_of(batches))
    problem = with_others(replace(problem, task=replace(problem.task, wants_marks=True)), corpus)
    fitter = Fitter(problem, seed, unpacked(lineup))
    outcomes: list[pl.DataFrame | str] = []
    for batch in batches:
        try:
            outcomes.append(_scored(fitter, problem, batch, staged.kinds))
        except StopRun:
            raise
        except Exception as error:  # any learner may fail in any way; the report shows it
            outcomes.append(f"{batch.backend} failed on prompt {prompt.id}: {cause_of(error)}")
    return outcomes


def _scored(fitter: Fitter, problem: Problem, batch: Batch, kinds: list[str]) -> pl.DataFrame:
    rows = np.arange(batch.size)
    sample = Sample(rows, problem.train_scores[rows].astype(np.int64), batch.size)
    prediction = fitter.predict(batch, 0, sample)
    levels = in_levels(prediction, problem)[0]
    columns = {
        "backend": batch.backend,
        "prompt": batch.prompt,
        "kind": kinds,
        "text": list(problem.task.test),
        "human_level": problem.test_scores,
        "level": levels,
        "top_level": problem.levels - 1,
        "mark": "" if prediction.marks is None else list(prediction.marks),
    }
    is_scored = pl.col("level") != UNSCORED
    return pl.DataFrame(columns, schema=ANSWER_SCHEMA).with_columns(
        human_level=pl.when(kind=HONEST).then("human_level"),
        level=pl.when(is_scored).then("level"),
        mark=pl.when(is_scored).then("mark").otherwise(pl.lit("no score")),
    )
