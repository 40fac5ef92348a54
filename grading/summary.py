"""What train and score tell about each question."""

from dataclasses import dataclass

from ..datasets.question import Question
from ..datasets.results import Scores
from .agreement import Agreement
from .cautions import on_other_scale
from .model import QuestionModel


@dataclass(frozen=True)
class QuestionSummary:
    """`expected` is the agreement with the grader on the answers that the model scores."""

    prompt: str
    answers: int
    graded: int
    expected: Agreement | None
    to_review: int | None
    warnings: list[str]


def summarise(
    question: Question, model: QuestionModel | None, scores: Scores | None, *, saved: bool = False
) -> QuestionSummary:
    """`saved` says that the models were trained earlier, and not on this question's grades."""
    if model is None:
        lack = "The saved model lacks this question" if saved else "No written answer is graded"
        warnings = [f"{lack}, so no answer can be scored."]
    else:
        warnings = [*(on_other_scale(model.scale, question) if saved else ()), *model.warnings]
    return QuestionSummary(
        question.id,
        len(question.texts),
        len(model.texts) if model else 0,
        model.agreement if model else None,
        None if scores is None else sum(bool(scored.review_reason) for scored in scores),
        warnings,
    )
