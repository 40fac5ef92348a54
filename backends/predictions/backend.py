"""A file of predictions as a backend: checked whole before any work, then handed out by prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...datasets.corpus import Corpus, Prompt
from ...formats.sample_files import exported_ids
from ...support.arrays import FloatArray
from ...support.errors import ShortscoreError
from ...support.files import sha256_of
from ...support.notes import note
from ...support.wording import counted, shortened, some_of
from ..base import PlannedFit, Prediction, SampleKey, ScoringTask
from .file import PredictionFile
from .scale import PredictionScale


@dataclass(frozen=True)
class Stored:
    """One prompt's predictions, in levels. They travel to the workers, which need no file."""

    levels: dict[SampleKey, FloatArray]

    def prepare_text(self, task: ScoringTask) -> "Stored":
        return self

    def predict_sample(self, key: SampleKey) -> Prediction:
        return Prediction(self.levels[key])


class Predictions:
    """predictions:FILE brings back what a scorer elsewhere made of `export --format samples`."""

    needs_grades = False

    def __init__(self, file: str, /) -> None:
        self._path = Path(file).expanduser()
        if not self._path.is_file():
            raise ShortscoreError(
                f"There is no file of predictions '{file}'. Name one as in predictions:mine.csv."
            )

    def fingerprint(self) -> str:
        return sha256_of(self._path)

    def by_prompt(self, corpus: Corpus, seed: int, fits: Sequence[PlannedFit]) -> dict[str, Stored]:
        file = PredictionFile(self._path, [p.id for p in (*corpus.prompts, *corpus.background)])
        file.require_seed(seed)
        wanted: dict[str, list[SampleKey]] = {prompt.id: [] for prompt in corpus.prompts}
        for fit in fits:
            wanted[fit.prompt].append(fit.sample)
        if lacking := [fit for fit in fits if (fit.prompt, fit.sample) not in file.samples]:
            raise ShortscoreError(
                f"{file.name} has no rows for {len(lacking):,} of this run's {len(fits):,} "
                f"samples, first of all for {_named(lacking[0].prompt, lacking[0].sample)}. Add "
                "them, or give the --prompt, --strategy, --sizes and --repeats of the export."
            )
        stored = {p.id: Stored(_levels(file, p, wanted[p.id])) for p in corpus.prompts}
        if unused := len(file.samples) - len(fits):
            note(f"{file.name}: left out {counted(unused, 'sample')} that this run does not take.")
        return stored


def _levels(
    file: PredictionFile, prompt: Prompt, keys: list[SampleKey]
) -> dict[SampleKey, FloatArray]:
    """Foreign and duplicate rows are refused in every sample, and missing ones in those wanted."""
    (pool_ids, test_ids), scale = exported_ids(prompt), PredictionScale(prompt)
    own = [key for id, key in file.samples if id == prompt.id]
    rows = {key: _rows_by_id(file, prompt.id, key, pool_ids, set(test_ids)) for key in own}
    for key in keys:
        if missing := [id for id in test_ids if id not in rows[key]]:
            raise ShortscoreError(
                f"{file.name}: predictions are missing for the ids {some_of(missing)} in "
                f"{_named(prompt.id, key)}. Every sample needs one for each of its prompt's rows "
                "in test.csv."
            )
    return {key: scale.levels(file, [rows[key][id] for id in test_ids]) for key in keys}


def _rows_by_id(
    file: PredictionFile, prompt: str, key: SampleKey, pool_ids: list[str], test_ids: set[str]
) -> dict[str, int]:
    row_of: dict[str, int] = {}
    for row in file.samples[prompt, key]:
        id = file.ids[row]
        if id not in test_ids:
            kind = "a training answer" if id in pool_ids else "no test answer"
            raise ShortscoreError(
                f"{file.where(row, 'id')}: '{shortened(id)}' is {kind} of prompt "
                f"'{shortened(prompt)}'. Use the ids of test.csv, read as text, and give the "
                "DATA and --seed of the export."
            )
        if row_of.setdefault(id, row) != row:
            raise ShortscoreError(
                f"{file.where(row, 'id')}: a duplicate prediction for '{shortened(id)}' in "
                f"{_named(prompt, key)}. Keep one."
            )
    return row_of


def _named(prompt: str, key: SampleKey) -> str:
    return (
        f"prompt '{shortened(prompt)}', strategy {shortened(key.strategy)}, size {key.size}, "
        f"repeat {key.repeat}"
    )
