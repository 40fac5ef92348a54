from .arguments import Jobs, RunFolder, RunSeed
from .checking import checked
from .results import with_notes
from .runs import Run, run_and_report


@checked
@with_notes
def demo(*, out: RunFolder = None, seed: RunSeed = 0, jobs: Jobs = None) -> Run:
    """Run both protocols on the bundled, model-written sample, in about a minute."""
    from ..datasets.corpora.catalog import CORPORA
    from ..harness import protocols
    from ..harness.papers.catalog import PAPERS, plan_papers
    from ..harness.running.experiment import Experiment

    corpora = [CORPORA.create("sample").load(None)]
    backends = list(protocols.DEFAULT_BACKENDS)
    by_paper = dict.fromkeys(PAPERS, corpora)
    batches = plan_papers(by_paper, backends, protocols.DEMO_BUDGET)
    settings = {"command": "demo", "seed": seed, "backends": backends}
    return run_and_report(Experiment(settings, corpora, batches), "sample", out, jobs)
