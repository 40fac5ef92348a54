"""The scores that a spot check is about."""

from collections.abc import Sequence
from importlib.metadata import version

from ...datasets.results import MODEL, PERSON, Scored
from ...datasets.scale import Score
from ..live import Desk
from ..project import Project
from .stored import current_check


def signed_scores(project: Project, desk: Desk, number: int, wait: bool = True) -> list[Scored]:
    """The scores to hand out: the Desk's, but the frozen ones wherever a spot check has any.

    A late answer that is identical to a frozen one gets its score.
    """
    scores = desk.scores(number, wait)
    if not (check := current_check(project, number)):
        return scores
    keys = project.question(number).keys
    frozen = {keys[each.position]: each for each in check.start.order}
    return [
        Scored(frozen[key].score, frozen[key].confidence, scored.review_reason, MODEL)
        if key in frozen and scored.scored_by != PERSON
        else scored
        for key, scored in zip(keys, scores, strict=False)
    ]


def unread_scores(
    project: Project, number: int, scores: Sequence[Scored]
) -> dict[int, Score | None]:
    """Of the answers that count and have no person's grade. Empty ones go by a rule instead."""
    answers = zip(scores, project.question(number).keys, project.counted(number), strict=False)
    return {
        position: scored.score
        for position, (scored, key, counts) in enumerate(answers)
        if key and counts and scored.scored_by != PERSON
    }


def answers_to(project: Project, number: int) -> int:
    """One for each student, even where every attempt is scored to find the best."""
    return sum(number in student.answers for student in project.students())


def describe_model(desk: Desk, number: int) -> str:
    return f"{desk.describe_model(number)} Version {version('shortscore')}."
