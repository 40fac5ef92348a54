"""Freezing the model's scores, grading a random sample of them blind, and signing off."""

import random
from typing import NamedTuple

from ...datasets.scale import Score
from ...support.errors import ShortscoreError
from ..live import Desk
from ..project import Conflict, Project
from ..project.log import now
from .bound import bound_of, risk_of
from .scores import answers_to, describe_model, signed_scores, unread_scores
from .stored import Check, End, Frozen, Shown, SignOff, Slip, Start, checks, current_check, keep
from .tally import BLIND, Tally, tally

MOVED_ON = "The spot check has moved on in another window, so this was not saved. Reload the page."


class Turn(NamedTuple):
    """All that the person may know while checking. Nothing in it depends on a frozen score."""

    name: str  # stands for the answer, without saying whose it is
    text: str | None  # None once every answer is drawn
    checked: int
    can_undo: int | None  # the action that may be taken back


def start(project: Project, desk: Desk, number: int) -> None:
    """Does nothing while a check is under way."""
    if current_check(project, number):
        return
    scale = project.settings(number).scale  # read first, so that a change meanwhile voids the check
    scores, model = desk.scores(number), describe_model(desk, number)
    order = [
        Frozen(position, score, scores[position].confidence)
        for position, score in unread_scores(project, number, scores).items()
        if score is not None
    ]
    random.SystemRandom().shuffle(order)
    with project.together():
        earlier = checks(project, number)
        if earlier and earlier[-1].is_current:
            return
        if not order or not scale:
            raise ShortscoreError("The model has given no scores here, so there are none to check.")
        facts = now(), project.grader, project.revision, risk_of(len(earlier)), scale.values
        keep(project, number, Start(*facts, model, order))


def turn(project: Project, number: int) -> Turn:
    check = _under_way(project, number)
    so_far, texts = tally(project, number, check), project.question(number).texts
    text = None if so_far.position is None else texts[so_far.position]
    return Turn(_name(so_far), text, so_far.blind, _not_yet_shown(project, number, check))


def grade_blind(project: Project, number: int, turn: str, score: Score) -> None:
    """Grade the next answer in the order, with its copies. `turn` is the `Turn.name` shown.

    No other answer can be graded here, since passing over a hard one would bias the sample.
    """
    with project.together():
        so_far = tally(project, number, _under_way(project, number))
        if turn != _name(so_far) or so_far.position is None:
            raise Conflict(MOVED_ON)
        keys, counted = project.question(number).keys, project.counted(number)
        copies = [at for at, key in enumerate(keys) if key == keys[so_far.position] and counted[at]]
        project.grade(number, [so_far.position, *copies], score, how=BLIND)


def take_back(project: Project, number: int, action: int) -> None:
    """Undo a slip of the finger: the very last grade, before its result has been shown."""
    with project.together():
        if action != _not_yet_shown(project, number, _under_way(project, number)):
            raise Conflict(
                "This grade stays in the check, because the result was shown or another grade was "
                "given since. You can still change the student's grade under All answers."
            )
        project.undo(action)
        keep(project, number, Slip(action))


def result(project: Project, number: int, check: Check) -> Tally:
    """The tally, for showing its misses. Whoever has seen those may no longer take a grade back."""
    with project.together():
        if check.ended is None and (action := _not_yet_shown(project, number, check)):
            keep(project, number, Shown(action))
        return tally(project, number, check)


def sign_off(project: Project, desk: Desk, number: int) -> None:
    """Put on record who accepted the bound, and what it was."""
    with project.together():
        so_far = result(project, number, _under_way(project, number))
        if not so_far.drawn:
            raise ShortscoreError("Check some answers before you sign off.")
        unread = unread_scores(project, number, signed_scores(project, desk, number, wait=False))
        bound = bound_of(so_far, unread, answers_to(project, number))
        facts = now(), project.grader, project.revision, bound.most_wrong, bound.answers
        keep(project, number, SignOff(*facts))


def set_aside(project: Project, number: int) -> None:
    """Give up the frozen scores and their bound. The grades stay, and so does the record."""
    with project.together():
        if current_check(project, number):
            keep(project, number, End(project.revision))


def _name(so_far: Tally) -> str:
    return f"{so_far.check.index}-{so_far.drawn}"


def _not_yet_shown(project: Project, number: int, check: Check) -> int | None:
    last = project.history(number)[-1:]
    return next((e.action for e in last if e.how == BLIND and e.action > check.shown), None)


def _under_way(project: Project, number: int) -> Check:
    if not (check := current_check(project, number)):
        raise Conflict(MOVED_ON)
    return check
