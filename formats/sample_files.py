"""A corpus and its samples as CSV, for scorers that run elsewhere. No test score is in them."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from ..datasets.corpus import Corpus, Prompt
from ..support.spreadsheet_text import csv_text
from .tables.table import without_repeats

QUESTIONS = "questions.csv"

# A prompt; the sample's strategy, size and repeat; its rows of the pool, and their levels.
Drawn = tuple[Prompt, tuple[str, int, int], Iterable[int], Iterable[int]]


def exported_ids(prompt: Prompt) -> tuple[list[str], list[str]]:
    """The ids of the pool and of the test answers, with (2), (3), ... after any that repeat."""
    ids = without_repeats([str(a.id).strip() or "?" for a in (*prompt.test, *prompt.train)])
    return ids[len(prompt.test) :], ids[: len(prompt.test)]


def sample_files(corpus: Corpus, samples: Iterable[Drawn], seed: int) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    yield "samples.csv", _csv("prompt strategy size repeat id score", _sample_rows(samples))
    for part, name in enumerate(("pool.csv", "test.csv")):
        rows = (
            (prompt.id, id, answer.text)
            for prompt in corpus.prompts
            for id, answer in zip(
                exported_ids(prompt)[part], (prompt.train, prompt.test)[part], strict=True
            )
        )
        yield name, _csv("prompt id text", rows)
    # Unseen questions can be learned only from the others; anywhere else those scores stay back.
    background = () if all(prompt.train for prompt in corpus.prompts) else corpus.background
    described = (
        (p.id, p.question, ";".join(map(str, p.score_names)), reference, p.rubric, seed)
        for p in (*corpus.prompts, *background)
        for reference in p.references or [""]
    )
    yield QUESTIONS, _csv("prompt question scale reference rubric seed", described)
    if background:
        graded = (
            (prompt.id, id, answer.text, prompt.score_names[answer.score])
            for prompt in background
            for id, answer in zip(exported_ids(prompt)[0], prompt.train, strict=True)
        )
        yield "background.csv", _csv("prompt id text score", graded)


def ids_file(ids: Sequence[str]) -> str:
    """For the rows of an ARFF file, counted from 1 as Weka counts them."""
    return _csv("row id", enumerate(ids, start=1))


def _sample_rows(samples: Iterable[Drawn]) -> Iterator[tuple[object, ...]]:
    """A sample of no answers has one row, with no id and no score."""
    ids: dict[str, list[str]] = {}
    for prompt, key, rows, levels in samples:
        if prompt.id not in ids:
            ids[prompt.id] = exported_ids(prompt)[0]
        pairs = zip(rows, levels, strict=True)
        graded = [(ids[prompt.id][row], prompt.score_names[level]) for row, level in pairs]
        for id, score in graded or [("", "")]:
            yield prompt.id, *key, id, score


def _csv(header: str, rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) or None for cell in row] for row in rows]
    return csv_text(pl.DataFrame(cells, dict.fromkeys(header.split(), pl.String), orient="row"))
