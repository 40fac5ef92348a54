import json

import numpy as np
import pytest

from shortscore import ShortscoreError
from shortscore.features.encoders.embeddings import ENGLISH, embed, find_model
from shortscore.features.encoders.recipe import POOLING_FLAGS

TEXTS = [
    "The Metal conducts heat.",
    " two  spaces\nand a line",
    "",
    "x [PAD] y",
    "ab " * 400,
    "A b",
]
PROMPTS = {"query": "Query: ", "document": "read this "}


def assert_same(model, option="", **their_options):
    from sentence_transformers import SentenceTransformer

    from shortscore.features.encoders.encoder import Encoder

    files, recipe = find_model(f"{model}{option}")
    peer = SentenceTransformer(str(model), device="cpu")
    theirs = peer.encode(TEXTS, **their_options)
    assert Encoder(files, recipe).encode(TEXTS) == pytest.approx(theirs, abs=1e-4, rel=1e-4)
    units = theirs / np.linalg.norm(theirs, axis=1, keepdims=True)
    assert embed(TEXTS, f"{model}{option}") == pytest.approx(units, abs=1e-3)


def modules():
    from sentence_transformers.sentence_transformer import modules

    return modules


def test_the_default_model():
    assert_same(ENGLISH)


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize("pooling", [*POOLING_FLAGS.values(), ("mean", "cls")])
def test_pooling_with_a_default_prompt(tiny, pooling, include_prompt):
    options = {"prompts": PROMPTS, "default_prompt_name": "query"}
    assert_same(tiny(pooling=pooling, include_prompt=include_prompt, **options))


@pytest.mark.parametrize("flags", [*([flag] for flag in POOLING_FLAGS), list(POOLING_FLAGS), []])
def test_the_older_spelling_of_pooling(tiny, flags):
    folder = tiny()
    settings = {"word_embedding_dimension": 16} | {f: f in flags for f in reversed(POOLING_FLAGS)}
    (folder / "1_Pooling/config.json").write_text(json.dumps(settings))
    assert_same(folder)


@pytest.mark.parametrize("activation", ["Identity", "Tanh", "ReLU", "GELU", "Sigmoid"])
def test_dense_modules_and_normalize(tiny, activation):
    import torch

    dense, function = modules().Dense, getattr(torch.nn, activation)()
    later = [
        dense(16, 12, activation_function=function),
        modules().Normalize(),
        modules().Dropout(),
        dense(12, 12, bias=False, use_residual=True),
        dense(12, 8, use_residual=True),
    ]
    assert_same(tiny(*later))


def test_fewer_dimensions(tiny):
    assert_same(tiny(modules().Normalize(), truncate_dim=5))


def test_a_prompt_is_used_only_where_it_is_named(tiny):
    folder = tiny(prompts=PROMPTS)
    assert_same(folder)
    assert_same(folder, ":prompt=document", prompt_name="document")
    assert_same(folder, ":prompt=passage:", prompt="passage: ")
    with pytest.raises(ShortscoreError, match=r"no prompt 'passage'\. It has: document, query"):
        embed(TEXTS, f"{folder}:prompt=passage")


@pytest.mark.parametrize("file", ["sentence_bert_config.json", "sentence_roberta_config.json"])
def test_the_longest_text_and_lower_case(tiny, file):
    folder = tiny()
    (folder / "sentence_bert_config.json").unlink()
    (folder / file).write_text('{"max_seq_length": 9, "do_lower_case": true}')
    assert_same(folder)


def test_the_tokenizers_own_lower_case(tiny, edit):
    folder = tiny()
    edit(folder / "tokenizer_config.json", do_lower_case=True)
    assert_same(folder)


@pytest.mark.parametrize("head", ["AutoModel", "AutoModelForMaskedLM"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_a_plain_checkpoint(checkpoint, kind, head):
    assert_same(checkpoint(kind, head))


def test_position_ids_among_the_weights(checkpoint):
    from safetensors.numpy import load_file, save_file

    file = checkpoint() / "model.safetensors"
    weights = {name: values.copy() for name, values in load_file(file).items()}
    save_file(weights | {"embeddings.position_ids": np.arange(300)[None]}, file, {"format": "pt"})
    assert_same(file.parent)


def export_onnx(folder, output="last_hidden_state"):
    import torch
    import transformers

    class Wrapped(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")

        def forward(self, ids, positions):
            states = self.model.embeddings(input_ids=ids, position_ids=positions)
            return self.model.encoder(states)[0]

    inputs = ["input_ids", "position_ids"]
    torch.onnx.export(
        Wrapped().eval(),
        (torch.tensor([[2, 7, 3]] * 2), torch.tensor([[2, 3, 4]] * 2)),
        folder / "model.onnx",
        input_names=inputs,
        output_names=[output],
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in inputs},
        dynamo=False,
    )
    return folder


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["bert", "roberta", "mpnet"])
def test_position_ids_as_an_input_of_onnx(checkpoint, kind):
    assert_same(export_onnx(checkpoint(kind)))


@pytest.mark.filterwarnings("ignore")
def test_an_onnx_file_with_a_head_is_refused(checkpoint):
    with pytest.raises(ShortscoreError, match="gives logits"):
        embed(TEXTS, str(export_onnx(checkpoint(), "logits")))


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("1_Pooling/config.json", {"pooling_mode": "median"}, "pooling mode is median"),
        ("2_Dense/config.json", {"activation_function": "mine.Tanh"}, "activation mine.Tanh"),
        ("2_Dense/config.json", {"module_input_name": "token_embeddings"}, "module_input_name"),
        ("sentence_bert_config.json", {"transformer_task": "fill-mask"}, "transformer_task"),
        ("config_sentence_transformers.json", {"model_type": "CrossEncoder"}, "CrossEncoder"),
        ("config.json", {"model_type": "distilbert"}, "type distilbert"),
        ("config.json", {"hidden_act": "relu"}, "hidden_act of relu"),
        ("config.json", {"position_embedding_type": "relative_key"}, "relative_key"),
    ],
)
def test_a_setting_that_we_cannot_follow_is_refused_by_name(tiny, edit, file, changes, cause):
    folder = tiny(modules().Dense(16, 8))
    edit(folder / file, **changes)
    with pytest.raises(ShortscoreError, match=f"tiny cannot be run here.*{cause}"):
        embed(TEXTS, str(folder))


def test_an_unknown_module_is_refused_by_name(tiny):
    with pytest.raises(ShortscoreError, match="Transformer, Pooling, LayerNorm"):
        embed(TEXTS, str(tiny(modules().LayerNorm(16))))
