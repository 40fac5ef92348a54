"""The two things that a worker does: prepare a prompt, and run fits on it."""

import threading
from collections.abc import Sequence

import polars as pl

from ...backends.lineup import Lineup
from ...datasets.corpus import Prompt
from ...features.documents import Documents
from .corpus_records import prompt_record
from .fitting import Batch, Fitter
from .packing import unpacked
from .problem import Problem, build_problem
from .records import PromptRecord

_last = threading.local()  # a Dask worker may have several threads


def prepare(
    dataset: str,
    prompt: Prompt,
    language: str,
    stop_words: frozenset[str] | None,
    features: Sequence[str],
) -> tuple[Problem, PromptRecord]:
    documents = Documents(prompt.texts, len(prompt.train), language, stop_words)
    problem = build_problem(dataset, prompt, documents, features)
    return problem, prompt_record(prompt, documents.tokens[: len(prompt.train)])


def fit(
    key: str, problem: Problem | bytes, lineup: Lineup | bytes, seed: int, batches: Sequence[Batch]
) -> pl.DataFrame:
    """Tasks come ordered by problem, so a worker keeps the last one, and unpacks it only once."""
    if getattr(_last, "key", None) != key:
        forget()
        _last.fitter, _last.key = Fitter(unpacked(problem), seed, unpacked(lineup)), key
    fitter: Fitter = _last.fitter
    return fitter.run(batches)


def forget() -> None:
    _last.fitter = _last.key = None
