from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from cyclopts import Parameter

from ..support.errors import ShortscoreError
from . import arguments
from .checking import checked
from .results import with_notes
from .runs import Reported, default_folder, write_document

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False)
class Attack(Reported):
    """`table` has a row for each backend and kind, and `answers` one for each score given."""

    answers: pl.DataFrame


@checked
@with_notes
def attack(
    data: arguments.Data,
    /,
    *,
    backend: arguments.Backends,
    grades: int = 100,
    class_size: int = 600,
    gamed_share: float = 0.0,
    per_attack: int = 30,
    language: arguments.Language = None,
    test: arguments.TestData = None,
    prompt: arguments.Prompts = (),
    data_dir: arguments.DataFolder = None,
    features: arguments.Features = None,
    embeddings: arguments.Embeddings = None,
    llm_url: arguments.LlmUrl = None,
    out: Annotated[
        arguments.File | None, Parameter(help="The report's folder. Default: one under runs/.")
    ] = None,
    seed: arguments.RunSeed = 0,
    jobs: arguments.Jobs = None,
    **reading: Unpack[arguments.ReadingFlags],
) -> Attack:
    """Give backends gamed answers, such as keyword lists: how many get credit, unmarked?

    Args:
        backend: A learner; repeat the flag for several. In Python also an estimator on raw text,
            a backend object, or a dict that names each.
        grades: How many of the class's answers are graded, at random. Default: 100.
        class_size: The most training answers of a prompt that form its class. Default: 600.
        gamed_share: The share of the class's ungraded answers that is gamed. Default: 0.
        per_attack: Gamed answers of each kind, for each prompt. Default: 30.
    """
    from ..backends.catalog import name_backends
    from ..formats.answers.reading import ReadOptions
    from ..formats.tables.frames import of_same_kind
    from ..harness.protocols.attack import (
        AttackSettings,
        check_folder,
        plan_attacks,
        run_attacks,
        save,
        shares_of,
    )
    from ..harness.run_folder import manifest_of
    from ..harness.runner import installed_models
    from ..reports.attack_report import attack_report
    from .corpora import load_corpus

    setting = AttackSettings(class_size, grades, gamed_share, per_attack, seed)
    lineup = name_backends(backend, llm_url)
    if not lineup.given:
        raise ShortscoreError("attack needs a backend, such as --backend gp.")
    corpus = load_corpus(data, ReadOptions(**reading), test, prompt, language, data_dir, seed)
    encoder = os.fspath(embeddings) if embeddings else None
    plan = plan_attacks(corpus, lineup, features, encoder, setting)
    folder = default_folder(plan.experiment, corpus.name) if out is None else Path(out)
    check_folder(folder)
    on_real_answers = replace(plan.experiment, corpora=[corpus])
    manifest = manifest_of(on_real_answers, installed_models(plan.experiment))

    answers, manifest["failures"] = run_attacks(plan, corpus, jobs)
    save(folder, manifest, answers)
    shares = shares_of(answers)
    document = attack_report(manifest, answers, shares)
    table = partial(of_same_kind, shares, data)
    write_document(document, folder)
    return Attack(folder, document, answers, notes=list(document.warnings), _make_table=table)
