"""The default encoder against sentence-transformers, with no cache, on one core as in a worker."""

import time

import pytest

from shortscore.features.encoders.embeddings import ENGLISH, embed

ONNX = "Xenova/all-MiniLM-L6-v2"  # the same weights; the default's own may come as either
PEER = pytest.param("peer", marks=pytest.mark.pytorch)


@pytest.mark.benchmark(timer=time.process_time)
@pytest.mark.parametrize("model", [ENGLISH, ONNX, PEER], ids=["default", "onnx", "peer"])
def test_encode_300_answers(benchmark, asap, model, tmp_path_factory, monkeypatch):
    texts = [answer.text for prompt in asap.prompts for answer in prompt.train[:30]]
    if model == "peer":
        import torch
        from sentence_transformers import SentenceTransformer

        torch.set_num_threads(1)
        encode = SentenceTransformer(ENGLISH, device="cpu").encode
    else:
        benchmark.extra_info["peers"] = ["test_encode_300_answers[peer]"]

        def encode(texts):
            monkeypatch.setenv("SHORTSCORE_CACHE", str(tmp_path_factory.mktemp("cache")))
            return embed(texts, model)

    encode(texts[:2])
    benchmark.pedantic(encode, (texts,), rounds=3)
