"""Whom a grade, or a change of the key points, would reach. Nothing is written."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from ..datasets.results import Scored
from ..datasets.rubric import Rubric
from .audit.checks import current_check
from .project_scores import resolved
from .reading.queue import ReadingQueue
from .store.project import Project
from .store.settings import Grade


class Reach(NamedTuple):
    """Other answers that count, by position. What the model learns from a grade is no part."""

    always: list[int]  # they take the grade, whichever it is
    sometimes: list[int]  # they have their twins' commonest grade, which some grades would tip


def reach_of(project: Project, number: int, positions: Sequence[int]) -> Reach:
    question, scale = project.question(number), project.settings(number).scale
    keys, counted = {question.keys[at] for at in positions}, project.counted(number)
    twins = [at for at, key in enumerate(question.keys) if key in keys]
    others = {at for at in twins if counted[at] and question.grades[at] is None} - {*positions}
    if not others or not scale:
        return Reach([], [])

    def grades(supposing: dict[int, Grade]) -> dict[int, Grade]:
        scores = resolved(project, number, None, project.frozen_scores, supposing)
        return {at: (own.score, own.ticks) for at in others if (own := scores[at]).is_grade}

    # Grades that no twin has all act alike, so two of them stand for the rest.
    given = {(question.grades[at], question.ticks.get(at)) for at in twins} - {(None, None)}
    tried = [*given, *[(value, None) for value in scale.values if (value, None) not in given][:2]]
    before, cleared = grades({}), grades(dict.fromkeys(positions, (None, None)))
    after = {grade: grades(dict.fromkeys(positions, grade)) for grade in tried}
    always = {at for at in others if all(after[grade].get(at) == grade for grade in tried)}
    moved = {at for own in (cleared, *after.values()) for at, _ in own.items() ^ before.items()}
    moved |= question.disputes.keys() & others  # once that is settled, even frozen ones follow
    return Reach(sorted(always), sorted(moved - always))


class Outcome(NamedTuple):
    """What a change of the key points bears on."""

    scores: dict[int, Scored]  # of the answers that count, by position
    has_check: bool
    examples: int  # an earlier class's grades


def rehearsed(queue: ReadingQueue, number: int, rubric: Rubric | None) -> tuple[Outcome, Outcome]:
    """Before and after. The model is not fitted again: its ticks are what they are now."""
    project, proposed = queue.project, queue.proposals(number)
    counted = project.counted(number)

    def outcome() -> Outcome:
        scores = resolved(project, number, lambda _: proposed, project.frozen_scores)
        return Outcome(
            dict(compress(enumerate(scores), counted)),
            current_check(project, number) is not None,
            len(project.question(number).examples),
        )

    with project.rehearsal():
        before = outcome()
        project.set_key_points(number, rubric)
        after = outcome()
    return before, after
