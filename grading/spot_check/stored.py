"""Spot checks as a project keeps them: each a start, and what happened to it afterwards."""

from dataclasses import dataclass, field

import msgspec

from ...datasets.scale import Score
from ..project import Project

KIND = "spot check"


class Frozen(msgspec.Struct, array_like=True):
    """The model's score for one answer, when the check began."""

    position: int
    score: Score
    confidence: float | None


class Start(msgspec.Struct, tag="start"):
    time: str
    grader: str
    revision: int
    risk: float  # the chance that its bound is ever false
    answers: int  # in the whole question
    scale: tuple[Score, ...]
    model: str
    order: list[Frozen]  # random, and never shown


class Slip(msgspec.Struct, tag="slip"):
    """A blind grade that was taken back straight away."""

    action: int


class End(msgspec.Struct, tag="end"):
    revision: int


@dataclass
class Check:
    index: int  # among the question's checks
    start: Start
    slips: set[int] = field(default_factory=set)
    ended: int | None = None  # the revision at which its scores were given up
    is_current: bool = False


def keep(project: Project, number: int, event: Start | Slip | End) -> None:
    project.add_record(KIND, number, msgspec.to_builtins(event))


def checks(project: Project, number: int) -> list[Check]:
    """Every check of a question, the oldest first. A new scale voids the last one's scores."""
    found: list[Check] = []
    for event in msgspec.convert(project.records(KIND, number), list[Start | Slip | End]):
        if isinstance(event, Slip):
            found[-1].slips.add(event.action)
        elif found and found[-1].ended is None:
            found[-1].ended = event.revision
        if isinstance(event, Start):
            found.append(Check(len(found), event))
    if found and found[-1].ended is None and (scale := project.settings(number).scale):
        found[-1].is_current = scale.values == found[-1].start.scale
    return found


def current_check(project: Project, number: int) -> Check | None:
    return next((check for check in checks(project, number) if check.is_current), None)
