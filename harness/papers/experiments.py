"""What `reproduce` runs: the protocols on the papers' corpora, or on a user's."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ...backends.catalog import NamedBackends
from ...datasets.corpora.catalog import CORPORA
from ...datasets.corpora.sources import authors_stop_words
from ...datasets.corpus import Corpus
from ...support.messages import ShortscoreError
from ..experiment import Experiment
from .catalog import PAPERS, plan_papers
from .paper import BUDGETS, FIRST_SIZE
from .zesch.protocol import ZESCH


def on_their_corpora(
    settings: dict[str, Any], data_dir: str | PathLike[str] | None, seeds: list[int]
) -> list[Experiment]:
    papers, folder = settings["papers"], Path(data_dir) if data_dir else None
    names = dict.fromkeys(name for each in papers for name in PAPERS[each].corpora)
    corpora = {name: CORPORA.create(name).load(folder) for name in names}
    stop_words = {c: authors_stop_words(folder) for c in ZESCH.corpora if ZESCH.protocol in papers}
    by_paper = {each: [corpora[name] for name in PAPERS[each].corpora] for each in papers}
    batches = plan_papers(by_paper, settings["backends"], BUDGETS[settings["budget"]])
    experiment = Experiment(settings, list(corpora.values()), batches, stop_words=stop_words)
    return [replace(experiment, settings=settings | {"seed": seed}) for seed in seeds]


def on_own_corpus(settings: dict[str, Any], corpus: Corpus, seed: int) -> Experiment:
    """A verdict needs every prompt, so none is left out. Curves start low, for small pools."""
    if corpus.name in ZESCH.corpora:
        raise ShortscoreError(f"reproduce runs on {corpus.name} by default. Leave the name out.")
    if not all(prompt.ordered for prompt in corpus.prompts):
        raise ShortscoreError(f"The labels of {corpus.name} have no order, so no kappa. Use curve.")
    backends, budget = settings["backends"], BUDGETS[settings["budget"]]
    most = min(NamedBackends().members(name).max_sample for name in backends)
    if unfit := [prompt for prompt in corpus.prompts if not 0 < len(prompt.train) <= most]:
        raise ShortscoreError(
            f"Prompt {unfit[0].id} has {len(unfit[0].train):,} training answers, which not every "
            "backend can train on. Choose others with --prompt or --backend."
        )
    budget = replace(budget, slow_cluster_prompts={} if budget.slow_prompts else None)
    budget = replace(budget, slow_prompts=None, variant_prompts=None, first_size=FIRST_SIZE)
    batches = plan_papers({paper: [corpus] for paper in settings["papers"]}, backends, budget)
    own = {"data": corpus.name, "language": corpus.language, "seed": seed}
    return Experiment(settings | own, [corpus], batches)
