"""Reads a file of predictions, and finds the rows of each sample."""

import math
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ...formats.sample_files import QUESTIONS
from ...formats.tables.grid import KnownNames
from ...formats.tables.reading import read_table
from ...formats.tables.table import Table, exact_key
from ...support.errors import ShortscoreError
from ...support.notes import quiet
from ...support.spreadsheet_text import unguard
from ...support.wording import listed, shortened, some_of
from ..base import SampleKey

SAMPLE_COLUMNS = ("prompt", "strategy", "size", "repeat")
COLUMNS = (*SAMPLE_COLUMNS, "id", "prediction")


class PredictionFile:
    """`samples` has the positions of each sample's rows in `ids` and `predictions`."""

    def __init__(self, path: Path, prompts: Collection[str]) -> None:
        self._path, self._table = path, _read(path)
        self.name = self._table.name
        header = list(map(exact_key, self._table.header))
        if wrong := [name for name in COLUMNS if header.count(name) != 1]:
            raise ShortscoreError(
                f"{self.name} needs one column each for {listed(COLUMNS)}, and fails that for "
                f"{listed(wrong)}. It has: {self._table.listed_columns()}."
            )
        self._positions = {name: header.index(name) for name in COLUMNS}
        columns = {name: self._table.columns[at] for name, at in self._positions.items()}
        self.ids = list(map(unguard, columns["id"]))
        self.predictions = columns["prediction"]
        as_written: dict[tuple[str, ...], list[int]] = {}
        for row, cells in enumerate(zip(*(columns[name] for name in SAMPLE_COLUMNS), strict=True)):
            as_written.setdefault(cells, []).append(row)
        self.samples: dict[tuple[str, SampleKey], list[int]] = {}
        for cells, rows in as_written.items():
            self.samples.setdefault(self._sample(cells, rows[0], prompts), []).extend(rows)

    def where(self, row: int, column: str) -> str:
        return self._table.where(row, self._positions[column])

    def require_seed(self, seed: int) -> None:
        """Samples of every seed have the same names, so only a record of the seed tells."""
        table, beside = self._table, self._path.with_name(QUESTIONS)
        if not _seeds(table) and beside.is_file():
            with suppress(ShortscoreError), quiet():  # it may be a namesake of the export's
                table = _read(beside)
        if others := sorted(cell for cell in _seeds(table) if number_in(cell) != seed):
            raise ShortscoreError(
                f"{table.name} says that the samples behind {self.name} were drawn with the seed "
                f"{some_of(others)}, and this run's is {seed}. Give the --seed of the export."
            )

    def _sample(
        self, cells: tuple[str, ...], row: int, prompts: Collection[str]
    ) -> tuple[str, SampleKey]:
        prompt, strategy, size, repeat = map(unguard, cells)
        if prompt not in prompts:
            raise ShortscoreError(
                f"{self.where(row, 'prompt')}: there is no prompt '{shortened(prompt)}' among "
                f"{some_of(list(prompts))}. Use those of test.csv, read as text."
            )
        counts = self._count(size, row, "size"), self._count(repeat, row, "repeat")
        return prompt, SampleKey(strategy.strip(), *counts)

    def _count(self, cell: str, row: int, column: str) -> int:
        number = number_in(cell)
        if number is None or number < 0 or not number.is_integer():
            raise ShortscoreError(
                f"{self.where(row, column)}: '{shortened(cell)}' is no whole number from 0. "
                f"Copy the {column} from samples.csv."
            )
        return int(number)


def number_in(cell: str) -> float | None:
    """With a decimal point or comma."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _read(path: Path) -> Table:
    def role_of(name: str) -> str | None:
        return exact_key(name) if exact_key(name) in COLUMNS else None

    return read_table(path, KnownNames(role_of, "prompt"))


def _seeds(table: Table) -> set[str]:
    columns = zip(table.header, table.columns, strict=True)
    return {cell for name, cells in columns if exact_key(name) == "seed" for cell in cells}
