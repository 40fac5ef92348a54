"""These download two small models from Hugging Face, and skip only without the extra."""

import shutil

import numpy as np
import pytest

from shortscore import ShortscoreError
from shortscore.features.encoders import embeddings, encoder

pytestmark = pytest.mark.usefixtures("embeddings_extra")

AS_ONNX = "Xenova/all-MiniLM-L6-v2"
TEXTS = ["The metal conducts heat.", "Warmth travels through steel.", "I like cats", "", "a " * 900]


def test_our_forward_pass_equals_onnx_runtime():
    folder = encoder.weights_file(embeddings.ENGLISH).parent
    if not (folder / encoder.SAFETENSORS).exists():
        from huggingface_hub import snapshot_download

        snapshot_download(embeddings.ENGLISH, allow_patterns=[encoder.SAFETENSORS])
        folder = folder.parent
    ours = encoder.Encoder(folder / encoder.SAFETENSORS).encode(TEXTS)
    theirs = encoder.Encoder(encoder.weights_file(AS_ONNX)).encode(TEXTS)
    assert np.array(ours) == pytest.approx(np.array(theirs), abs=1e-4)


def test_meaning_is_near_and_each_text_is_encoded_once(empty_cache, monkeypatch):
    vectors = embeddings.embed(TEXTS, embeddings.ENGLISH)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    monkeypatch.setattr(embeddings, "_encoder", None)
    assert (embeddings.embed(TEXTS[::-1], embeddings.ENGLISH) == vectors[::-1]).all()


def test_a_model_from_a_folder_can_move(shortscore, tmp_path):
    shutil.copytree(encoder.weights_file(AS_ONNX).parents[1], "encoder")
    graded = ["text,score", "it conducts heat,1", "warmth moves along it,1", "no idea,0", "dunno,0"]
    (tmp_path / "graded.csv").write_text("\n".join(graded))
    (tmp_path / "new.jsonl").write_text('{"text": "thermal transfer"}\n{"text": "not sure"}\n')
    shortscore("train", "graded.csv", "--embeddings=encoder", "-o", "m")
    shortscore("score", "new.jsonl", "--model=m", "-o", "before.jsonl")
    shutil.move("encoder", "moved")
    shortscore("score", "new.jsonl", "--model=m", "--embeddings=moved", "-o", "o.jsonl")
    assert (tmp_path / "o.jsonl").read_text() == (tmp_path / "before.jsonl").read_text()
    other = ["score", "new.jsonl", "--model=plain", "--embeddings=moved", "-o", "o.jsonl"]
    shortscore("train", "graded.csv", "-o", "plain")
    assert "trained with no embeddings" in shortscore(*other, status=2).err


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ShortscoreError, match=r"needs tokenizer\.json"):
        encoder.weights_file(str(tmp_path))
