"""BERT's forward pass in NumPy, for the models that come without an ONNX file."""

import numpy as np
from safetensors import safe_open

from ...support.arrays import FloatArray, IntArray, compiled
from .model_files import ModelFiles

TYPES = ("bert", "roberta", "xlm-roberta")
VARIANT = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}


class Bert:
    def __init__(self, files: ModelFiles, checks_variant: bool) -> None:
        self._config = files.settings("config.json")
        if (kind := self._config["model_type"]) not in TYPES:
            raise files.refusal(
                f"its type {kind} needs an onnx/model.onnx, as all but {', '.join(TYPES)} do"
            )
        for key, value in VARIANT.items():
            if checks_variant and self._config.get(key, value) != value:
                raise files.refusal(f"its {key} of {self._config[key]} needs an onnx/model.onnx")
        self._weights = {}
        with safe_open(files.weights, "numpy") as stored:
            for key in stored.keys():  # noqa: SIM118 (it is no dictionary)
                if stored.get_slice(key).get_dtype() == "BF16":
                    raise files.refusal("its weights are bfloat16")
                name = key.removeprefix("bert.").removeprefix("roberta.")
                name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
                self._weights[name] = stored.get_tensor(key).astype(np.float32, copy=False)

    def __call__(self, ids: IntArray, positions: IntArray) -> FloatArray:
        """The last layer's vectors, for a batch of equally long texts."""
        states = self._weights["embeddings.word_embeddings.weight"][ids]
        states += self._weights["embeddings.position_embeddings.weight"][positions]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise("embeddings", states.reshape(ids.size, -1))
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(f"{layer}.attention.self", states, len(ids))
            states += self._linear(f"{layer}.attention.output.dense", attended)
            states = self._normalise(f"{layer}.attention.output", states)
            inner = self._linear(f"{layer}.intermediate.dense", states)
            _gelu(inner.reshape(-1))
            states += self._linear(f"{layer}.output.dense", inner)
            states = self._normalise(f"{layer}.output", states)
        return states.reshape(*ids.shape, -1)

    def _attend(self, name: str, states: FloatArray, texts: int) -> FloatArray:
        heads = self._config["num_attention_heads"]
        width = states.shape[1] // heads
        query, key, value = (
            self._linear(f"{name}.{part}", states).reshape(texts, -1, heads, width).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        shares = (query * np.float32(width**-0.5)) @ key.swapaxes(2, 3)
        shares -= shares.max(axis=-1, keepdims=True)
        np.exp(shares, out=shares)
        attended: FloatArray = shares @ value / shares.sum(axis=-1, keepdims=True)
        return attended.swapaxes(1, 2).reshape(states.shape)

    def _linear(self, name: str, states: FloatArray) -> FloatArray:
        result: FloatArray = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalise(self, name: str, states: FloatArray) -> FloatArray:
        states -= states.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", states, states) / states.shape[1]
        states /= np.sqrt(variance + self._config.get("layer_norm_eps", 1e-12))[:, None]
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


# Abramowitz & Stegun 7.1.28: erf without an exponential, which would not vectorise.
_ERF = np.array(
    [0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1],
    dtype=np.float32,
)


@compiled(fastmath=True)
def _gelu(values: FloatArray) -> None:
    for index in range(len(values)):
        size = abs(values[index])
        argument, total = min(size * np.float32(0.5**0.5), np.float32(6)), np.float32(0)
        for term in range(7):
            total = total * argument + _ERF[term]
        for _ in range(4):
            total *= total
        values[index] = max(values[index], np.float32(0)) - np.float32(0.5) * size / total
