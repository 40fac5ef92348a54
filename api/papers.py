"""Both papers' protocols: on their own corpora, or on the bundled sample."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ..support.messages import note
from ..support.registry import distinct
from .arguments import DataFolder, Jobs, RunFolder, RunSeed, Scheduler
from .calls import command
from .runs import Run, run_and_report


@command
def reproduce(
    *,
    paper: Literal["heilman-madnani", "zesch"] | None = None,
    backend: Sequence[str] = (),
    budget: Literal["quick", "standard", "paper"] = "standard",
    out: RunFolder = None,
    data_dir: DataFolder = None,
    seed: int | Sequence[int] = (),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> Run:
    """Run both papers' protocols on their corpora, and check each claim.

    Args:
        paper: Only this paper. Default: both.
        backend: A learner; repeat the flag for several. Default: smo, weka-smo, svr, linear-svc.
        budget: How many fits to run. On two cores quick takes two minutes, standard about ten,
            and paper, which runs everything on every backend, many hours.
        seed: Sets every sample. Repeat the flag to count how often each verdict holds. Default: 0.
    """
    from ..backends.catalog import BACKENDS
    from ..datasets.corpora.catalog import CORPORA
    from ..datasets.corpora.sources import authors_stop_words
    from ..harness.experiment import Experiment
    from ..harness.papers.catalog import PAPERS, plan_papers
    from ..harness.papers.paper import BUDGETS, DEFAULT_BACKENDS
    from ..harness.papers.zesch.protocol import ZESCH
    from ..harness.runner import check_seed
    from .seeds import run_seeds

    seeds = [seed] if isinstance(seed, int) else sorted(set(seed or [0]))
    for each_seed in seeds:
        check_seed(each_seed)
    papers = [paper] if paper else list(PAPERS)
    backends = distinct(backend or DEFAULT_BACKENDS)
    for name in backends:
        BACKENDS.create(name)
    if budget == "paper":
        note("The paper budget takes many hours. Stop it at any time: the same command resumes.")
    folder = Path(data_dir) if data_dir else None
    names = dict.fromkeys(name for each in papers for name in PAPERS[each].corpora)
    corpora = {name: CORPORA.create(name).load(folder) for name in names}
    stop_words = {}
    if ZESCH.protocol in papers:
        stop_words = dict.fromkeys(ZESCH.corpora, authors_stop_words(folder))
    by_paper = {each: [corpora[name] for name in PAPERS[each].corpora] for each in papers}
    settings = {"command": "reproduce", "budget": budget, "papers": papers, "backends": backends}
    batches = plan_papers(by_paper, backends, BUDGETS[budget])
    experiments = [
        Experiment(settings | {"seed": s}, list(corpora.values()), batches, stop_words=stop_words)
        for s in seeds
    ]
    if len(experiments) > 1:
        return run_seeds(experiments, out, jobs, scheduler)
    return run_and_report(experiments[0], out, jobs, scheduler)


@command
def demo(*, out: RunFolder = None, seed: RunSeed = 0, jobs: Jobs = None) -> Run:
    """Run both protocols on the bundled, model-written sample, in about a minute."""
    from ..datasets.corpora.catalog import CORPORA
    from ..harness.experiment import Experiment
    from ..harness.papers.catalog import PAPERS, plan_papers
    from ..harness.papers.paper import DEFAULT_BACKENDS, DEMO_BUDGET

    corpora = [CORPORA.create("sample").load(None)]
    backends = list(DEFAULT_BACKENDS)
    by_paper = dict.fromkeys(PAPERS, corpora)
    batches = plan_papers(by_paper, backends, DEMO_BUDGET)
    settings = {"command": "demo", "seed": seed, "backends": backends}
    return run_and_report(Experiment(settings, corpora, batches), out, jobs)
