"""From a command's DATA to a corpus."""

from dataclasses import replace
from pathlib import Path

from shortscore.datasets.catalog import CORPORA
from shortscore.datasets.corpus import Corpus
from shortscore.options import DataOptions


def load_corpus(data: str, options: DataOptions) -> Corpus:
    data_dir, prompts = options.get("data_dir"), options.get("prompt") or ()
    corpus = CORPORA.create(data).load(Path(data_dir) if data_dir else None)
    ids = [prompts] if isinstance(prompts, str) else list(map(str, prompts))
    return replace(corpus, prompts=corpus.select(ids))
