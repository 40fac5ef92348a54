"""Each student's scores, added up over the questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .question import Question
from .scale import Score
from .score_numbers import meant


class Mark(NamedTuple):
    """What one student got for one question."""

    score: Score | None
    waits_for_review: bool = False
    comment: str = ""
    is_for_blank: bool = False  # an empty answer gets its score even where nobody has graded


class StudentMarks(NamedTuple):
    name: str
    identifiers: Mapping[str, str]  # by the name of the column that each came from
    marks: Mapping[str, Mark]  # by question id; none for a question that was never shown


@dataclass(frozen=True)
class StudentTotal:
    """`points` is None where a score is lacking, and where the scores are labels."""

    name: str
    identifiers: Mapping[str, str]
    points: float | None
    comment: str = ""
    waits_for_review: bool = False
    points_so_far: float | None = None  # the sum of the scores that there are, if any
    label: str = ""  # the score, where it is a label and the only one


@dataclass(frozen=True)
class Totals:
    """`lacks_marks` names the parts of the quiz that are in nobody's total."""

    students: Sequence[StudentTotal]
    points_possible: float | None
    is_labels: bool = False
    lacks_marks: Sequence[str] = ()

    @property
    def identifier_columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.students for name in each.identifiers))


def points_possible_of(question: Question) -> float | None:
    """What the export or a declared scale says. The best score given so far is no such word."""
    scale = question.declared_scale
    if question.points_possible is None and scale and not scale.is_labels:
        return float(scale.values[-1])
    return question.points_possible


def add_up(
    students: Sequence[StudentMarks],
    points_possible: Mapping[str, float | None],
    lacks_marks: Sequence[str] = (),
) -> Totals:
    """`points_possible` has every question that counts. One in which nobody has a score is left
    out of the totals, and joins `lacks_marks`."""
    marks = [(id, m) for s in students for id, m in s.marks.items() if id in points_possible]
    begun = {id for id, mark in marks if mark.score is not None and not mark.is_for_blank}
    scored = begun | ({id for id, _ in marks} - {id for id, mark in marks if mark.score is None})
    is_labels = any(isinstance(mark.score, str) for _, mark in marks)
    shown = [[id for id in points_possible if id in scored and id in s.marks] for s in students]
    # Where questions are drawn from a bank, each student sees some of them, and all see as many.
    most = max(map(len, shown), default=0)
    totals = [_total(s, ids, most, is_labels) for s, ids in zip(students, shown, strict=True)]
    possible = None
    if scored and not is_labels and all(points_possible[id] for id in scored):
        possible = max(_sum([points_possible[id] or 0 for id in ids]) for ids in shown)
    unscored = [id for id in points_possible if id not in scored]
    return Totals(totals, possible, is_labels, list(dict.fromkeys([*lacks_marks, *unscored])))


def _total(student: StudentMarks, ids: list[str], expected: int, is_labels: bool) -> StudentTotal:
    marks = [student.marks[id] for id in ids]
    scores = [mark.score for mark in marks if mark.score is not None]
    so_far = _sum(list(map(float, scores))) if scores and not is_labels else None
    comments = [
        f"{id}: {mark.comment}" if len(student.marks) > 1 else mark.comment
        for id, mark in student.marks.items()
        if mark.comment
    ]
    return StudentTotal(
        student.name,
        student.identifiers,
        so_far if len(scores) == expected else None,
        "\n".join(comments),
        any(mark.waits_for_review for mark in marks),
        so_far,
        str(scores[0]) if is_labels and len(scores) == expected == 1 else "",
    )


def _sum(numbers: list[float]) -> float:
    """Three scores of 0.33 make 1."""
    return round(sum(map(meant, numbers)), 4)
