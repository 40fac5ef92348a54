"""The next answers of a question to grade."""

from collections import Counter

import numpy as np

from ..datasets.question import Question
from ..datasets.results import Pick
from ..support.arrays import IntArray
from ..support.seeds import generator
from .process.selection import select
from .training_set import (
    UNGRADED_KEPT,
    TrainingSet,
    points_in_blocks,
    training_set,
    written_answers,
)

MAX_PICKS = 3000


def pick_answers(question: Question, count: int, encoder: str | None, seed: int) -> list[Pick]:
    """Most useful first. There are fewer where the scorer can tell no more answers apart."""
    copies = Counter(answer.text for answer in written_answers(question) if answer.grade is None)
    if not copies:
        return []
    kept = UNGRADED_KEPT
    training = training_set(question, encoder, seed, kept)
    while kept < copies.total() and len(set(training.pool.twins)) < len(training.graded) + count:
        kept *= 4  # so many answers are the same that the sample has too few to pick from
        training = training_set(question, encoder, seed, kept)
    grades = {training.answers[row].grade for row in training.graded}
    scorer = training.fit().scorer if len(grades) > 1 else None
    rows = select(training.pool, training.graded, count, generator("select", seed), scorer)
    if not len(rows):
        return []
    counts = _stands_for(training, rows, copies, encoder)
    return [Pick(training.answers[row].position, n) for row, n in zip(rows, counts, strict=True)]


def _stands_for(
    training: TrainingSet, picks: IntArray, copies: Counter[str], encoder: str | None
) -> list[int]:
    """The ungraded answers that are more like this pick than like any other, or any graded one."""
    space, anchors = training.pool.space, training.pool.points[np.r_[picks, training.graded]]
    blocks = points_in_blocks(space, list(copies), encoder)
    nearest = np.concatenate([space.cosines(block, anchors).argmax(axis=1) for block in blocks])
    totals = np.bincount(nearest, list(copies.values()), len(anchors))
    return [max(int(total), 1) for total in totals[: len(picks)]]
