"""What an answer means, by a pretrained sentence encoder. Each text is encoded once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...support.arrays import FloatArray
from ...support.content_cache import cached
from ...support.progress import progress
from ...support.seeds import digest
from .model_files import ModelFiles, content_hash, model_files
from .recipe import Dense, Normalize, Recipe, format_1_recipe, read_recipe

if TYPE_CHECKING:
    from .encoder import Encoder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PROMPT, FORMAT_1 = ":prompt=", ":rules=format-1"  # one of these may follow a model's name
CACHE_FORMAT = 2
SHOW_PROGRESS_FROM = 200


def split_option(model: str) -> tuple[str, str]:
    name = model.partition(PROMPT)[0].removesuffix(FORMAT_1)
    return name, model[len(name) :]


def encoder_name(embeddings: str | PathLike[str] | None, language: str | None) -> str | None:
    """What a user's option stands for, or None where it is empty."""
    return model_name(str(embeddings), language or "en") if embeddings else None


def model_name(model: str, language: str) -> str:
    """A folder is named in full, for saved models to find it."""
    name, option = split_option(model)
    if name.strip().lower() in ("", "default"):
        name = ENGLISH if language.strip().lower() == "en" else MULTILINGUAL
    elif (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())
    return name + option.rstrip()


def find_model(model: str) -> tuple[ModelFiles, Recipe]:
    """Downloads the model if it is missing."""
    name, option = split_option(model)
    files = model_files(name)
    try:
        if option == FORMAT_1:
            return files, format_1_recipe(files)
        return files, read_recipe(files, option.removeprefix(PROMPT) if option else None)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise files.damage(error) from error


def model_version(model: str) -> str:
    """Changes with anything that decides a vector, and not when the model's folder moves."""
    files, recipe = find_model(model)
    weights = sorted(files.weights.parent.glob(f"{files.weights.name}*"))  # ONNX may have parts
    sources = [*weights, files.find("tokenizer.json"), files.find("config.json")]
    steps = [
        (content_hash(s.file), s.activation, s.has_residual) if isinstance(s, Dense) else repr(s)
        for s in recipe.steps
    ]
    hashes = [content_hash(file) for file in sources if file]
    return digest(hashes, vars(recipe) | {"steps": steps})[:16]


def embed(texts: Sequence[str], model: str) -> FloatArray:
    """A row for each text: sentence-transformers' vector, scaled to length 1."""
    version = model_version(model)

    def compute(missing: list[str]) -> list[bytes]:
        return [v.astype("<f2").tobytes() for v in _unit_encoder(model, version).encode(missing)]

    if model.endswith(FORMAT_1):
        texts = [" ".join(text.split()) for text in texts]
    count, vectors = len(set(texts)), {}
    with progress("Embeddings", count if count >= SHOW_PROGRESS_FROM else 0) as advance:
        for text, stored in cached(f"embeddings-{CACHE_FORMAT}-{version}", texts, compute):
            vectors[text] = np.frombuffer(stored, dtype="<f2")
            advance(1)
    return np.array([vectors[text] for text in texts], dtype=np.float32)


@lru_cache(maxsize=4)
def _unit_encoder(model: str, _version: str) -> Encoder:
    """The one place where vectors are scaled: a product of two is then their cosine."""
    from .encoder import Encoder

    files, recipe = find_model(model)
    if recipe.steps[-1:] != (Normalize(),):
        recipe = replace(recipe, steps=(*recipe.steps, Normalize()))
    return Encoder(files, recipe)
