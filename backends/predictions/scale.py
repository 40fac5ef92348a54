"""From predictions on a prompt's own scale to its levels."""

import numpy as np

from ...datasets.corpus import Prompt
from ...evaluation.metrics import score_values
from ...formats.tables.table import exact_key
from ...support.arrays import FloatArray
from ...support.errors import ShortscoreError
from ...support.spreadsheet_text import unguard
from ...support.wording import shortened, some_of
from .file import PredictionFile, number_in


class PredictionScale:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt, self._names = prompt.id, list(map(str, prompt.score_names))
        self._values = score_values(tuple(self._names))[0]
        numbers = list(map(number_in, self._names))
        self._is_numeric = prompt.ordered and numbers == self._values.tolist()
        self._value_of = dict(zip(map(_key, self._names), self._values, strict=True))

    def levels(self, file: PredictionFile, rows: list[int]) -> FloatArray:
        """A number between two scores lies between their levels; one past an end is that end."""
        cells = [file.predictions[row] for row in rows]
        found = [number_in(c) if self._is_numeric else self._value_of.get(_key(c)) for c in cells]
        if None in found:
            at, names = found.index(None), self._names
            numbers, labels = f"a number from {names[0]} to {names[-1]}", some_of(names, 15)
            raise ShortscoreError(
                f"{file.where(rows[at], 'prediction')}: '{shortened(cells[at])}' is no score of "
                f"prompt '{shortened(self._prompt)}'. "
                f"Write {numbers if self._is_numeric else f'one of: {labels}'}."
            )
        return np.asarray(np.interp(np.array(found), self._values, np.arange(len(self._values))))


def _key(label: str) -> float | str:
    number = number_in(label)
    return exact_key(unguard(label)) if number is None else number
