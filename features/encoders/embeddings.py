"""What an answer means, by a pretrained sentence encoder. Each text is encoded once."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from ...support.arrays import FloatArray
from ...support.content_cache import cached
from ...support.progress import progress
from ...support.seeds import digest
from .encoder import Encoder, weights_file

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE_FORMAT = 1
SHOW_PROGRESS_FROM = 200

_encoder = cache(Encoder)


def model_name(name: str, language: str) -> str:
    if name.strip().lower() in ("", "default"):
        return ENGLISH if language == "en" else MULTILINGUAL
    return name


def encoder_name(embeddings: str | PathLike[str] | None, language: str | None) -> str | None:
    """What a user's option stands for. A folder is named in full, for saved models to find it."""
    if not (name := str(embeddings or "")):
        return None
    if name != "default" and (folder := Path(name).expanduser()).is_dir():
        return str(folder.resolve())
    return model_name(name, (language or "en").strip().lower())


def model_version(model: str) -> str:
    """Downloads the model if it is missing. In the hub's cache, a file is named by its hash."""
    file = weights_file(model).resolve()
    changed = 0 if file.parent.name == "blobs" else file.stat().st_mtime_ns
    return digest(file.name, file.stat().st_size, changed)[:16]


def embed(texts: Sequence[str], model: str) -> FloatArray:
    def compute(missing: list[str]) -> list[bytes]:
        return [v.astype("<f2").tobytes() for v in _encoder(weights_file(model)).encode(missing)]

    tidy = [" ".join(text.split()) for text in texts]
    count, vectors = len(set(tidy)), {}
    with progress("Embeddings", count if count >= SHOW_PROGRESS_FROM else 0) as advance:
        for text, stored in cached(
            f"embeddings-{CACHE_FORMAT}-{model_version(model)}", tidy, compute
        ):
            vectors[text] = np.frombuffer(stored, dtype="<f2")
            advance(1)
    return np.array([vectors[text] for text in tidy], dtype=np.float32)
