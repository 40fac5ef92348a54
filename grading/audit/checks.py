"""Spot checks as a project keeps them, what each has shown, and the bound that follows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import msgspec

from ...datasets.results import HELD_BACK, Origin, Scored
from ...datasets.scale import Score
from ...evaluation.risk import RISK, most_wrong
from ..store.log import How
from ..store.project import Project
from ..store.records import CheckEvent, End, Shown, SignOff, Slip, Start


@dataclass
class SpotCheck:
    index: int  # among the question's checks
    start: Start
    shown: int  # the last action that can no longer be taken back
    slips: set[int] = field(default_factory=set)
    sign_offs: list[SignOff] = field(default_factory=list)
    ended: int | None = None  # the revision at which its scores were given up
    fits_scale: bool = True  # on another scale, other scores would be right

    @property
    def signed(self) -> SignOff | None:
        return self.sign_offs[-1] if self.sign_offs else None

    @property
    def is_current(self) -> bool:
        return self.ended is None and self.fits_scale

    def scores(self, keys: Sequence[str]) -> dict[str, Scored]:
        """By text, so that a late answer gets the score of an identical one."""
        revision = self.start.revision
        return {
            keys[at]: Scored(score, confidence, HELD_BACK, Origin.MODEL, revision=revision)
            for at, score, confidence in map(msgspec.structs.astuple, self.start.order)
        }


def checks(project: Project, number: int) -> list[SpotCheck]:
    """Every check of a question, the oldest first."""
    found, scale = list[SpotCheck](), project.settings(number).scale
    for event in project.records(CheckEvent, number):
        if isinstance(event, Slip):
            found[-1].slips.add(event.action)
        elif isinstance(event, Shown):
            found[-1].shown = event.action
        elif isinstance(event, SignOff):
            found[-1].sign_offs.append(event)
        elif isinstance(event, Start | End) and found and found[-1].ended is None:
            found[-1].ended = event.revision
        if isinstance(event, Start):
            fits = scale is not None and scale.values == event.scale
            found.append(SpotCheck(len(found), event, event.revision, fits_scale=fits))
    return found


def current_check(project: Project, number: int) -> SpotCheck | None:
    return next((check for check in checks(project, number) if check.is_current), None)


def is_blind(project: Project, number: int) -> bool:
    """Whether its check is begun and not signed off, or has gone on since it was."""
    if not (check := current_check(project, number)) or not (signed := check.signed):
        return check is not None
    return any(e.how == BLIND and e.action > signed.revision for e in project.history(number))


def being_checked(project: Project) -> list[int]:
    return [number for number in project.numbers("grade") if is_blind(project, number)]


BLIND: How = "spot check"


@dataclass(frozen=True)
class Tally:
    """The draws are of students' answers, so identical ones count each by itself."""

    check: SpotCheck
    drawn: int  # the start of the random order, up to the first answer that nobody has graded
    misses: frozenset[int]  # the positions of those drawn whose frozen score was wrong
    blind: int  # gradings in the check itself; the other draws were copies, or graded elsewhere

    @property
    def position(self) -> int | None:
        """Of the next answer to check. None once all are drawn."""
        order = self.check.start.order
        return order[self.drawn].position if self.drawn < len(order) else None


def tally_of(project: Project, number: int, check: SpotCheck) -> Tally:
    """An answer that is graded outside the check keeps its place, and counts when that comes.

    A blind grade that differed is a miss for good, so that seeing the result and then undoing the
    grade, or agreeing with the model, gains nothing.
    """
    history, keys = project.history(number), project.question(number).keys
    frozen = {keys[each.position]: each.score for each in check.start.order}
    grades: dict[int, Score | None] = {}
    missed, blind = set[str](), set[str]()
    for entry in history:
        key = keys[entry.position]
        if key not in frozen or (check.ended is not None and entry.action > check.ended):
            continue
        grades[entry.position] = entry.score
        is_its_own = entry.action > check.start.revision and entry.action not in check.slips
        if entry.how == BLIND and is_its_own:
            blind.add(key)
            if entry.score != frozen[key]:
                missed.add(key)
    given = [(keys[at], grade) for at, grade in grades.items() if grade is not None]
    known = blind | {key for key, _ in given}
    missed |= {key for key, grade in given if grade != frozen[key]}
    order = [each.position for each in check.start.order]
    drawn = next((place for place, at in enumerate(order) if keys[at] not in known), len(order))
    return Tally(
        check, drawn, frozenset(at for at in order[:drawn] if keys[at] in missed), len(blind)
    )


LOOSE_ABOVE = 10  # percent


def risk_of(index: int) -> float:
    """A question's checks share one risk, so the best of them is as safe as a single one."""
    return RISK * 0.75 * 0.25**index


@dataclass(frozen=True)
class Bound:
    population: int  # frozen scores
    risk: float
    answers: int  # the question's, one for each student
    unchecked: int  # frozen scores that are handed out, and that the check has not found right
    drawn: int = 0
    wrong: int = 0  # of those drawn
    replaced: int = 0  # of those wrong, by a person's grade
    uncovered: int = 0  # other scores that nobody has read, all of which may be wrong

    @cached_property
    def most_wrong(self) -> int:
        """Corrections outside the sample earn nothing: they may show a change of mind."""
        among_frozen = most_wrong(self.population, self.drawn, self.wrong, self.risk)
        return min(min(among_frozen - self.replaced, self.unchecked) + self.uncovered, self.answers)

    @property
    def percent(self) -> float:
        """Of all the question's scores. Rounded up to a tenth, so that it stays a bound."""
        return -(-1000 * self.most_wrong // max(self.answers, 1)) / 10

    @property
    def figures(self) -> tuple[int, int, int]:
        """What a person sees of it before signing."""
        return self.most_wrong, self.answers, self.drawn

    @property
    def is_loose(self) -> bool:
        """It may be signed, but must not look like a clean bill of health."""
        return self.percent > LOOSE_ABOVE

    @property
    def left(self) -> int:
        """Answers that can still be checked."""
        return min(self.unchecked, self.population - self.drawn)

    def after(self, more: int, wrong: int = 0) -> Self:
        """What it would be after `more` checks, `wrong` of which find a wrong score."""
        return replace(
            self,
            drawn=self.drawn + more,
            wrong=self.wrong + wrong,
            replaced=self.replaced + wrong,
            unchecked=self.unchecked - more,
        )

    def checks_needed(self, percent: float) -> int | None:
        """The fewest that reach `percent`, if all of them agree. None if no number does."""
        steps = range(self.left + 1)
        more = bisect_left(steps, True, key=lambda more: self.after(more).percent <= percent)
        return more if more in steps else None


def unread_scores(
    project: Project, number: int, scores: Sequence[Scored]
) -> dict[int, Score | None]:
    """Of the answers that count and have no person's grade. Empty ones go by a rule instead."""
    answers = zip(scores, project.question(number).keys, project.counted(number), strict=False)
    return {
        position: scored.score
        for position, (scored, key, counts) in enumerate(answers)
        if key and counts and not scored.is_grade
    }


def answers_to(project: Project, number: int) -> int:
    """One for each student, even where every attempt is scored to find the best."""
    return sum(number in student.answers for student in project.students())


def bound_of(tally: Tally, unread: Mapping[int, Score | None], answers: int) -> Bound:
    """`unread` has, by position, the scores to hand out that no person gave.

    They may be any, since a score that is not the frozen one is taken to be wrong.
    """
    order = tally.check.start.order
    covered = {each.position for each in order if unread.get(each.position) == each.score}
    found_right = {each.position for each in order[: tally.drawn]} - tally.misses
    return Bound(
        len(order),
        tally.check.start.risk,
        answers,
        unchecked=len(covered - found_right),
        drawn=tally.drawn,
        wrong=len(tally.misses),
        replaced=len(tally.misses - covered),
        uncovered=len(unread) - len(covered),
    )


def bound_before_any(unread: Mapping[int, Score | None], answers: int, earlier: int) -> Bound:
    """Of a check that would start now, after `earlier` ones."""
    scored = sum(score is not None for score in unread.values())
    return Bound(scored, risk_of(earlier), answers, scored, uncovered=len(unread) - scored)


def signed_bound(
    project: Project, number: int, check: SpotCheck | None, scores: Sequence[Scored]
) -> Bound | None:
    """The bound on these scores, while it is no higher than the one that was signed."""
    if not check or not check.signed:
        return None
    tally, unread = tally_of(project, number, check), unread_scores(project, number, scores)
    bound = bound_of(tally, unread, answers_to(project, number))
    return bound if bound.most_wrong <= check.signed.most_wrong else None
