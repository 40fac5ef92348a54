"""What train and score tell about each question."""

from dataclasses import dataclass

from ..datasets.question import Question
from ..datasets.results import Scores
from ..scorer.cautions import on_other_scale
from ..scorer.expected_kappa import ExpectedKappa
from ..scorer.model import QuestionModel
from .file_scores import Model

FOREIGN = (
    "These answers are unlike those that the saved model learned from: they may be to another "
    "question. Trust none of its scores, and grade some of these answers."
)


@dataclass(frozen=True)
class QuestionSummary:
    """`expected` is the agreement with the grader on the answers that the model scores."""

    prompt: str
    answers: int
    graded: int
    expected: ExpectedKappa | None
    to_review: int | None
    warnings: list[str]
    probably_wrong: float | None = None  # of the scores that are not flagged for review
    is_foreign: bool = False  # the answers are unlike those that a saved model learned from


def summarise(
    question: Question, model: Model, scores: Scores | None, *, saved: bool = False
) -> QuestionSummary:
    """`saved` says that the models were trained earlier, and not on this question's grades."""
    to_review = None if scores is None else sum(bool(scored.review_reason) for scored in scores)
    if not isinstance(model, QuestionModel):
        lack = "The saved model lacks this question" if saved else "No written answer is graded"
        outcome = "every score is provisional" if model else "no answer can be scored"
        warnings = [f"{lack}, so {outcome}."]
        return QuestionSummary(question.id, len(question.texts), 0, None, to_review, warnings)
    unflagged = (s.confidence or 0 for s in scores or () if not s.review_reason)
    is_foreign = saved and model.is_foreign(question)
    return QuestionSummary(
        question.id,
        len(question.texts),
        len(model.texts),
        None if is_foreign else model.agreement,
        to_review,
        [
            *[FOREIGN] * is_foreign,
            *(on_other_scale(model.scale, question) if saved else ()),
            *model.warnings,
        ],
        None if scores is None or is_foreign else round(sum(1 - sure for sure in unflagged), 1),
        is_foreign,
    )
