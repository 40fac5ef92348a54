"""What comes back for a class: the answers to grade, the scores of all, and the totals."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from .rubric import Rubric, Ticks
from .scale import Score


class Pick(NamedTuple):
    position: int  # among the question's answers
    stands_for: int  # how many answers are more like this one than like any other pick


class Origin(StrEnum):
    """Where a score came from. Projects store these values: never change one."""

    NONE = ""
    READ = "read"  # a person read this very answer
    COPY = "as a copy"  # or an identical one
    GROUP = "in a group"  # or a close one, with this one beside it
    FILE = "export"  # it came with the user's file
    EARLIER = "earlier class"  # an identical answer was graded there
    EMPTY = "empty"  # the rule for empty answers
    MODEL = "model"


# Why a project keeps a model's score from going out. Frozen scores store these: never change one.
HELD_BACK = "held back, since too many of the model's scores may be wrong"
UNSURE = "the model's score is more likely wrong than right"
UNJUDGED = "a key point was added since it got its ticks"
DISPUTED = "its grades differ"  # and then who gave what


class Scored(NamedTuple):
    """One answer's score, and its origin."""

    score: Score | None
    confidence: float | None = None
    review_reason: str = ""  # its flag; empty where it has none
    origin: Origin = Origin.NONE
    grader: str = ""
    time: str = ""
    is_own: bool = False  # this very answer has a grade, which no later rule can change
    revision: int = 0  # the project's, when the model gave it
    ticks: Ticks | None = None
    tick_chances: tuple[tuple[int, float], ...] = ()  # the model's, that it makes each key point

    def under(self, rubric: Rubric | None) -> "Scored":
        """With the score that its ticks are worth now. It is flagged if a key point lacks one."""
        if not rubric or not self.ticks:
            return self
        ticks = rubric.current(self.ticks)
        is_open = rubric.unjudged(ticks) and not ticks.is_overridden
        flag = UNJUDGED if is_open and not self.is_disputed else self.review_reason
        return self._replace(score=rubric.worth(self.score, ticks), review_reason=flag, ticks=ticks)

    @property
    def is_grade(self) -> bool:
        return self.origin not in (Origin.NONE, Origin.EMPTY, Origin.MODEL)

    @property
    def is_held(self) -> bool:
        """For its risk alone, so that a person may let it go out unread."""
        return self.review_reason in (HELD_BACK, UNSURE)

    @property
    def is_flagged(self) -> bool:
        """For a reason of its own, and not with all of its question's unread scores."""
        return self.review_reason not in ("", HELD_BACK)

    @property
    def is_disputed(self) -> bool:
        return self.review_reason.startswith(DISPUTED)

    @property
    def waits(self) -> bool:
        """Missing or disputed; or flagged or held back, and not read for every key point."""
        is_unread = not self.is_own or self.review_reason == UNJUDGED or self.is_disputed
        return self.score is None or (bool(self.review_reason) and is_unread)

    @property
    def who(self) -> str:
        person = f"a person ({self.grader})" if self.grader else "a person"
        return {
            Origin.NONE: "",
            Origin.READ: person,
            Origin.COPY: f"{person}, with an identical answer",
            Origin.GROUP: f"{person}, in a group",
            Origin.FILE: "the export",
            Origin.EARLIER: "a person, in an earlier class",
            Origin.EMPTY: "the rule for empty answers",
            Origin.MODEL: "the model",
        }[self.origin]


Withheld = Literal["unfinished", "too high"]
Picks = Sequence[Pick]
Scores = Sequence[Scored]  # one for each of a question's answers


@dataclass(frozen=True)
class StudentTotal:
    """`points` is None where a score is lacking, and where the scores are labels."""

    name: str
    identifiers: Mapping[str, str]  # by the name of the column that each came from
    points: float | None
    comment: str = ""
    waits_for_review: bool = False
    points_so_far: float | None = None  # the sum of the scores that there are, if any
    label: str = ""  # the score, where it is a label and the only one
    withheld: Withheld | None = None  # why it never goes out, whatever the user allows
    to_look_at: Mapping[str, str] = field(default_factory=dict)  # details, by what is notable
    every_comment: Collection[str] = ()  # each line that `comment` has held, now or earlier


@dataclass(frozen=True)
class Totals:
    """`left_out` names the parts of the quiz that are in nobody's total."""

    students: Sequence[StudentTotal]
    points_possible: float | None
    is_labels: bool = False
    left_out: Sequence[str] = ()
    changed_since_freezing: Sequence[str] = ()  # the names of those whose scores have

    @property
    def last_look(self) -> dict[str, list[tuple[int, str, str]]]:
        """The totals that a teacher would want to see: under each heading, the students
        by number and name, with a detail for each."""
        found: dict[str, list[tuple[int, str, str]]] = {}
        for number, student in enumerate(self.students):
            for heading, detail in student.to_look_at.items():
                found.setdefault(heading, []).append((number, student.name, detail))
        return dict(sorted(found.items()))

    @property
    def identifier_columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.students for name in each.identifiers))

    def holds_back(self, total: StudentTotal) -> bool:
        """Whether it waits for a review, is withheld, or lacks one of the student's answers."""
        is_lacking = total.points is None and not self.is_labels
        return total.waits_for_review or bool(total.withheld) or is_lacking
