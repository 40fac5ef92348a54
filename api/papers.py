"""Both papers' protocols: on their own corpora, on a user's, or on the bundled sample."""

from collections.abc import Sequence
from typing import Literal, Unpack

from ..support.messages import ShortscoreError, note
from ..support.registry import distinct
from .arguments import DataFlags, Jobs, RunFolder, RunSeed, Scheduler, Source, TestData
from .calls import command
from .runs import Run, run_and_report


@command
def reproduce(
    data: Source | None = None,
    /,
    *,
    paper: Literal["heilman-madnani", "zesch"] | None = None,
    backend: Sequence[str] = (),
    budget: Literal["quick", "standard", "paper"] = "standard",
    out: RunFolder = None,
    seed: int | Sequence[int] = (),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    test: TestData = None,
    **flags: Unpack[DataFlags],
) -> Run:
    """Run both papers' protocols, on their corpora or on yours, and check each claim.

    Args:
        data: Your own file of graded answers. Default: the papers' corpora.
        paper: Only this paper. Default: both.
        backend: A learner; repeat the flag for several. Default: smo, weka-smo, svr, linear-svc.
        budget: How many fits to run. On two cores quick takes two minutes, standard about ten,
            and paper, which runs everything on every backend, many hours.
        seed: Sets every sample. Repeat the flag to count how often each verdict holds. Default: 0.
    """
    from ..backends.catalog import BACKENDS
    from ..harness.papers.catalog import PAPERS
    from ..harness.papers.experiments import on_own_corpus, on_their_corpora
    from ..harness.papers.paper import DEFAULT_BACKENDS
    from .inputs import load_corpus
    from .seeds import run_seeds

    papers = [paper] if paper else list(PAPERS)
    backends = distinct(backend or DEFAULT_BACKENDS)
    for name in backends:
        BACKENDS.create(name)
    if budget == "paper":
        note("The paper budget takes many hours. Stop it at any time: the same command resumes.")
    settings = {"command": "reproduce", "budget": budget, "papers": papers, "backends": backends}
    seeds = [seed] if isinstance(seed, int) else sorted(set(seed or [0]))
    if data is not None:
        experiments = [on_own_corpus(settings, load_corpus(data, flags, test, s), s) for s in seeds]
        return run_seeds(experiments, out, jobs, scheduler, like=data)
    for flag, value in {"test": test, **flags, "data_dir": None}.items():
        if value is not None and not (flag == "prompt" and not value):
            raise ShortscoreError(f"--{flag.replace('_', '-')} is for your own file. Name one.")
    return run_seeds(on_their_corpora(settings, flags.get("data_dir"), seeds), out, jobs, scheduler)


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
