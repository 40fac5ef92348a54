"""From a list of fits to a finished run folder, skipping whatever the folder already holds."""

import pickle
import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...backends.base import PlannedFit, SampleKey
from ...features.parsing import has_parser, pipeline_version
from ...features.presets import model_versions, uses_parser
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.progress import progress
from . import tasks
from .corpus_records import corpus_record
from .dask_executor import DaskExecutor
from .executors import Executor, LocalExecutor, default_jobs
from .experiment import Experiment, features_of
from .fitting import Batch
from .manifest import manifest_of
from .problem import Problem, with_others
from .scheduling import tasks_of
from .store import RunFolder

LARGE_POOL = 10_000  # from here on, every worker's own Gram matrix would cost too much memory
MAX_SEED = 2**32 - 1

ByPrompt = dict[tuple[str, str], list[Batch]]
StandIns = dict[tuple[str, str], dict[str, object]]  # backends by name, for each prompt


def run(experiment: Experiment, out: Path, jobs: int | None, scheduler: str | None) -> None:
    if not 0 <= experiment.settings["seed"] <= MAX_SEED:
        raise ShortscoreError(f"--seed must lie between 0 and {MAX_SEED}.")
    executor = DaskExecutor(scheduler) if scheduler else _local_executor(experiment, jobs)
    names = dict.fromkeys(batch.backend for batch in experiment.batches)
    backends = {name: experiment.lineup.create(name) for name in names}
    parsers = _model_versions(experiment)
    manifest = manifest_of(experiment.settings, experiment.corpora, experiment.stop_words, parsers)
    with RunFolder(out, manifest) as folder:
        waiting = _unfinished(experiment.batches, folder)
        if waiting or not folder.has_corpora():
            folder.require_same_versions()
            stand_ins = _announce(backends, experiment, waiting)
            problems = _prepare(experiment, waiting, executor, folder)
            if any(getattr(backend, "reads_others", False) for backend in backends.values()):
                corpora = {corpus.name: corpus for corpus in experiment.corpora}
                problems = [with_others(problem, corpora[problem.dataset]) for problem in problems]
            _fit(experiment, problems, waiting, stand_ins, executor, folder)
        folder.finish()


def _local_executor(experiment: Experiment, jobs: int | None) -> Executor:
    if jobs is not None and jobs < 1 and jobs != -1:
        raise ShortscoreError("--jobs must be 1 or more, or -1 for every core.")
    largest = max(len(prompt.train) for corpus in experiment.corpora for prompt in corpus.prompts)
    return LocalExecutor(jobs or (1 if largest > LARGE_POOL else default_jobs()))


def _model_versions(experiment: Experiment) -> dict[str, str]:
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


def _unfinished(batches: Sequence[Batch], folder: RunFolder) -> ByPrompt:
    finished = folder.finished_repeats()
    if finished:
        note(f"Resuming {folder.path}: {sum(map(len, finished.values())):,} fits are done.")
    waiting = defaultdict(list)
    for batch in batches:
        done = finished.get(batch.key, set())
        if repeats := [repeat for repeat in batch.repeats if repeat not in done]:
            waiting[batch.dataset, batch.prompt].append(replace(batch, repeats=repeats))
    return dict(waiting)


def _announce(
    backends: Mapping[str, object], experiment: Experiment, waiting: ByPrompt
) -> StandIns:
    ids = {(c.name, p.id): [a.id for a in p.test] for c in experiment.corpora for p in c.prompts}
    due = {batch.key: set(batch.repeats) for batches in waiting.values() for batch in batches}

    def fits_of(name: str, dataset: str | None = None) -> list[PlannedFit]:
        return [
            PlannedFit(
                batch.prompt,
                SampleKey(batch.strategy, batch.size, repeat),
                ids[batch.dataset, batch.prompt],
                is_done=repeat not in due.get(batch.key, ()),
            )
            for batch in experiment.batches
            if batch.backend == name and dataset in (None, batch.dataset)
            for repeat in batch.repeats
        ]

    stand_ins: StandIns = defaultdict(dict)
    for name, backend in backends.items():
        if hasattr(backend, "announce"):
            backend.announce(fits_of(name))
        if hasattr(backend, "by_prompt"):
            for corpus in experiment.corpora:
                seed, fits = experiment.settings["seed"], fits_of(name, corpus.name)
                for prompt, stand_in in backend.by_prompt(corpus, seed, fits).items():
                    stand_ins[corpus.name, prompt][name] = stand_in
    return stand_ins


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
    variant_of = {corpus.name: corpus.variant_of for corpus in experiment.corpora}
    return [
        replace(problem, variant_of=variant_of[problem.dataset])
        for problem, _ in ordered
        if (problem.dataset, problem.prompt) in waiting
    ]


def _fit(
    experiment: Experiment,
    problems: list[Problem],
    waiting: ByPrompt,
    stand_ins: StandIns,
    executor: Executor,
    folder: RunFolder,
) -> None:
    calls, seconds = [], []
    for problem in problems:
        key = uuid.uuid4().hex
        given = {**experiment.lineup.given, **stand_ins[problem.dataset, problem.prompt]}
        lineup = replace(experiment.lineup, given=given)
        packed = problem if executor == LocalExecutor(1) else pickle.dumps(problem)
        for batches, expected in tasks_of(waiting[problem.dataset, problem.prompt], problem):
            calls.append((key, packed, lineup, experiment.settings["seed"], batches))
            seconds.append(expected)
    count = sum(len(batch.repeats) for batches in waiting.values() for batch in batches)
    try:
        with progress(f"{count:,} fits", sum(seconds)) as advance:
            for position, fits in executor.map(tasks.fit, calls):
                folder.add(fits)
                advance(seconds[position])
    finally:
        tasks.forget()
