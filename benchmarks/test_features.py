import pytest

from shortscore.features import documents
from shortscore.features.presets import GROUPS


def test_parsing(benchmark, prompt, monkeypatch):
    documents.parse(["Load the model."], "en")
    monkeypatch.setattr(
        documents, "cached", lambda _, new, parse: zip(new, parse(new), strict=True)
    )
    benchmark.pedantic(documents.parse, (prompt.texts[:500], "en"), rounds=3)


def test_parsing_from_the_cache(benchmark, prompt):
    benchmark.pedantic(documents.parse, (prompt.texts[:500], "en"), rounds=10, warmup_rounds=1)


@pytest.mark.parametrize("group", [name for name in GROUPS.names() if name != "embeddings"])
def test_feature_group(benchmark, documents, group):
    benchmark.pedantic(GROUPS.create(group).extract, (documents,), rounds=5, warmup_rounds=1)
