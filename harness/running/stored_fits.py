"""Reading a run folder's fits and corpora, in either format."""

import json
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from ...evaluation.metrics import METRICS, measure
from ...support.errors import ShortscoreError
from ...support.notes import note
from .records import FIT_KEY, FIT_SCHEMA, CorpusRecord, PromptRecord

CORPORA, FITS, PARTS = "corpora.json", "fits.parquet", "parts"


def read_fits(path: Path) -> pl.DataFrame:
    tables = []
    for file in [*path.glob(FITS), *path.glob(f"{PARTS}/*.parquet")]:
        try:
            tables.append(pl.read_parquet(file.read_bytes()))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            note(f"{file} is damaged, so its fits count as not done.")
    is_old = ["accuracy" not in table.columns for table in tables]
    if any(is_old) and (path / CORPORA).exists():
        old = pl.concat(table for table, old in zip(tables, is_old, strict=True) if old)
        tables = [table for table, old in zip(tables, is_old, strict=True) if not old]
        tables.append(_with_measures(old, read_corpora(path)))
    fits = pl.concat([pl.DataFrame(schema=FIT_SCHEMA), *tables], how="diagonal")
    # Where a fit was made twice, a success stands, and then the one with predictions.
    fits = fits.sort([*FIT_KEY, "error", pl.col("predictions").is_null()], nulls_last=False)
    return fits.unique(FIT_KEY, keep="first", maintain_order=True)


def read_corpora(path: Path) -> dict[str, CorpusRecord]:
    try:
        return {
            entry["name"]: CorpusRecord(
                **entry
                | {k: [PromptRecord(**p) for p in entry[k]] for k in ("prompts", "excluded")}
            )
            for entry in json.loads((path / CORPORA).read_bytes())
        }
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise ShortscoreError(
            f"{path / CORPORA} is missing or damaged. Delete it, and run the run's command again."
        ) from error


def _with_measures(fits: pl.DataFrame, corpora: Mapping[str, CorpusRecord]) -> pl.DataFrame:
    """Format 1 has kappa alone. The other measures come from its predictions, where it has them."""
    prompts = {(c.name, p.id): p for c in corpora.values() for p in c.prompts}
    rows = []
    for dataset, id, predicted in fits.select("dataset", "prompt", "predictions").iter_rows():
        p = prompts[dataset, id]
        rows.append(
            measure(p.test_scores, predicted, None, p.score_names, True) if predicted else {}
        )
    return fits.with_columns(
        *(pl.Series(c, [row.get(c) for row in rows], pl.Float64) for c in METRICS if c != "qwk"),
        unscored=pl.when(pl.col("error").is_null()).then(pl.lit(0, pl.Int64)),
    )
