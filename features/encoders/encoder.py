"""A Hugging Face sentence encoder on the CPU. Only weights are loaded, never a model's code."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...support.arrays import FloatArray, IntArray
from ...support.errors import ShortscoreError
from ...support.notes import status

ONNX_FILES, SAFETENSORS = ("onnx/model.onnx", "model.onnx"), "model.safetensors"
MAX_TOKENS = 256
BATCH_TOKENS = 1024


@cache
def weights_file(name: str) -> Path:
    """Of a folder, or of a model on the hub, which is downloaded once."""
    try:
        import huggingface_hub
        import tokenizers  # noqa: F401
    except ImportError as error:
        raise ShortscoreError(
            'Embeddings need an extra. In the checkout, run: pip install ".[embeddings]"'
        ) from error
    folder = Path(name).expanduser()
    if folder.is_dir():
        if found := _weights_in(folder):
            return found
        raise ShortscoreError(
            f"{folder} is no model: it needs tokenizer.json, and {ONNX_FILES[0]} or {SAFETENSORS}."
        )
    cause: object = "it has no tokenizer.json, or no weights as ONNX or safetensors"
    for cached_only, weights in (
        (True, []),
        (False, [f"{ONNX_FILES[0]}*"]),
        (False, [SAFETENSORS]),
    ):
        if weights and weights != [SAFETENSORS]:
            status(f"Downloading the model {name}, once...")
        try:
            snapshot = huggingface_hub.snapshot_download(
                name, allow_patterns=["*.json", *weights], local_files_only=cached_only
            )
        except Exception as error:  # the hub's client has errors of many families
            cause = cause if cached_only else str(error).split("\n")[0]
            continue
        if found := _weights_in(Path(str(snapshot))):
            return found
    raise ShortscoreError(
        f"'{name}' is no folder, and could not be had from Hugging Face ({cause}). "
        "Check the name, the network and the room in the cache, or give --embeddings a folder that "
        "holds the model."
    )


def _weights_in(folder: Path) -> Path | None:
    files = (folder / name for name in (*ONNX_FILES, SAFETENSORS))
    return (
        next(filter(Path.is_file, files), None) if (folder / "tokenizer.json").is_file() else None
    )


class Encoder:
    def __init__(self, weights: Path) -> None:
        import tokenizers

        from .bert import Bert

        folder = weights.parent.parent if weights.parent.name == "onnx" else weights.parent
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = _onnx_model(weights) if weights.suffix == ".onnx" else Bert(folder)
        except ShortscoreError:
            raise
        except Exception as error:  # three libraries, each with its own
            raise ShortscoreError(
                f"The model in {folder} is damaged ({error}). Delete it, and get it again."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer = tokenizer
        pooling = folder / "1_Pooling" / "config.json"
        settings = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
        self._pooled = slice(1) if settings.get("pooling_mode_cls_token") else slice(None)

    def encode(self, texts: Sequence[str]) -> list[FloatArray]:
        """Unit vectors. Texts of equal length share a batch, so nothing is padded."""
        ids = [self._tokenizer.encode(text).ids or [0] for text in texts]
        by_length = defaultdict(list)
        for row, tokens in enumerate(ids):
            by_length[len(tokens)].append(row)
        vectors: dict[int, FloatArray] = {}
        for length, rows in by_length.items():
            step = BATCH_TOKENS // length
            for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
                states = self._model(np.array([ids[row] for row in batch], dtype=np.int64))
                means = states[:, self._pooled].mean(axis=1)
                units = means / np.linalg.norm(means, axis=1, keepdims=True)
                vectors.update(zip(batch, units, strict=True))
        return [vectors[row] for row in range(len(texts))]


def _onnx_model(file: Path) -> Callable[[IntArray], FloatArray]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])

    def run(ids: IntArray) -> Any:
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(None, {one.name: inputs[one.name] for one in session.get_inputs()})[0]

    return run
