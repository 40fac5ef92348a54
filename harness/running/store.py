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
from ...support.spreadsheet_text import csv_text
from .manifest import MANIFEST, other_settings, other_software, read_manifest
from .records import LIST_COLUMNS, CorpusRecord, StoredRun
from .stored_fits import CORPORA, FITS, PARTS, read_corpora, read_fits

RESULTS, REPORT, CLAIMS = "results.csv", "report.html", "claims.json"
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
            self.stored = read_manifest(self.path)
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def require_same_versions(self) -> None:
        if changed := other_software(self.stored, self._manifest):
            raise ShortscoreError(
                f"{self.path} was begun with other software ({changed}), so its fits would not "
                "match new ones. Choose another --out."
            )

    def record(self, **entries: object) -> None:
        """Make run.json that of the present command. Versions stay those that made the fits."""
        versions = self._manifest["versions"] | self.stored["versions"]
        present = self.stored | self._manifest | {"versions": versions} | entries
        if present != self.stored:
            files.write_json(self.path / MANIFEST, present)
            self.stored = present

    def has_corpora(self) -> bool:
        return (self.path / CORPORA).exists()

    def save_corpora(self, corpora: Iterable[CorpusRecord]) -> None:
        files.write_text(self.path / CORPORA, json.dumps([asdict(corpus) for corpus in corpora]))

    def add(self, fits: pl.DataFrame) -> None:
        files.write_parquet(self.path / PARTS / f"{uuid.uuid4().hex}.parquet", fits)

    def replace(self, fits: pl.DataFrame) -> None:
        files.write_parquet(self.path / FITS, fits)
        if (self.path / PARTS).exists():
            shutil.rmtree(self.path / PARTS)

    def finish(self) -> None:
        fits = read_fits(self.path)
        files.write_text(self.path / RESULTS, csv_text(fits.drop(LIST_COLUMNS)))
        self.replace(fits)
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
        stored = read_manifest(self.path)
        if changed := other_settings(stored, self._manifest):
            raise ShortscoreError(
                f"{self.path} holds a run with other settings ({changed}). Choose another --out."
            )
        if stored["data"] != self._manifest["data"]:
            raise ShortscoreError(f"{self.path} holds a run on other data. Choose another --out.")


def load_run(path: Path) -> StoredRun:
    """The fits of the backends last asked for. An unfinished run loads with those that it has."""
    manifest = read_manifest(path)
    if manifest["settings"]["command"] == "review":
        raise ShortscoreError(f"{path} holds rounds, not fits. Run review again for its report.")
    fits = read_fits(path).filter(~pl.col("backend").is_in(manifest.get("set_aside", [])))
    if fits.is_empty():
        raise ShortscoreError(f"{path} holds no fit yet. Run its command again to resume it.")
    return StoredRun(manifest, read_corpora(path), fits)
