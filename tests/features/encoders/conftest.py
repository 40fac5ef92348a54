"""Tiny random encoders, which sentence-transformers itself builds and saves."""

import json
import string

import pytest

PIECES = [*string.ascii_letters, ":", "."]
VOCABULARY = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *PIECES, *(f"##{p}" for p in PIECES)]


@pytest.fixture(autouse=True)
def _needs_the_extra(embeddings_extra):
    pass


@pytest.fixture
def checkpoint(tmp_path):
    """Saves a plain Hugging Face checkpoint, with a tokenizer that tells cases apart."""
    import torch
    import transformers

    def save(kind="bert", head="AutoModel", **settings):
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=len(VOCABULARY),
            hidden_size=16,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=24,
            max_position_embeddings=300,
            initializer_range=0.3,
            pad_token_id=1,
            **settings,
        )
        torch.manual_seed(0)
        folder = tmp_path / "checkpoint"
        getattr(transformers, head).from_config(config).save_pretrained(folder)
        numbers = {token: number for number, token in enumerate(VOCABULARY)}
        tokenizer = transformers.BertTokenizer(numbers, do_lower_case=False, model_max_length=290)
        tokenizer.save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def tiny(checkpoint, tmp_path):
    """Saves a sentence encoder with these modules after its pooling."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    def save(*later, pooling="mean", include_prompt=True, **options):
        modules = [Transformer(str(checkpoint())), Pooling(16, pooling, include_prompt), *later]
        model = SentenceTransformer(modules=modules, device="cpu", **options)
        model.save(str(tmp_path / "tiny"), create_model_card=False)
        return tmp_path / "tiny"

    return save


@pytest.fixture
def edit():
    """Changes some settings of a JSON file."""
    return lambda file, **changes: file.write_text(
        json.dumps(json.loads(file.read_text()) | changes)
    )
