"""From a list of fits to a finished run folder, skipping whatever the folder already holds."""

import pickle
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ...backends.lineup import Lineup
from ...features.parsing import has_parser, pipeline_version
from ...features.presets import model_versions, uses_parser
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.progress import progress
from . import tasks
from .announcing import StandIns, announce
from .corpus_records import corpus_record
from .dask_executor import DaskExecutor
from .executors import Executor, LocalExecutor, default_jobs
from .experiment import Experiment, features_of
from .fingerprints import Fingerprints
from .fitting import Batch
from .manifest import manifest_of
from .packing import packed
from .problem import Problem, with_others
from .reuse import borrowed, unfinished, without_changed
from .scheduling import tasks_of
from .store import RunFolder
from .stored_fits import read_fits

LARGE_POOL = 10_000  # from here on, every worker's own Gram matrix would cost too much memory
MAX_SEED = 2**32 - 1

ByPrompt = dict[tuple[str, str], list[Batch]]


def set_up(
    experiment: Experiment, jobs: int | None, scheduler: str | None
) -> tuple[Executor, Fingerprints, Lineup | bytes, dict[str, Any]]:
    """Who does the work, the backends as they are sent there, and the run's manifest."""
    check_seed(experiment.settings["seed"])
    executor = DaskExecutor(scheduler) if scheduler else local_executor(experiment, jobs)
    fingerprints = Fingerprints(experiment)
    lineup: Lineup | bytes = experiment.lineup
    if executor != LocalExecutor(1):
        lineup = packed(experiment.lineup, fingerprints.user_modules())
    return executor, fingerprints, lineup, manifest_of(experiment, installed_models(experiment))


def run(experiment: Experiment, out: Path, jobs: int | None, scheduler: str | None) -> None:
    executor, fingerprints, lineup, manifest = set_up(experiment, jobs, scheduler)
    with RunFolder(out, manifest) as folder:
        waiting, stand_ins = _take_stock(experiment, manifest, fingerprints, folder)
        try:
            if waiting or not folder.has_corpora():
                problems = _prepare(experiment, waiting, executor, folder)
                problems = in_context(problems, experiment, stand_ins)
                _fit(problems, waiting, lineup, experiment.settings["seed"], executor, folder)
        finally:
            folder.record(fingerprints=fingerprints.added_to(folder.stored["fingerprints"], True))
        folder.finish()


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise ShortscoreError(f"--seed must lie between 0 and {MAX_SEED}.")


def _take_stock(
    experiment: Experiment, manifest: dict[str, Any], fingerprints: Fingerprints, folder: RunFolder
) -> tuple[ByPrompt, StandIns]:
    """The fits still to do. Nothing stored is touched while anyone may yet refuse the run."""
    stored, recorded = read_fits(folder.path), folder.stored.get("fingerprints")
    fits = without_changed(stored, fingerprints.changed(recorded))
    asked = {batch.backend for batch in experiment.batches}
    waiting = unfinished(experiment.batches, fits, compares=len(asked) > 1)
    if done := _count(experiment.batches) - _count(waiting):
        note(f"Resuming {folder.path}: {done:,} fits are done.")
    if waiting or not folder.has_corpora():
        folder.require_same_versions()
    found = borrowed(folder.path, manifest, fingerprints, waiting) if experiment.borrows else []
    if found:
        waiting = unfinished(waiting, pl.concat(found), compares=True)
    stand_ins = announce(experiment, waiting) if waiting else {}

    if fits.height < stored.height:
        folder.replace(fits)
    set_aside = sorted(set(fits["backend"].unique()) - asked)
    folder.record(fingerprints=fingerprints.added_to(recorded), set_aside=set_aside)
    for part in found:
        folder.add(part)
    by_prompt = defaultdict(list)
    for batch in waiting:
        by_prompt[batch.dataset, batch.prompt].append(batch)
    return dict(by_prompt), stand_ins


def _count(batches: Iterable[Batch]) -> int:
    return sum(len(batch.repeats) for batch in batches)


def local_executor(experiment: Experiment, jobs: int | None) -> Executor:
    if jobs is not None and jobs < 1 and jobs != -1:
        raise ShortscoreError("--jobs must be 1 or more, or -1 for every core.")
    largest = max(len(prompt.train) for corpus in experiment.corpora for prompt in corpus.prompts)
    return LocalExecutor(jobs or (1 if largest > LARGE_POOL else default_jobs()))


def installed_models(experiment: Experiment) -> dict[str, str]:
    """Installs the parser and encoders that are needed, before workers race to do so."""
    versions: dict[str, str] = {}
    for corpus in experiment.corpora:
        features = features_of([b for b in experiment.batches if b.dataset == corpus.name])
        for name in features:
            versions |= model_versions(name, corpus.language)
        if any(map(uses_parser, features)):
            versions[f"parser ({corpus.language})"] = pipeline_version(corpus.language)
            if not has_parser(corpus.language):
                note(f"There is no parser for '{corpus.language}', so dependencies are left out.")
    return versions


def _prepare(
    experiment: Experiment, waiting: ByPrompt, executor: Executor, folder: RunFolder
) -> list[Problem]:
    calls = [
        (
            corpus.name,
            prompt,
            corpus.language,
            experiment.stop_words.get(corpus.name),
            features_of(waiting.get((corpus.name, prompt.id), [])),
        )
        for corpus in experiment.corpora
        for prompt in corpus.prompts
        if (corpus.name, prompt.id) in waiting or not folder.has_corpora()
    ]
    lengths = [sum(map(len, call[1].texts)) + 1 for call in calls]
    prepared = {}
    with progress("Parsing and features", sum(lengths)) as advance:
        for position, result in executor.map(tasks.prepare, calls):
            prepared[position] = result
            advance(lengths[position])
    ordered = [prepared[position] for position in range(len(calls))]
    if not folder.has_corpora():
        folder.save_corpora(
            corpus_record(corpus, [record for p, record in ordered if p.dataset == corpus.name])
            for corpus in experiment.corpora
        )
    return [problem for problem, _ in ordered if (problem.dataset, problem.prompt) in waiting]


def in_context(
    problems: list[Problem], experiment: Experiment, stand_ins: StandIns
) -> list[Problem]:
    """With what each needs from beyond its own prompt."""
    corpora = {corpus.name: corpus for corpus in experiment.corpora}
    backends = map(experiment.lineup.create, {batch.backend for batch in experiment.batches})
    if any(getattr(backend, "reads_others", False) for backend in backends):
        problems = [with_others(problem, corpora[problem.dataset]) for problem in problems]
    return [
        replace(
            problem,
            variant_of=corpora[problem.dataset].variant_of,
            stand_ins=stand_ins.get((problem.dataset, problem.prompt), {}),
        )
        for problem in problems
    ]


def _fit(
    problems: list[Problem],
    waiting: ByPrompt,
    lineup: Lineup | bytes,
    seed: int,
    executor: Executor,
    folder: RunFolder,
) -> None:
    calls, seconds = [], []
    for problem in problems:
        key = uuid.uuid4().hex
        sent = problem if executor == LocalExecutor(1) else pickle.dumps(problem)
        for batches, expected in tasks_of(waiting[problem.dataset, problem.prompt], problem):
            calls.append((key, sent, lineup, seed, batches))
            seconds.append(expected)
    count = sum(map(_count, waiting.values()))
    try:
        with progress(f"{count:,} fits", sum(seconds)) as advance:
            for position, fits in executor.map(tasks.fit, calls):
                folder.add(fits)
                advance(seconds[position])
    finally:
        tasks.forget()
