"""Freezing the model's scores, grading a random sample of them blind, and handing them out."""

import random
from importlib.metadata import version

from ...datasets.results import MODEL, PERSON, Scored
from ...datasets.scale import Score
from ...evaluation.upper_bound import RISK
from ...support.errors import ShortscoreError
from ..live import Desk
from ..project import Conflict, Project
from ..project.log import now
from .stored import Check, End, Frozen, Slip, Start, checks, current_check, keep
from .tally import BLIND, tally

MOVED_ON = "The spot check has moved on in another window, so this was not saved. Reload the page."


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


def describe_model(desk: Desk, number: int) -> str:
    return f"{desk.describe_model(number)} Version {version('shortscore')}."


def start(project: Project, desk: Desk, number: int) -> None:
    """Does nothing while a check is under way. Empty answers go by a rule, and are left out."""
    scores, model = desk.scores(number), describe_model(desk, number)
    with project.together():
        earlier = checks(project, number)
        if earlier and earlier[-1].is_current:
            return
        keys, counted = project.question(number).keys, project.counted(number)
        order = [
            Frozen(position, scored.score, scored.confidence)
            for position, scored in enumerate(scores)
            if scored.scored_by == MODEL and scored.score is not None
            if counted[position] and keys[position]
        ]
        if not order or not (scale := project.settings(number).scale):
            raise ShortscoreError("The model has given no scores here, so there are none to check.")
        random.SystemRandom().shuffle(order)
        risk = RISK / 2 ** len(earlier)  # however often one starts again, these sum to under 10%
        facts = now(), project.grader, project.revision, risk, sum(counted), scale.values
        keep(project, number, Start(*facts, model, order))


def grade_blind(project: Project, number: int, turn: str, score: Score) -> int:
    """Grade the next answer in the order, with its copies. `turn` is `Tally.turn` as it was shown.

    No other answer can be graded here, since passing over a hard one would bias the sample.
    """
    with project.together():
        so_far = tally(project, number, _under_way(project, number))
        if turn != so_far.turn or so_far.position is None:
            raise Conflict(MOVED_ON)
        keys, counted = project.question(number).keys, project.counted(number)
        copies = [at for at, key in enumerate(keys) if key == keys[so_far.position] and counted[at]]
        return project.grade(number, [so_far.position, *copies], score, how=BLIND)


def take_back(project: Project, number: int, action: int) -> None:
    """Undo a slip of the finger, which only the question's very last grade can be."""
    with project.together():
        check, last = _under_way(project, number), project.history(number)[-1:]
        if action <= check.start.revision or [(e.action, e.how) for e in last] != [(action, BLIND)]:
            raise Conflict("Only the last grade of a spot check can be taken back here.")
        project.undo(action)
        keep(project, number, Slip(action))


def set_aside(project: Project, number: int) -> None:
    """Give up the frozen scores and their bound. The grades stay, and so does the record."""
    with project.together():
        if current_check(project, number):
            keep(project, number, End(project.revision))


def _under_way(project: Project, number: int) -> Check:
    if not (check := current_check(project, number)):
        raise Conflict(MOVED_ON)
    return check
