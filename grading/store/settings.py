"""What the set-up page decides, for the whole class and for each question."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ...datasets.question import Question, titles_of
from ...datasets.scale import Scale, Score
from ...formats.answers.grades import Zeros
from ..attempts import Order
from ..students import Attempt, Namesakes, Told

Use = Literal["grade", "keep", "skip"]


@dataclass(frozen=True)
class QuestionSettings:
    id: str
    wording: str = ""
    scale: Scale | None = None
    points_possible: float | None = None
    references: tuple[str, ...] = ()
    use: Use = "grade"  # "keep" leaves it the export's scores
    zeros: Zeros | None = None  # None leaves it to the signs in the file
    rubric: str = ""
    title: str = field(default="", compare=False)  # `SetUp` gives it, since no two may be alike

    @property
    def full_score(self) -> Score | None:
        """What a grade is out of."""
        is_numbers = not (self.scale and self.scale.is_labels)
        return (is_numbers and self.points_possible) or self.top

    @property
    def top(self) -> Score | None:
        return self.scale.values[-1] if self.scale else None

    @property
    def out_of(self) -> tuple[Score | None, Score | None]:
        return self.top, self.full_score

    def is_on_scale_of(self, other: "QuestionSettings") -> bool:
        """Whether the same grades mean the same under both. Steps between them may differ."""
        return self.out_of == other.out_of

    def applied_to(self, question: Question) -> Question:
        return question.changed(
            wording=self.wording,
            references=self.references,
            rubric=self.rubric,
            declared_scale=self.scale,
            points_possible=self.points_possible or None,
            is_bonus=self.points_possible == 0,
            keeps_scores=self.use == "keep",
        )


@dataclass(frozen=True)
class SetUp:
    """`columns` has the name that the user chose for each of some roles, or "" for none."""

    questions: tuple[QuestionSettings, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    hint_column: str | None = None
    attempt: Attempt = "last"
    watch_words: tuple[str, ...] = ()
    is_confirmed: bool = False
    encoding: str | None = None  # as it was given for the file, and so for a newer export
    first_late_row: int | None = None
    order: Order | None = None
    namesakes: Namesakes | None = None

    def __post_init__(self) -> None:
        titled = zip(self.questions, titles_of([own.id for own in self.questions]), strict=True)
        object.__setattr__(self, "questions", tuple(replace(q, title=t) for q, t in titled))

    @property
    def told(self) -> Told:
        return Told(self.order, self.namesakes, self.first_late_row)


Examples = dict[str, list[tuple[str, Score]]]  # by question id
