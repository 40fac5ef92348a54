"""Where in a table the answers and their scores stand."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AnswerColumns:
    """A column of answers and what goes with it. `question` is set in a quiz export."""

    text: int
    score: int | None = None
    second_score: int | None = None
    question: str | None = None
    wording: int | None = None


@dataclass(frozen=True)
class Layout:
    """`export` names the kind of file where a row is a student; it is "" where it is an answer."""

    answers: list[AnswerColumns]
    id: int | None = None
    prompt: int | None = None
    export: str = ""
