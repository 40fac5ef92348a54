"""Saved models: a zip of one JSON file and plain arrays. Loading runs nothing from it."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ..backends.gp.key_terms import KeyTerms
from ..backends.gp.levels import Cuts, Decision
from ..backends.gp.process import Process, Settings
from ..backends.gp.scorer import MAX_GRADED, Scorer
from ..backends.gp.space import Space
from ..datasets.scale import Scale
from ..features.hashed_ngrams import all_runs
from ..support.errors import ShortscoreError
from ..support.files import replacing
from .agreement import Agreement
from .model import QuestionModel

MODEL_FORMAT = 1
INDEX = "model.json"
MAX_UNPACKED_BYTES = 8 * 2**30
PARTS = (Space, Settings, KeyTerms, Cuts, Decision)
PLAIN_FIELDS = (
    "id", "texts", "levels", "learned", "embeddings", "unlike_below", "confidence_percentiles",
    "warnings",
)  # fmt: skip


def check_model_output(path: Path) -> None:
    """Only a model may be replaced by one: anything else there is some other work."""
    if path.is_dir():
        raise ShortscoreError(f"{path} is a folder. Give -o a file, such as {path / 'quiz.model'}.")
    if (
        path.exists()
        and path.stat().st_size
        and not (zipfile.is_zipfile(path) and zipfile.Path(path, INDEX).exists())
    ):
        raise ShortscoreError(f"{path} exists and is no model, so it stays. Give another -o.")


def save_models(path: Path, models: Sequence[QuestionModel]) -> None:
    entries = []
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, model in enumerate(models):
            entry = {name: getattr(model, name) for name in PLAIN_FIELDS}
            agreement = model.agreement and asdict(model.agreement)
            entries.append(entry | {"scale": model.scale.values, "agreement": agreement})
            for name, values in _arrays(model.scorer).items():
                with archive.open(f"{number}/{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, values, allow_pickle=False)
        index = {"format": MODEL_FORMAT, "shortscore": version("shortscore"), "questions": entries}
        archive.writestr(INDEX, json.dumps(index))


def load_models(path: Path) -> list[QuestionModel]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 8 GB")
            index = json.loads(archive.read(INDEX))
            if index["format"] > MODEL_FORMAT:
                raise ShortscoreError(f"{path} was saved by a later shortscore. Upgrade to use it.")
            return [_model(archive, *numbered) for numbered in enumerate(index["questions"])]
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        MemoryError,
        NotImplementedError,
    ) as error:
        raise ShortscoreError(
            f"{path} is not a model that `shortscore train` saved, or is damaged ({error}). "
            "Train it again. For a sheet of grades, use --graded."
        ) from error


def _arrays(scorer: Scorer) -> dict[str, Any]:
    process = scorer.process
    parts = process.space, process.settings, process.key_terms, scorer.cuts, scorer.decision
    arrays = {
        f"{type(part).__name__}.{field.name}": getattr(part, field.name)
        for part in parts
        for field in fields(part)
    }
    return arrays | {"embeddings": np.array(process.graded.dense)}


def _model(archive: zipfile.ZipFile, number: int, entry: dict[str, Any]) -> QuestionModel:
    def array(name: str) -> Any:
        return np.load(io.BytesIO(archive.read(f"{number}/{name}.npy")), allow_pickle=False)

    parts: list[Any] = [
        part(*(array(f"{part.__name__}.{field.name}") for field in fields(part))) for part in PARTS
    ]
    space, settings, key_terms, cuts, decision = parts
    scale, learned = Scale(tuple(entry["scale"])), entry["learned"]
    fits_scale = len(cuts.positions) + 1 == len(scale.values) > max(entry["levels"])
    if not fits_scale or len(learned) > MAX_GRADED or len(entry["texts"]) != len(entry["levels"]):
        raise ValueError("its parts do not fit together")
    graded = space.place(all_runs([entry["texts"][row] for row in learned]), array("embeddings"))
    labels = np.array(entry["levels"], dtype=float)[learned]
    return QuestionModel(
        **{name: entry[name] for name in PLAIN_FIELDS},
        scale=scale,
        scorer=Scorer(Process(space, settings, key_terms, graded, labels), cuts, decision),
        agreement=entry["agreement"] and Agreement(**entry["agreement"]),
    )
