"""Each student's total. A scored file and a project both get theirs from `add_up`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from ..datasets.question import Question, title_of
from ..datasets.results import Origin, Scored, Scores, StudentTotal, Totals
from ..datasets.score_values import meant
from ..formats.answers.answer_file import AnswerFile
from .students import Attempt, Positions, Student


@dataclass(frozen=True)
class ClassScores:
    """Every score of a class at one moment."""

    questions: Mapping[int, Scores]  # by question number, without those that are left out
    counting: Sequence[Positions]  # for each student, the answers that count
    revision: int = 0  # the project's

    def of(self, student: int) -> dict[int, Scored]:
        """There is none for a question that the student was never shown."""
        answers = self.counting[student] if student < len(self.counting) else {}
        return {n: own[answers[n]] for n, own in self.questions.items() if n in answers}

    def counted(self, number: int) -> list[Scored]:
        return [self.questions[number][own[number]] for own in self.counting if number in own]


def add_up(
    file: AnswerFile,
    students: Sequence[Student],
    scores: ClassScores,
    attempt: Attempt,
    comments: Mapping[int, Mapping[int, str]] = MappingProxyType({}),
) -> Totals:
    """A total for each student whom `scores` has. `comments` are by question and position.

    A question in which nobody has a score yet is left out of the totals, and named.
    """
    questions = file.questions
    begun = [number for number in scores.questions if _is_begun(scores.counted(number))]
    is_labels = any(isinstance(own.score, str) for n in begun for own in scores.counted(n))
    shown = [[number for number in begun if number in answers] for answers in scores.counting]
    # Where questions are drawn from a bank, each student sees some of them, and all see as many.
    expected = max(map(len, shown), default=0)

    def total(student: Student, answers: Positions, numbers: list[int]) -> StudentTotal:
        own = (scores.questions[number][answers[number]].score for number in numbers)
        given = [score for score in own if score is not None]
        so_far = _sum(list(map(float, given))) if given and not is_labels else None
        label = str(given[0]) if is_labels and len(given) == expected == 1 else ""
        # Where the best attempt counts, any of them may yet be it.
        attempts = student.attempts if attempt == "best" else [answers]
        return StudentTotal(
            student.name,
            student.identifiers,
            points=so_far if len(given) == expected else None,
            comment=_comment(questions, answers, scores, comments),
            waits_for_review=any(_waits(each, scores) for each in attempts),
            points_so_far=so_far,
            label=file.spellings.get(label, label),
        )

    worth = {n: _points_possible(questions[n]) or 0 for n in begun if not questions[n].is_bonus}
    possible = None
    if worth and not is_labels and all(worth.values()):
        possible = max(_sum([worth.get(number, 0) for number in numbers]) for numbers in shown)
    left_out = [
        title_of(question.id)
        for number, question in enumerate(questions)
        if number not in begun and (number in scores.questions or not question.is_bonus)
    ]
    return Totals(list(map(total, students, scores.counting, shown)), possible, is_labels, left_out)


def _is_begun(scores: Scores) -> bool:
    """An empty answer gets its score even where nobody has graded, so that says nothing."""
    origins = {own.origin if own.score is not None else None for own in scores}
    return bool(origins - {None, Origin.EMPTY}) or origins == {Origin.EMPTY}


def _waits(answers: Positions, scores: ClassScores) -> bool:
    """An attempt that came in after these scores has none of them."""
    return any(
        own[answers[number]].waits
        for number, own in scores.questions.items()
        if answers.get(number, len(own)) < len(own)
    )


def _comment(
    questions: Sequence[Question],
    answers: Positions,
    scores: ClassScores,
    comments: Mapping[int, Mapping[int, str]],
) -> str:
    numbers = [number for number in scores.questions if number in answers]
    return "\n".join(
        f"{title_of(questions[number].id)}: {text}" if len(numbers) > 1 else text
        for number in numbers
        if (text := comments.get(number, {}).get(answers[number]))
    )


def _points_possible(question: Question) -> float | None:
    """What the export or a declared scale says. The best score given so far is no such word."""
    scale = question.declared_scale
    if question.points_possible is None and scale and not scale.is_labels:
        return float(scale.values[-1])
    return question.points_possible


def _sum(numbers: list[float]) -> float:
    """Three scores of 0.33 make 1."""
    return round(sum(map(meant, numbers)), 4)
