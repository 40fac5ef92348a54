"""What the benchmark commands return, and the steps that they share."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..support.errors import ShortscoreError
from ..support.notes import status
from .arguments import File
from .results import Result

if TYPE_CHECKING:
    import polars as pl
    from rich.console import Console

    from ..harness.running.experiment import Experiment
    from ..reports.document import Report


@dataclass(frozen=True)
class Run(Result):
    """A finished run: its folder, one row of `results` for each fit, and any claims' verdicts."""

    folder: Path
    results: pl.DataFrame
    claims: list[dict[str, Any]]
    stopped_reproducing: list[str]
    _document: Report

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def show(self, console: Console) -> int:
        """Print the outcome, and return the exit status."""
        from ..reports.renderers.terminal import print_report

        print_report(self._document, console)
        console.print(f"Report: {self.report}", soft_wrap=True)
        if self.stopped_reproducing:
            console.print(
                f"Expected to reproduce, and did not: {', '.join(self.stopped_reproducing)}"
            )
        return 1 if self.stopped_reproducing else 0


def run_and_report(
    experiment: Experiment,
    label: str,
    out: File | None,
    jobs: int | None,
    scheduler: str | None = None,
    like: object = None,
    metric: str | None = None,
) -> Run:
    """The default folder is named by settings and data, so that the same command resumes."""
    from ..harness.running.runner import run
    from ..support.seeds import digest

    if out is None:
        identity = digest(experiment.settings, [c.content_hash() for c in experiment.corpora])
        name = f"{experiment.settings['command']}-{label}-{identity[:6]}"
        out = Path("runs") / re.sub(r"[^\w]+", "-", name)
    run(experiment, Path(out), jobs, scheduler)
    finished = write_report(Path(out), like, metric)
    errors = finished.results["error"]
    if not errors.null_count():
        raise ShortscoreError(
            f"Every fit failed. The first cause: {errors[0]}\n"
            "Mend that, and run the same command again."
        )
    return finished


def write_report(folder: Path, like: object = None, metric: str | None = None) -> Run:
    from ..datasets.tables.frames import of_same_kind
    from ..harness.claims.record import stopped_reproducing
    from ..harness.running import store
    from ..reports.renderers.export import export_all
    from ..reports.renderers.html import render_report
    from ..reports.run_report import build_report
    from ..support import files

    stored = store.load_run(folder)
    status("Writing the report...")
    document = build_report(stored)
    claims = [asdict(claim) for claim in document.claims]
    if claims:
        files.write_json(folder / store.CLAIMS, claims)
    files.write_text(folder / store.REPORT, render_report(document))
    export_all(document, folder)
    # The record holds for one seed: with other samples, a close verdict may fall the other way.
    checked = document.claims if stored.manifest["settings"]["seed"] == 0 else []
    stopped = [claim.id for claim in stopped_reproducing(checked)]
    notes, table = list(document.warnings), partial(of_same_kind, stored.fits, like)
    return Run(folder, stored.fits, claims, stopped, document, notes=notes, _make_table=table)
