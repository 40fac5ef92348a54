import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from shortscore import ShortscoreError, qwk
from shortscore.backends.base import ScoringTask
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.finetuned import files
from shortscore.backends.finetuned.settings import Settings
from shortscore.datasets.corpus import scores_of
from shortscore.evaluation.kappa import to_levels

if not find_spec("torch") and os.environ.get("CI", "").lower() != "true":
    pytest.skip("needs the extra: finetune", allow_module_level=True)

import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file

from shortscore.backends.finetuned.training import TunedEncoder, batches, fine_tune, pretrained

WORDS = ["[PAD]", "[UNK]", "wrong", "partly", "right", "it", "is"]
TEXTS = [f"{start}{word}" for start in ("", "is ", "it is ", "it it is ") for word in WORDS[2:5]]
LABELS = np.array([0, 1, 2] * 4)
TASK = ScoringTask("toy", "q", TEXTS, TEXTS[:3], ["a", "b", "c"], ["0", "1", "2"])
QUICK = Settings(rate=0.003, min_steps=40)


def save_model(folder, architecture="Bert"):
    torch.manual_seed(0)
    config = getattr(transformers, f"{architecture}Config")(
        vocab_size=len(WORDS),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=24,
        pad_token_id=0,
    )
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "copy")


def learner(folder, task=TASK):
    return BACKENDS.create(f"finetuned:model={folder},rate=0.003,min_steps=40").prepare_text(task)


@pytest.mark.parametrize("architecture", ["Bert", "Roberta"])
def test_regresses_on_ordered_levels_in_silence(architecture, tmp_path, capfd):
    save_model(tmp_path, architecture)
    capfd.readouterr()
    task = replace(TASK, test=[*TASK.test, "", "right " * 500, "half a pair \ud83d"])
    found = learner(tmp_path, task).fit_predict(np.arange(12), LABELS + 10)
    assert found.unrounded[:3] == pytest.approx([10, 11, 12], abs=0.3)
    assert np.isfinite(found.unrounded).all()
    assert capfd.readouterr() == ("", "")


def test_classifies_labels_without_an_order(tiny):
    task = replace(TASK, score_names=list("wxyz"), ordered=False)
    found = learner(tiny, task).fit_predict(np.arange(12), np.array([3, 0, 2])[LABELS])
    assert found.scores.tolist() == [3, 0, 2]
    assert found.chances.sum(axis=1) == pytest.approx(1)
    assert found.unrounded is None


def test_a_fit_depends_on_its_seed_and_leaves_nothing_behind(tiny):
    def fit(seed, labels=LABELS):
        return fine_tune(tiny, TEXTS, labels, Settings(batch=4, min_steps=1), seed).predict(TEXTS)

    threads, state, first = torch.get_num_threads(), torch.get_rng_state(), fit(0)
    assert (fit(1) != first).any()
    fit(0, 2 - LABELS)
    assert (fit(0) == first).all()
    assert torch.get_num_threads() == threads
    assert (torch.get_rng_state() == state).all()


def test_each_epoch_has_every_answer_once_and_small_samples_get_more():
    lengths = [5, 500] * 20
    steps = batches(lengths, Settings(epochs=2, min_steps=1, batch=10), 0)
    assert np.bincount(np.concatenate(steps)).tolist() == [2] * 40
    assert all(len({lengths[row] for row in rows}) == 1 for rows in steps)
    assert len(batches(lengths, Settings(epochs=2, min_steps=30, batch=10), 0)) == 32


def test_vectors_are_those_of_transformers_whatever_the_padding(tiny):
    network = pretrained(tiny, 16)
    network.head.data = torch.eye(16)
    states = transformers.AutoModel.from_pretrained(tiny)(torch.tensor([[6, 4]])).last_hidden_state
    found = network(network.tokenize(["is right", "it it is wrong"], 20))
    assert torch.allclose(found[0], states[0].mean(dim=0), atol=1e-5)


@pytest.mark.parametrize("classes", [None, 3])
def test_an_encoder_comes_back_from_plain_arrays(tiny, classes):
    encoder, stored = fine_tune(tiny, TEXTS, LABELS, QUICK, 0, classes=classes), io.BytesIO()
    np.savez(stored, **encoder.weights())
    weights = np.load(io.BytesIO(stored.getvalue()), allow_pickle=False)
    again = TunedEncoder.restore(encoder.network.config, encoder.network.tokenizer, weights, QUICK)
    assert (again.predict(TEXTS) == encoder.predict(TEXTS)).all()


def test_code_that_a_model_names_is_not_run(copy):
    (copy / "own.py").write_text("raise SystemExit('run')")
    config = json.loads((copy / "config.json").read_text())
    config |= {"auto_map": {"AutoModel": "own.Model"}, "_attn_implementation_internal": "no such"}
    (copy / "config.json").write_text(json.dumps(config))
    assert type(pretrained(copy).encoder) is transformers.BertModel


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "no model.safetensors.*pickle"),
        ("model.safetensors", "cut", "damaged"),
        ("tokenizer.json", "{", "cannot be fine-tuned"),
        ("config.json", '{"model_type": "my-own"}', "cannot be fine-tuned.*my-own"),
        ("config.json", '{"model_type": "t5"}', "it has a decoder"),
    ],
)
def test_an_unusable_model_is_refused(copy, file, content, message):
    (copy / file).unlink()
    if content:
        (copy / file).write_text(content)
    with pytest.raises(ShortscoreError, match=message):
        learner(copy).fit_predict(np.arange(12), LABELS)


def test_missing_weights_are_not_made_up(copy):
    weights = load_file(copy / "model.safetensors")
    save_file({k: v.clone() for k, v in weights.items() if "query" not in k}, copy / "part")
    (copy / "part").replace(copy / "model.safetensors")
    with pytest.raises(ShortscoreError, match=r"no weights for .*query"):
        pretrained(copy)


def test_new_settings_or_files_give_another_fingerprint(copy):
    def fingerprint(options=""):
        return BACKENDS.create(f"finetuned:model={copy}{options}").fingerprint()

    seen = [fingerprint(), fingerprint(",epochs=9")]
    assert fingerprint() == seen[0]
    for file in files.FILES:
        (copy / file).write_text("changed")
        seen.append(fingerprint())
    assert len(set(seen)) == 5


def test_without_the_extra_no_work_starts(shortscore, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    command = "curve sample --backend finetuned --sizes 8 --repeats 1 --jobs 1 --out run"
    printed = shortscore(*command.split(), status=2)
    assert 'pip install ".[finetune]"' in printed.err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("option", ["epochs=0", "rate=nan", "batch=-1"])
def test_impossible_options_are_refused(option):
    with pytest.raises(ShortscoreError, match="must be above 0"):
        BACKENDS.create(f"finetuned:{option}")


def test_naming_the_backend_imports_no_torch():
    code = "from shortscore.backends.catalog import BACKENDS as b; b.create('finetuned')"
    subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; sys.exit('torch' in sys.modules)"], check=True
    )


def test_minilm_learns_a_real_question(corpus):
    (prompt,) = corpus("sample").select(["dissolve"])
    pool, test = prompt.texts[: len(prompt.train)], prompt.texts[len(prompt.train) :]
    task = replace(TASK, pool=pool, test=test, score_names=prompt.score_names)
    backend = BACKENDS.create("finetuned:epochs=3,min_steps=1")
    found = backend.prepare_text(task).fit_predict(np.arange(64), scores_of(prompt.train[:64]))
    assert qwk(scores_of(prompt.test), to_levels(found.scores, prompt.levels)) > 0.4
