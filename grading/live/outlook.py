"""What one fit of the scorer says of a question. This is the slow part, done in the background."""

from dataclasses import dataclass, field

import numpy as np

from ...datasets.results import MODEL, Scored
from ...scorer.agreement import FEWEST_GRADES, Agreement
from ...scorer.model import QuestionModel, train_question
from ...scorer.review import Review
from ...scorer.training_set import training_set
from ...support.arrays import FloatArray, IntArray
from ...support.seeds import generator
from ..scoring import score_question
from .answers import Progress
from .contradictions import Dispute, disputes

COVERING = 60  # answers chosen at a time, while no model says which are in doubt


@dataclass(frozen=True)
class Outlook:
    """By row of the answers. With `progress` alone, it says that nothing is known."""

    progress: Progress
    scores: dict[int, Scored] = field(default_factory=dict)  # the model's
    flags: dict[int, str] = field(default_factory=dict)
    order: IntArray = field(default_factory=lambda: np.zeros(0, int))
    wrong: FloatArray | None = None  # the chance of a wrong score; None with too few grades
    disputes: list[Dispute] = field(default_factory=list)
    agreement: Agreement | None = None
    failure: str = ""


def look_ahead(progress: Progress) -> tuple[Outlook, QuestionModel | None]:
    answers = progress.answers
    model = train_question(progress.without_repeats())
    if model is None:
        return Outlook(progress, order=_order(progress, None)), None
    scored = score_question(progress.question, model, likeliest_scores(progress))
    by_row = [scored[first] for first in answers.firsts.tolist()]
    scores = {row: each for row, each in enumerate(by_row) if each.scored_by == MODEL}
    if len(set(model.scorer.process.labels)) < 2:
        return Outlook(progress, scores, order=_order(progress, None)), model
    sure = np.array([scores[row].confidence if row in scores else 0 for row in range(len(by_row))])
    is_informed = len(model.learned) >= FEWEST_GRADES
    return Outlook(
        progress,
        scores,
        {row: each.review_reason for row, each in scores.items() if each.review_reason},
        _order(progress, sure if is_informed else None),
        1 - sure if is_informed else None,
        disputes(progress, model),
        model.agreement,
    ), model


def likeliest_scores(progress: Progress) -> Review:
    """No score is marked for doubt alone: when to stop is the person's choice."""
    return Review(max_wrong=1, watch_words=progress.answers.watch_words)


def _order(progress: Progress, sure: FloatArray | None) -> IntArray:
    answers = progress.answers
    if answers.is_small or not (progress.unread & answers.written).any():
        return np.zeros(0, int)
    from ...scorer.reading_order import most_in_doubt, next_to_read  # it loads numba

    if sure is not None:
        return most_in_doubt(sure, answers.copies, np.flatnonzero(progress.unread))
    training = training_set(progress.without_repeats(), None)
    positions = np.array([answer.position for answer in training.answers])
    rows = answers.rows[positions[positions < len(answers.rows)]]  # the examples come after them
    copies = np.zeros(len(positions), int)
    copies[: len(rows)] = progress.unread[rows]
    picks = next_to_read(training.pool, None, copies, training.graded, COVERING, generator("page"))
    frequent = answers.first_order[answers.copies[answers.first_order] > 1][:FEWEST_GRADES]
    return np.concatenate([frequent, rows[picks]])
