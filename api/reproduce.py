from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ..support.errors import ShortscoreError
from ..support.notes import note
from .runs import Run, distinct, run_and_report


def reproduce(
    *,
    paper: Literal["heilman-madnani", "zesch"] | None = None,
    backend: Sequence[str] = (),
    budget: Literal["quick", "standard", "paper"] = "standard",
    out: Path | None = None,
    data_dir: Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Run both papers' protocols on their corpora, and check each claim.

    Args:
        paper: Only this paper. Default: both.
        backend: A learner; repeat the flag for several. Default: smo, weka-smo, svr, linear-svc.
        budget: How many fits to run. On two cores quick takes two minutes, standard about ten,
            and paper, which runs everything on every backend, many hours.
        out: The run's folder. Default: one under runs/. The same command resumes it.
        data_dir: Where the corpora lie. Default: SHORTSCORE_DATA, the cache, then a download.
        seed: Sets every sample.
        jobs: Worker processes. Default: one for each core, up to 8.
        scheduler: The address of a Dask cluster to send the answers and the work to.
    """
    from ..backends.catalog import BACKENDS
    from ..datasets.corpora.catalog import CORPORA
    from ..datasets.corpora.stop_words import authors_stop_words
    from ..harness import protocols
    from ..harness.papers.catalog import PAPERS, plan_papers
    from ..harness.papers.zesch.protocol import ZESCH
    from ..harness.running.runner import Experiment

    if budget not in protocols.BUDGETS or paper not in (None, *PAPERS):
        raise ShortscoreError(
            "The budget is quick, standard or paper, and the paper is heilman-madnani or zesch."
        )
    papers = [paper] if paper else list(PAPERS)
    backends = distinct(backend or protocols.DEFAULT_BACKENDS)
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
    settings = {
        "command": "reproduce",
        "budget": budget,
        "papers": papers,
        "backends": backends,
        "seed": seed,
    }
    batches = plan_papers(by_paper, backends, protocols.BUDGETS[budget])
    experiment = Experiment(settings, list(corpora.values()), batches, stop_words)
    return run_and_report(experiment, budget, out, jobs, scheduler)
