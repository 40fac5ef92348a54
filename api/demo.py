from .arguments import Jobs, RunFolder, RunSeed
from .checking import checked
from .results import with_notes
from .runs import Run, run_and_report


@checked
@with_notes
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
