"""A reproduction at several seeds: a run folder for each, and one report that counts verdicts."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import polars as pl

from ..harness.experiment import Experiment
from ..harness.papers.claims import across_seeds
from ..harness.run_folder import STUDY, refuse_to_take_over
from ..harness.runner import check_seed
from ..support import files
from ..support.messages import status
from .arguments import File
from .runs import Run, run_and_report, write_run


def run_seeds(
    experiments: Sequence[Experiment],
    out: File | None,
    jobs: int | None,
    scheduler: str | None,
    like: object = None,
) -> Run:
    """One seed alone is a plain run."""
    if len(experiments) == 1:
        return run_and_report(experiments[0], out, jobs, scheduler, like)
    check_seed(experiments[-1].settings["seed"])  # the largest: the first run checks the smallest
    unseeded = replace(experiments[0], settings=experiments[0].settings | {"seed": None})
    folder, runs = Path(out or f"{unseeded.default_folder()}-seeds"), dict[int, Run]()
    if not (folder / STUDY).exists():
        refuse_to_take_over(folder, "folder of several seeds")
    for experiment in experiments:
        seed = experiment.settings["seed"]
        status(f"Seed {seed}, {len(runs) + 1} of {len(experiments)}:")
        runs[seed] = run_and_report(experiment, folder / f"seed-{seed}", jobs, scheduler)
    files.write_json(folder / STUDY, list(runs))
    return _together(folder, runs, like)


def _together(folder: Path, runs: dict[int, Run], like: object) -> Run:
    """The first seed's report, and its exit status, with every seed's verdicts and fits."""
    analyses = [run._analysis for run in runs.values()]
    whole, by_claim = copy(analyses[0]), zip(*(each.claims for each in analyses), strict=True)
    whole.claims = [across_seeds(list(runs), at_each) for at_each in by_claim]
    fits = [run.results.with_columns(seed=pl.lit(seed, pl.Int64)) for seed, run in runs.items()]
    return write_run(folder, whole, pl.concat(fits), like)
