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
    scale: tuple[Score, ...]
    model: str
    order: list[Frozen]  # random, and never shown


class Slip(msgspec.Struct, tag="slip"):
    """A blind grade that was taken back before anyone saw what it did to the result."""

    action: int


class Shown(msgspec.Struct, tag="shown"):
    """The result was shown, with the grades up to this action."""

    action: int


class SignOff(msgspec.Struct, tag="sign-off"):
    time: str
    grader: str
    revision: int
    most_wrong: int
    answers: int


class End(msgspec.Struct, tag="end"):
    revision: int


Event = Start | Slip | Shown | SignOff | End


@dataclass
class Check:
    index: int  # among the question's checks
    start: Start
    shown: int  # the last action that can no longer be taken back
    slips: set[int] = field(default_factory=set)
    signed: SignOff | None = None
    ended: int | None = None  # the revision at which its scores were given up
    fits_scale: bool = True  # on another scale, other scores would be right

    @property
    def is_current(self) -> bool:
        return self.ended is None and self.fits_scale


def keep(project: Project, number: int, event: Event) -> None:
    project.add_record(KIND, number, msgspec.to_builtins(event))


def checks(project: Project, number: int) -> list[Check]:
    """Every check of a question, the oldest first."""
    found, scale = list[Check](), project.settings(number).scale
    for event in msgspec.convert(project.records(KIND, number), list[Event]):
        if isinstance(event, Slip):
            found[-1].slips.add(event.action)
        elif isinstance(event, Shown):
            found[-1].shown = event.action
        elif isinstance(event, SignOff):
            found[-1].signed = event
        elif found and found[-1].ended is None:
            found[-1].ended = event.revision
        if isinstance(event, Start):
            fits = scale is not None and scale.values == event.scale
            found.append(Check(len(found), event, event.revision, fits_scale=fits))
    return found


def current_check(project: Project, number: int) -> Check | None:
    return next((check for check in checks(project, number) if check.is_current), None)


def being_checked(project: Project) -> list[int]:
    """The questions whose check is begun and not signed off."""
    found = ((number, current_check(project, number)) for number in project.numbers("grade"))
    return [number for number, check in found if check and not check.signed]
