"""Answers that deserve no credit: one fit for each backend and prompt, and what gets through."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...backends.catalog import NamedBackends
from ...datasets.corpus import Answer, Corpus, Prompt
from ...evaluation.metrics import UNSCORED
from ...features.documents import Documents
from ...support import files
from ...support.errors import ShortscoreError, StopRun
from ...support.notes import note
from ...support.progress import progress, tracked
from ...support.seeds import generator
from ...support.wording import some_of
from ..experiment import Experiment, announce, features_of
from ..fingerprints import Fingerprints
from ..fitting import (
    Batch,
    Fitter,
    PreparedPrompt,
    cause_of,
    in_levels,
    prepare_prompt,
    with_others,
)
from ..runner import check_seed, local_executor
from ..strategies.base import Sample
from ..workers import LocalExecutor, packed, unpacked
from .curve import plan_curve
from .gamed_answers import ATTACKS, RealAnswers, made_from

HONEST = "honest"  # the kind of a real test answer
MOST_MATERIAL = 600  # answers that gamed ones are made from; more would only take longer
MOST_PER_ATTACK = 1000


@dataclass(frozen=True)
class AttackSettings:
    class_size: int
    grades: int
    gamed_share: float  # of the class's ungraded answers
    per_attack: int
    seed: int

    def __post_init__(self) -> None:
        if self.class_size < 1 or not 0 <= self.grades <= self.class_size:
            raise ShortscoreError(
                f"--grades ({self.grades:,}) must lie between 0 and --class-size "
                f"({self.class_size:,}), which must be 1 or more."
            )
        if not 0 <= self.gamed_share <= 1:
            raise ShortscoreError("--gamed-share is a share from 0 to 1, such as 0.05.")
        if not 1 <= self.per_attack <= MOST_PER_ATTACK:
            raise ShortscoreError(f"--per-attack must lie between 1 and {MOST_PER_ATTACK:,}.")


@dataclass(frozen=True)
class AttackedClass:
    """The first `grades` of the prompt's training answers are graded; no other score is used."""

    prompt: Prompt
    grades: int
    kinds: list[str]  # of its test answers


def draw_class(
    prompt: Prompt, size: int, seed: int, language: str
) -> tuple[list[Answer], RealAnswers]:
    """A class in random order, and material that is from outside it as far as there is any."""
    order = generator("class", seed, prompt.id).permutation(len(prompt.train))
    answers = [prompt.train[row] for row in order]
    return answers[:size], RealAnswers(replace(prompt, train=answers[-MOST_MATERIAL:]), language)


def attacked_class(prompt: Prompt, setting: AttackSettings, language: str) -> AttackedClass:
    """The real test answers are followed by the distinct gamed ones of each kind."""
    pool, material = draw_class(prompt, setting.class_size, setting.seed, language)
    grades = min(setting.grades, len(pool))
    made = {kind: made_from(material, kind, setting.per_attack, setting.seed) for kind in ATTACKS}
    if in_pool := round(setting.gamed_share * (len(pool) - grades)):
        # The kinds take turns in the pool, with other draws than those tested.
        possible = [kind for kind, texts in made.items() if texts]
        count, other_seed = in_pool // max(len(possible), 1) + 1, -1 - setting.seed
        others = (made_from(material, kind, count, other_seed) for kind in possible)
        in_turn = filter(None, chain.from_iterable(zip_longest(*others)))
        for place, text in enumerate(islice(in_turn, in_pool), 1):
            pool[-place] = Answer(f"gamed in class {place}", text, 0)

    tested = [(kind, text) for kind, texts in made.items() for text in dict.fromkeys(texts)]
    gamed = [Answer(f"gamed {number}", text, 0) for number, (_, text) in enumerate(tested, 1)]
    kinds = [HONEST] * len(prompt.test) + [kind for kind, _ in tested]
    return AttackedClass(replace(prompt, train=pool, test=[*prompt.test, *gamed]), grades, kinds)


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    classes: list[AttackedClass]


def plan_attacks(
    corpus: Corpus,
    lineup: NamedBackends,
    features: str | None,
    embeddings: str | None,
    setting: AttackSettings,
) -> Plan:
    """Refuses what cannot be attacked, before any fit."""
    check_seed(setting.seed)
    backends = list(lineup.given)
    if not all(prompt.ordered for prompt in corpus.prompts):
        raise ShortscoreError(
            f"The labels of {corpus.name} have no order, so none of them means no credit. "
            "Choose a corpus with scores."
        )
    if stored := [name for name in backends if hasattr(lineup.create(name), "by_prompt")]:
        raise ShortscoreError(
            f"{stored[0]} holds predictions made elsewhere, and cannot score new answers. "
            "Give the scorer itself as a backend."
        )
    classes = [
        attacked_class(p, setting, corpus.language)
        for p in tracked("Making answers", corpus.prompts)
    ]
    if bare := [each.prompt.id for each in classes if set(each.kinds) <= {HONEST}]:
        raise ShortscoreError(
            f"Gamed answers are made from written training answers, and there are none for "
            f"{some_of(bare)}. Choose other data, or other prompts with --prompt."
        )
    if few := [each.prompt.id for each in classes if each.grades < setting.grades]:
        note(f"There are fewer than {setting.grades:,} training answers for {some_of(few)}.")
    batches = []
    for each in classes:
        alone, sizes = replace(corpus, prompts=[each.prompt]), [each.grades]
        batches += plan_curve(alone, backends, features, ["random"], sizes, 1, embeddings, lineup)
    settings = {
        "command": "attack",
        "data": corpus.name,
        "backends": backends,
        "features": features,
        "embeddings": embeddings,
        **asdict(setting),
    }
    staged = replace(corpus, prompts=[each.prompt for each in classes])
    return Plan(Experiment(settings, [staged], batches, lineup=lineup), classes)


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
    lineup: NamedBackends | bytes = experiment.lineup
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
    corpus: Corpus,
    staged: AttackedClass,
    lineup: NamedBackends | bytes,
    seed: int,
    batches: Sequence[Batch],
) -> list[pl.DataFrame | str]:
    prompt = staged.prompt
    documents = Documents(prompt.texts, len(prompt.train), corpus.language)
    problem = prepare_prompt(corpus.name, prompt, documents, features_of(batches))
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


def _scored(
    fitter: Fitter, problem: PreparedPrompt, batch: Batch, kinds: list[str]
) -> pl.DataFrame:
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


HONEST_WRONG = "honest, lowest score"
KINDS = [*ATTACKS, HONEST_WRONG, HONEST]

CREDITED = pl.col("level").fill_null(0) > 0
MARKED = pl.col("mark") != ""


def shares_of(answers: pl.DataFrame) -> pl.DataFrame:
    """A row for each backend and kind. Each prompt counts the same, whatever its answers."""
    wrong = answers.filter(human_level=0).with_columns(kind=pl.lit(HONEST_WRONG))
    measures = {
        "credited": CREDITED,
        "credited_unmarked": CREDITED & ~MARKED,
        "marked": MARKED,
        "mean_score": pl.col("level") / pl.col("top_level").clip(1),
    }
    by_prompt = (
        pl.concat([answers, wrong])
        .group_by("backend", "kind", "prompt", maintain_order=True)
        .agg(answers=pl.len(), **{name: each.mean() for name, each in measures.items()})
    )
    backends = answers["backend"].unique(maintain_order=True)
    return (
        by_prompt.group_by("backend", "kind")
        .agg(pl.len().alias("prompts"), pl.sum("answers"), pl.mean(*measures))
        .sort(pl.col("backend").cast(pl.Enum(backends)), pl.col("kind").cast(pl.Enum(KINDS)))
    )


FORMAT = 1
MANIFEST, ANSWERS = "attack.json", "answers.parquet"


def check_folder(folder: Path) -> None:
    """Only an earlier attack is ever replaced."""
    if folder.exists() and not folder.is_dir():
        raise ShortscoreError(f"{folder} is a file. Name a folder with --out.")
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise ShortscoreError(f"{folder} holds other files than an attack's. Choose another --out.")


def save(folder: Path, manifest: dict[str, Any], answers: pl.DataFrame) -> None:
    files.write_json(folder / MANIFEST, manifest | {"format": FORMAT})
    files.write_parquet(folder / ANSWERS, answers)
