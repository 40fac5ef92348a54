"""What a reader must know before any number."""

import polars as pl

from ...evaluation.metrics import Metric
from ...harness.claims.verdicts import CheckedClaim
from ...harness.running.records import StoredRun
from ...harness.statistics.fits import FAILED
from ...support.wording import counted, listed

SAMPLE = "sample"


def cautions(run: StoredRun, claims: list[CheckedClaim], metric: Metric) -> list[str]:
    found = []
    if SAMPLE in run.corpora:
        found.append(
            "The bundled sample is model-written and model-labelled. These results show the "
            "harness at work: they say nothing about real students, and check no claim."
        )
    if failed := run.fits.select(FAILED.sum()).item():
        found.append(
            f"{failed:,} of {counted(run.fits.height, 'fit')} failed. Averages are over the others."
        )
    found += [*_unscored(run), *_undefined(run, metric)]
    if provisional := sum(claim.provisional for claim in claims):
        found.append(
            f"Provisional verdicts: {provisional} of {len(claims)}. They rest on less than the "
            "papers' whole experiment, and do not set the exit status."
        )
    return found


def _unscored(run: StoredRun) -> list[str]:
    asked = {(c.name, p.id): len(p.test_ids) for c in run.corpora.values() for p in c.prompts}
    done, found = run.fits.filter(~FAILED), []
    for backend in sorted(done.filter(pl.col("unscored") > 0)["backend"].unique()):
        own = done.filter(backend=backend)
        answers = sum(asked[key] for key in own.select("dataset", "prompt").rows())
        found.append(
            f"{backend} gave no score to {own['unscored'].sum():,} of {answers:,} test answers, "
            "counted over its fits. Its measures leave them out, which flatters it if they were "
            "the hard ones."
        )
    return found


def _undefined(run: StoredRun, metric: Metric) -> list[str]:
    separate = [name for name, corpus in run.corpora.items() if not corpus.pooled]
    empty = pl.col("dataset").is_in(separate) & pl.col(metric.column).is_null()
    counts = run.fits.filter(~FAILED, empty).group_by("backend").len().sort("backend").rows()
    if not counts:
        return []
    fits = listed(f"{counted(count, 'fit')} of {backend}" for backend, count in counts)
    return [
        f"There is no {metric.name} for {fits}, whose scores were missing or all alike. Averages "
        "are over the others, which flatters them."
    ]
