"""A run folder. Fits are stored as they finish, and never mixed with another run's."""

import json
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import polars as pl
from filelock import FileLock, Timeout

from ...support import files
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.spreadsheet_text import csv_text
from .manifest import RUN_FORMAT
from .records import FIT_KEY, FIT_SCHEMA, LIST_COLUMNS, CorpusRecord, PromptRecord, StoredRun

MANIFEST, CORPORA, FITS, PARTS, RESULTS = (
    "run.json", "corpora.json", "fits.parquet", "parts", "results.csv"
)  # fmt: skip
REPORT, CLAIMS = "report.html", "claims.json"
LOCK = ".lock"


class RunFolder:
    """Holds the folder's lock while open. A folder of other settings or data is refused."""

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path = path
        self._manifest = json.loads(json.dumps(manifest))
        self._lock = FileLock(path / LOCK, timeout=0)

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise ShortscoreError(f"{self.path} is a file. Name a folder with --out.")
        self._refuse_other_run()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise ShortscoreError(
                f"Another run is writing to {self.path}. Wait for it, or choose another --out."
            ) from None
        try:
            self._refuse_other_run()  # one may have finished here meanwhile
            if not (self.path / MANIFEST).exists():
                files.write_json(self.path / MANIFEST, self._manifest)
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def require_same_versions(self) -> None:
        stored, current = _read_manifest(self.path)["versions"], self._manifest["versions"]
        if changed := _differences(stored | {"python": 0}, current | {"python": 0}):
            raise ShortscoreError(
                f"{self.path} was begun with other software ({changed}), so its fits would not "
                "match new ones. Choose another --out."
            )

    def finished_repeats(self) -> dict[tuple[Any, ...], set[int]]:
        """Failed fits are not among them: the cause may have gone."""
        fits = _read_fits(self.path).filter(pl.col("error").is_null())
        groups = fits.group_by(FIT_KEY[:-1]).agg("repeat")
        return {row[:-1]: set(row[-1]) for row in groups.iter_rows()}

    def has_corpora(self) -> bool:
        return (self.path / CORPORA).exists()

    def save_corpora(self, corpora: Iterable[CorpusRecord]) -> None:
        files.write_text(self.path / CORPORA, json.dumps([asdict(corpus) for corpus in corpora]))

    def add(self, fits: pl.DataFrame) -> None:
        files.write_parquet(self.path / PARTS / f"{uuid.uuid4().hex}.parquet", fits)

    def finish(self) -> None:
        fits = _read_fits(self.path)
        files.write_parquet(self.path / FITS, fits)
        flat = fits.drop(LIST_COLUMNS)
        files.write_text(self.path / RESULTS, csv_text(flat))
        shutil.rmtree(self.path / PARTS, ignore_errors=True)
        for leftover in self.path.glob(f".*{files.UNFINISHED_SUFFIX}"):
            leftover.unlink()

    def _refuse_other_run(self) -> None:
        if not (self.path / MANIFEST).exists():
            for name in (CORPORA, FITS, PARTS, RESULTS, REPORT, CLAIMS, "tables", "figures"):
                if (self.path / name).exists():
                    raise ShortscoreError(
                        f"{self.path} is no run folder, and its {name} would be overwritten. "
                        "Choose another --out."
                    )
            return
        stored = _read_manifest(self.path)
        if changed := _differences(stored["settings"], self._manifest["settings"]):
            raise ShortscoreError(
                f"{self.path} holds a run with other settings ({changed}). Choose another --out."
            )
        if stored["data"] != self._manifest["data"]:
            raise ShortscoreError(f"{self.path} holds a run on other data. Choose another --out.")


def load_run(path: Path) -> StoredRun:
    """An unfinished run loads too, with the fits that it has."""
    manifest, fits = _read_manifest(path), _read_fits(path)
    if fits.is_empty():
        raise ShortscoreError(f"{path} holds no fit yet. Run its command again to resume it.")
    try:
        corpora = [
            CorpusRecord(
                **entry
                | {k: [PromptRecord(**p) for p in entry[k]] for k in ("prompts", "excluded")}
            )
            for entry in json.loads((path / CORPORA).read_bytes())
        ]
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise ShortscoreError(
            f"{path / CORPORA} is missing or damaged. Delete it, and run the run's command again."
        ) from error
    return StoredRun(manifest, {corpus.name: corpus for corpus in corpora}, fits)


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
        is_newer = manifest["format"] > RUN_FORMAT
        _ = manifest["settings"]["command"], manifest["data"], manifest["versions"]
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError) as error:
        raise ShortscoreError(
            f"{path} is no run folder: it has no readable {MANIFEST}. Name another folder."
        ) from error
    if is_newer:
        raise ShortscoreError(f"{path} was written by a later shortscore. Upgrade to open it.")
    return manifest


def _read_fits(path: Path) -> pl.DataFrame:
    tables = [pl.DataFrame(schema=FIT_SCHEMA)]
    for file in [*path.glob(FITS), *path.glob(f"{PARTS}/*.parquet")]:
        try:
            tables.append(pl.read_parquet(file.read_bytes()))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            note(f"{file} is damaged, so its fits count as not done.")
    # Where a fit failed and later worked, the success stands.
    fits = pl.concat(tables, how="diagonal").sort([*FIT_KEY, "error"], nulls_last=False)
    return fits.unique(FIT_KEY, keep="first", maintain_order=True)


def _differences(stored: dict[str, Any], current: dict[str, Any]) -> str:
    return "; ".join(
        f"{key} was {stored.get(key)}, now {current.get(key)}"
        for key in stored | current
        if stored.get(key) != current.get(key)
    )
