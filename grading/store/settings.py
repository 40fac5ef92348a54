"""What the set-up page decides, for the whole class and for each question."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ...datasets.question import Question, titles_of
from ...datasets.results import Scored
from ...datasets.rubric import Rubric, Ticks
from ...datasets.scale import Scale, Score
from ...formats.answers.grades import Zeros
from ..attempts import Order
from ..scores import UNREAD
from ..students import Attempt, Namesakes, Told

Use = Literal["grade", "keep", "skip"]
Grade = tuple[Score | None, Ticks | None]


@dataclass(frozen=True)
class RubricChange:
    revision: int  # the project's, just before it
    time: str
    grader: str
    key_points: Rubric | None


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
    rubric_changes: tuple[RubricChange, ...] = ()  # the oldest first

    def __post_init__(self) -> None:
        if rubric := self.key_points:
            object.__setattr__(self, "scale", rubric.scale())
            if self.points_possible != 0:  # a bonus stays one
                object.__setattr__(self, "points_possible", rubric.full_score)

    @property
    def key_points(self) -> Rubric | None:
        """They settle the scale and the points possible. A question's own scale adds overrides."""
        return self.rubric_changes[-1].key_points if self.rubric_changes else None

    @property
    def rubrics(self) -> list[Rubric]:
        """All that it has had, the newest first."""
        return [own.key_points for own in self.rubric_changes[::-1] if own.key_points]

    @property
    def next_key_point(self) -> int:
        """The lowest number that a new key point may have."""
        return max((max(own.numbers) for own in self.rubrics), default=0) + 1

    def as_of(self, revision: int) -> Self:
        """With the key points that it had then."""
        changes = tuple(own for own in self.rubric_changes if own.revision < revision)
        return self if changes == self.rubric_changes else replace(self, rubric_changes=changes)

    def worth(self, score: Score | None, ticks: Ticks | None) -> Grade:
        """A grade as it stands now. Once all its key points are gone, it keeps its last total."""
        known = (own for own in self.rubrics if ticks and own.numbers & ticks.judged)
        if not ticks or not (last := next(known, None)):
            return score, None
        return last.worth(score, ticks), last.current(ticks) if last is self.key_points else None

    def lapses(self, given: Scored) -> bool:
        """Whether it would be lost if it were from another scale: nobody read it, and no ticks."""
        return given.origin in UNREAD and not self.worth(given.score, given.ticks)[1]

    def allows(self, score: Score) -> bool:
        """Beside key points any number may stand, since it was given before they last changed."""
        if self.key_points:
            return not isinstance(score, str)
        return not self.scale or self.scale.find(score) is not None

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
            key_points=self.key_points,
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
