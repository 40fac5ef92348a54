from pathlib import Path

from .runs import Run, run_and_report


def demo(*, out: Path | None = None, seed: int = 0, jobs: int | None = None) -> Run:
    """Run both protocols on the bundled, model-written sample, in about a minute.

    Args:
        out: The run's folder. Default: one under runs/.
        seed: Sets every sample.
        jobs: Worker processes. Default: one for each core, up to 8.
    """
    from ..datasets.corpora.catalog import CORPORA
    from ..harness import protocols
    from ..harness.papers.catalog import PAPERS, plan_papers
    from ..harness.running.runner import Experiment

    corpora = [CORPORA.create("sample").load(None)]
    backends = list(protocols.DEFAULT_BACKENDS)
    by_paper = dict.fromkeys(PAPERS, corpora)
    batches = plan_papers(by_paper, backends, protocols.DEMO_BUDGET)
    settings = {"command": "demo", "seed": seed, "backends": backends}
    return run_and_report(Experiment(settings, corpora, batches), "sample", out, jobs)
