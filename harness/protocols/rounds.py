"""One class, graded in rounds: how many of its scores are wrong after each?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...backends.catalog import TEXT, NamedBackends
from ...backends.gp import pool_and_test
from ...datasets.corpus import Corpus, Prompt
from ...datasets.question import answer_key
from ...scorer.process.pool import AnswerPool
from ...scorer.reading_order import next_to_read, round_size
from ...support.arrays import FloatArray, IntArray, first_equals
from ...support.errors import ShortscoreError
from ...support.seeds import generator
from ..fitting import (
    Batch,
    Fitter,
    PreparedPrompt,
    cause_of,
    class_fitter,
)
from ..grader import Grader
from ..strategies.base import Sample
from ..workers import unpacked

ORDER_FEATURES = "hashed"  # the same for every backend, so that all start from the same answers
SCHEMA = {
    "backend": pl.String,
    "prompt": pl.String,
    "repeat": pl.Int64,
    "class_size": pl.Int64,
    "read": pl.Int64,
    "wrong": pl.Int64,
    "second_rater": pl.Float64,
}
CURE = "Choose gp, or a classifier that has predict_proba."


def draw_class(corpus: Corpus, prompt: Prompt, size: int, repeat: int, seed: int) -> Prompt:
    """The class is both the pool and what is scored. A larger one goes on from a smaller one."""
    random = generator("class", seed, corpus.variant_of or corpus.name, prompt.id, repeat)
    answers = [prompt.train[row] for row in random.permutation(len(prompt.train))[:size]]
    return replace(prompt, train=answers, test=answers)


def second_rater(answers: Prompt) -> float | None:
    """The share of scores that differ from the first rater's, where there are two."""
    differs = [a.other_scores[0] != a.score for a in answers.train if a.other_scores]
    return float(np.mean(differs)) if differs else None


def grade_class(
    context: Corpus,
    drawn: Prompt,
    batches: Sequence[Batch],
    repeat: int,
    backends: NamedBackends | bytes,
    seed: int,
) -> pl.DataFrame:
    """A row for each backend and round. `context` has the prompts that a backend may read."""
    size = len(drawn.train)
    features = sorted({ORDER_FEATURES, *(batch.features for batch in batches)} - {TEXT})
    fitter = class_fitter(context, drawn, features, seed, unpacked(backends), wants_chances=True)
    problem, line = fitter.prepared, second_rater(drawn)
    pool, _ = pool_and_test(problem.matrices[ORDER_FEATURES])
    rows = []
    for batch in batches:
        random = generator("reading", seed, drawn.id, repeat)
        for read, wrong in _rounds(problem, pool, fitter, batch, random):
            rows.append((batch.backend, drawn.id, repeat, size, read, wrong, line))
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _rounds(
    problem: PreparedPrompt,
    pool: AnswerPool,
    fitter: Fitter,
    batch: Batch,
    random: np.random.Generator,
) -> Iterator[tuple[int, int]]:
    """How many answers have been read, and how many of the class's scores are then wrong."""
    grader, size = Grader(problem.train_scores), len(problem.train_scores)
    firsts = first_equals(map(answer_key, problem.task.pool))
    copies = np.bincount(firsts, minlength=size)
    read, chances = np.zeros(0, dtype=int), None
    while len(
        rows := next_to_read(pool, chances, copies, read, round_size(len(read), size), random)
    ):
        grader.grade(rows)
        read = np.r_[read, rows]
        labels = grader.look_up(read)
        chances = _chances(problem, fitter, batch, read, labels) if np.ptp(labels) else None
        scores = np.full(size, labels[0]) if chances is None else chances.argmax(axis=1)
        scores[read] = labels
        yield grader.decisions, int(np.count_nonzero(scores[firsts] != problem.train_scores))


def _chances(
    problem: PreparedPrompt, fitter: Fitter, batch: Batch, rows: IntArray, labels: IntArray
) -> FloatArray:
    try:
        chances = fitter.predict(batch, 0, Sample(rows, labels, len(rows))).chances
    except ShortscoreError:
        raise
    except Exception as error:  # any learner may fail in any way, and later rounds need this one
        raise ShortscoreError(
            f"{batch.backend} failed on {len(rows):,} graded answers of prompt {problem.prompt}: "
            f"{cause_of(error)}. Mend that, or leave it out."
        ) from error
    shape = len(problem.train_scores), problem.levels
    if chances is None or np.shape(chances) != shape or not np.isfinite(chances).all():
        raise ShortscoreError(
            f"{batch.backend} does not give a chance for each answer and score, so it cannot say "
            f"which answers to read. {CURE}"
        )
    return np.asarray(chances, dtype=float)
