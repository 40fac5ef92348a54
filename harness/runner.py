"""The one runner."""

import pickle
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ..backends.catalog import NamedBackends
from ..datasets.corpus import Prompt
from ..features.documents import Documents
from ..features.parsing import has_parser, pipeline_version
from ..features.presets import model_versions, uses_parser
from ..support.errors import ShortscoreError
from ..support.notes import note, quiet
from ..support.progress import progress
from .experiment import Experiment, StandIns, announce, features_of
from .fingerprints import Fingerprints
from .fitting import Batch, Fitter, PreparedPrompt, prepare_prompt, with_others
from .records import FIT_KEY, PromptRecord, corpus_record, prompt_record
from .run_folder import MANIFEST, RunFolder, manifest_of, other_software, read_fits, read_manifest
from .workers import DaskExecutor, Executor, LocalExecutor, default_jobs, packed, unpacked

_last = threading.local()  # a Dask worker may have several threads


def prepare(
    dataset: str,
    prompt: Prompt,
    language: str,
    stop_words: frozenset[str] | None,
    features: Sequence[str],
) -> tuple[PreparedPrompt, PromptRecord]:
    documents = Documents(prompt.texts, len(prompt.train), language, stop_words)
    problem = prepare_prompt(dataset, prompt, documents, features)
    return problem, prompt_record(prompt, documents.tokens[: len(prompt.train)])


def fit(
    key: str,
    problem: PreparedPrompt | bytes,
    lineup: NamedBackends | bytes,
    seed: int,
    batches: Sequence[Batch],
) -> pl.DataFrame:
    """Tasks come ordered by problem, so a worker keeps the last one, and unpacks it only once."""
    if getattr(_last, "key", None) != key:
        forget()
        _last.fitter, _last.key = Fitter(unpacked(problem), seed, unpacked(lineup)), key
    fitter: Fitter = _last.fitter
    return fitter.run(batches)


def forget() -> None:
    _last.fitter = _last.key = None


TASK_SECONDS = 2.0  # also what an interruption loses at most, unless one fit takes longer

# Seconds for any fit, and for 1,024 answers of 300 features each. They only pace the progress bar.
_COSTS = {"smo": (0.0003, 0.005), "svr": (0.02, 0.2), "linear-svc": (0.01, 0.4), "gp": (0.05, 0.4)}
_OTHER_COST = (0.08, 2.5)


def expected_seconds(batch: Batch, problem: PreparedPrompt) -> float:
    """For one of the batch's fits."""
    family, weight = batch.backend.partition(":")[0], 1.0
    if family != "svr" and (matrix := problem.matrices.get(batch.features)) is not None:
        stored = sum(block.values.size for block in matrix.blocks if not block.is_dense)
        weight = 0.1 + stored / matrix.row_count / 300
    answers = len(problem.train_scores) if "clusters" in batch.strategy else batch.size
    fixed, growing = _COSTS.get(family, _OTHER_COST)
    return float(fixed + growing * weight * (answers / 1024) ** 1.7)


def tasks_of(
    batches: Sequence[Batch], problem: PreparedPrompt
) -> Iterator[tuple[list[Batch], float]]:
    """Each task with its expected seconds. Long fits come first, so that none runs alone last."""
    task: list[Batch] = []
    total = 0.0
    for batch in sorted(batches, key=lambda batch: -expected_seconds(batch, problem)):
        each = expected_seconds(batch, problem)
        step = max(1, int(TASK_SECONDS / each))
        for start in range(0, len(batch.repeats), step):
            task.append(replace(batch, repeats=batch.repeats[start : start + step]))
            total += each * len(task[-1].repeats)
            if total >= TASK_SECONDS / 2:
                yield task, total
                task, total = [], 0.0
    if task:
        yield task, total


def without_changed(fits: pl.DataFrame, changed: list[tuple[str, str]]) -> pl.DataFrame:
    for column, name in changed:
        if count := (fits[column] == name).sum():
            note(
                f"The {column} {name} may have changed (its code, its parameters or what it "
                f"reads), so its {count:,} stored fits are computed again."
            )
            fits = fits.filter(pl.col(column) != name)
    return fits


def unfinished(batches: Sequence[Batch], fits: pl.DataFrame, compares: bool) -> list[Batch]:
    """A failed fit is tried again, as is one without the predictions that a comparison needs."""
    groups = (
        fits.filter(pl.col("error").is_null())
        .group_by(FIT_KEY[:-1])
        .agg("repeat", has_predictions=pl.col("predictions").is_not_null())
    )
    stored = {row[:-2]: dict(zip(*row[-2:], strict=True)) for row in groups.iter_rows()}
    waiting = []
    for batch in batches:
        kept = batch.kept if compares else 0
        done = {
            repeat for repeat, has in stored.get(batch.key, {}).items() if has or repeat >= kept
        }
        if repeats := [repeat for repeat in batch.repeats if repeat not in done]:
            waiting.append(replace(batch, repeats=repeats))
    return waiting


def borrowed(
    beside: Path, manifest: dict[str, Any], fingerprints: Fingerprints, waiting: Sequence[Batch]
) -> list[pl.DataFrame]:
    """The waiting fits that neighbouring folders made from the same data, seed and software."""
    found = []
    for folder in sorted(file.parent for file in beside.parent.glob(f"*/{MANIFEST}")):
        with suppress(ShortscoreError):  # a damaged neighbour is no concern of this run
            theirs = read_manifest(folder)
            if not waiting or folder == beside or not _is_alike(theirs, manifest):
                continue
            with quiet():
                fits = without_changed(
                    read_fits(folder), fingerprints.changed(theirs["fingerprints"])
                )
            keys = [(*batch.key, repeat) for batch in waiting for repeat in batch.repeats]
            wanted = pl.DataFrame(keys, fits.select(FIT_KEY).schema, orient="row")
            fits = fits.join(wanted, FIT_KEY, "semi").filter(pl.col("predictions").is_not_null())
            if fits.height and read_manifest(folder) == theirs:  # no run has changed it meanwhile
                note(f"Taking {fits.height:,} finished fits from {folder}.")
                found.append(fits)
                waiting = unfinished(waiting, fits, compares=True)
    return found


def _is_alike(theirs: dict[str, Any], ours: dict[str, Any]) -> bool:
    return (
        "fingerprints" in theirs
        and theirs["settings"].get("seed") == ours["settings"]["seed"]
        and theirs["data"] == ours["data"]
        and not other_software(theirs, ours)
    )


LARGE_POOL = 10_000  # from here on, every worker's own Gram matrix would cost too much memory
MAX_SEED = 2**32 - 1

ByPrompt = dict[tuple[str, str], list[Batch]]


def set_up(
    experiment: Experiment, jobs: int | None, scheduler: str | None
) -> tuple[Executor, Fingerprints, NamedBackends | bytes, dict[str, Any]]:
    """Who does the work, the backends as they are sent there, and the run's manifest."""
    check_seed(experiment.settings["seed"])
    executor = DaskExecutor(scheduler) if scheduler else local_executor(experiment, jobs)
    fingerprints = Fingerprints(experiment)
    lineup: NamedBackends | bytes = experiment.lineup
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
) -> list[PreparedPrompt]:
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
        for position, result in executor.map(prepare, calls):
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
    problems: list[PreparedPrompt], experiment: Experiment, stand_ins: StandIns
) -> list[PreparedPrompt]:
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
    problems: list[PreparedPrompt],
    waiting: ByPrompt,
    lineup: NamedBackends | bytes,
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
            for position, fits in executor.map(fit, calls):
                folder.add(fits)
                advance(seconds[position])
    finally:
        forget()
