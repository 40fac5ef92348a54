"""An attack's folder: its settings, and every answer with its score and mark."""

from pathlib import Path
from typing import Any

import polars as pl

from ...support import files
from ...support.errors import ShortscoreError

FORMAT = 1
MANIFEST, ANSWERS = "attack.json", "answers.parquet"


def check_folder(folder: Path) -> None:
    """Only an earlier attack is ever replaced."""
    if folder.exists() and not folder.is_dir():
        raise ShortscoreError(f"{folder} is a file. Name a folder with --out.")
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise ShortscoreError(f"{folder} holds other files than an attack's. Choose another --out.")


def save(folder: Path, manifest: dict[str, Any], answers: pl.DataFrame) -> None:
    files.write_json(folder / MANIFEST, manifest | {"format": FORMAT})
    files.write_parquet(folder / ANSWERS, answers)
