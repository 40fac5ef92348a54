"""All that the harness concludes from a run's fits. A report only shows it."""

from .papers.catalog import CLAIMS
from .papers.claims import judge, stopped_reproducing
from .records import StoredRun
from .statistics.comparison import compare_all
from .statistics.curves import RunResults
from .statistics.fits import leading_metric


class Analysis:
    """`comparisons` are in the leading `metric`. `results` and `claims` are always in kappa."""

    def __init__(self, run: StoredRun, metric_name: str | None = None) -> None:
        settings = run.manifest["settings"]
        self.run, self.metric = run, leading_metric(run, metric_name)
        self.results = RunResults(run.fits, run.corpora)
        self.comparisons = compare_all(run, self.metric)
        published = CLAIMS if settings["command"] == "reproduce" else []
        self.claims = [judge(claim, self.results) for claim in published]
        # The record holds for one seed: with other samples, a close verdict may fall the other way.
        self.stopped_reproducing = stopped_reproducing(self.claims if settings["seed"] == 0 else [])
