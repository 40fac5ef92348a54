from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Unpack

from cyclopts import Parameter

from . import arguments
from .calls import checked, with_notes
from .runs import Reported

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
    """Give backends gamed answers, such as keyword lists: how many get credit, unflagged?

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
    from ..harness.experiment import Systems
    from ..harness.protocols.attack import AttackSettings, run_attack
    from ..reports.attack_report import attack_report
    from .corpora import load_corpus

    settings = AttackSettings(class_size, grades, gamed_share, per_attack, seed)
    backends = name_backends(backend, llm_url)
    corpus = load_corpus(data, ReadOptions(**reading), test, prompt, language, data_dir, seed)
    done = run_attack(Systems(corpus, backends, features, embeddings), settings, out, jobs)
    return Attack.written(done.folder, attack_report(done), done.shares, data, done.answers)
