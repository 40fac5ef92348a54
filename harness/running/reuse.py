"""Which of the fits that are wanted a run folder already holds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ...support.errors import ShortscoreError
from ...support.notes import note, quiet
from .fingerprints import Fingerprints
from .fitting import Batch
from .manifest import MANIFEST, other_software, read_manifest
from .records import FIT_KEY
from .stored_fits import read_fits


def without_changed(fits: pl.DataFrame, changed: list[tuple[str, str]]) -> pl.DataFrame:
    for column, name in changed:
        if count := (fits[column] == name).sum():
            note(
                f"The {column} {name} may have changed (its code, its parameters or what it "
                f"reads), so its {count:,} stored fits are computed again."
            )
            fits = fits.filter(pl.col(column) != name)
    return fits


def unfinished(batches: Sequence[Batch], fits: pl.DataFrame, compares: bool) -> list[Batch]:
    """A failed fit is tried again, as is one without the predictions that a comparison needs."""
    groups = (
        fits.filter(pl.col("error").is_null())
        .group_by(FIT_KEY[:-1])
        .agg("repeat", has_predictions=pl.col("predictions").is_not_null())
    )
    stored = {row[:-2]: dict(zip(*row[-2:], strict=True)) for row in groups.iter_rows()}
    waiting = []
    for batch in batches:
        kept = batch.kept if compares else 0
        done = {
            repeat for repeat, has in stored.get(batch.key, {}).items() if has or repeat >= kept
        }
        if repeats := [repeat for repeat in batch.repeats if repeat not in done]:
            waiting.append(replace(batch, repeats=repeats))
    return waiting


def borrowed(
    beside: Path, manifest: dict[str, Any], fingerprints: Fingerprints, waiting: Sequence[Batch]
) -> list[pl.DataFrame]:
    """The waiting fits that neighbouring folders made from the same data, seed and software."""
    found = []
    for folder in sorted(file.parent for file in beside.parent.glob(f"*/{MANIFEST}")):
        with suppress(ShortscoreError):  # a damaged neighbour is no concern of this run
            theirs = read_manifest(folder)
            if not waiting or folder == beside or not _is_alike(theirs, manifest):
                continue
            with quiet():
                fits = without_changed(
                    read_fits(folder), fingerprints.changed(theirs["fingerprints"])
                )
            keys = [(*batch.key, repeat) for batch in waiting for repeat in batch.repeats]
            wanted = pl.DataFrame(keys, fits.select(FIT_KEY).schema, orient="row")
            fits = fits.join(wanted, FIT_KEY, "semi").filter(pl.col("predictions").is_not_null())
            if fits.height and read_manifest(folder) == theirs:  # no run has changed it meanwhile
                note(f"Taking {fits.height:,} finished fits from {folder}.")
                found.append(fits)
                waiting = unfinished(waiting, fits, compares=True)
    return found


def _is_alike(theirs: dict[str, Any], ours: dict[str, Any]) -> bool:
    return (
        "fingerprints" in theirs
        and theirs["settings"].get("seed") == ours["settings"]["seed"]
        and theirs["data"] == ours["data"]
        and not other_software(theirs, ours)
    )
