"""What train and score tell about each question."""

from dataclasses import dataclass

from ..datasets.layouts.writing import Scored
from .agreement import Agreement
from .model import QuestionModel
from .pools import QuestionPool


@dataclass(frozen=True)
class Outcome:
    """`expected` is the agreement with the grader on the answers that the model scores."""

    prompt: str
    answers: int
    graded: int
    expected: Agreement | None
    to_review: int | None
    warnings: list[str]


def outcome_of(
    pool: QuestionPool, model: QuestionModel | None, scored: Scored | None, *, saved: bool = False
) -> Outcome:
    """`saved` says that the models come from a file, and not from the pool's own grades."""
    lack = "The saved model lacks this question" if saved else "No written answer is graded"
    return Outcome(
        pool.id,
        pool.in_file,
        len(model.texts) if model else 0,
        model.agreement if model else None,
        sum(scored.needs_review) if scored else None,
        model.warnings if model else [f"{lack}, so no answer can be scored."],
    )
