"""Spot checks as a project keeps them, what each has shown, and the bound that follows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Self

from ...datasets.results import HELD_BACK, Origin, Scored, Scores
from ...datasets.scale import Score
from ...evaluation.risk import RISK, most_wrong
from ..scores import RESCALED, rescored
from ..store.format import ticks_from
from ..store.log import How
from ..store.project import Project
from ..store.records import CheckEvent, End, Shown, SignOff, Slip, Start
from ..store.settings import Grade, QuestionSettings


def carried_on(settings: QuestionSettings, revision: int, scores: Scores) -> Scores:
    """Scores that were fixed at `revision`, under today's key points.

    Other worths bring another risk, so the model's scores are held back until that is let go.
    With a further key point they lapse.
    """
    then, rubric = settings.as_of(revision).key_points, settings.key_points
    if then is rubric or not then:
        return scores
    if (last := settings.rubrics[0]).worths != then.worths:
        scores = [
            new._replace(review_reason=new.review_reason or HELD_BACK) if new.tick_chances else old
            for old, new in zip(scores, rescored(last, scores), strict=True)
        ]

    def now(own: Scored) -> Scored:
        score, ticks = settings.worth(own.score, own.ticks)
        if not own.is_grade and last.unjudged(own.ticks):
            return RESCALED
        return own._replace(score=score, ticks=ticks, tick_chances=own.tick_chances * bool(ticks))

    return [now(own) if own.ticks else own for own in scores]


@dataclass
class SpotCheck:
    index: int  # among the question's checks
    start: Start
    shown: int  # the last action that can no longer be taken back
    settings: QuestionSettings  # as they are now
    slips: set[int] = field(default_factory=set)
    sign_offs: list[SignOff] = field(default_factory=list)
    ended: int | None = None  # the revision at which its scores were given up

    @cached_property
    def fits_scale(self) -> bool:
        """On another scale, or with a further key point, other scores would be right."""
        now, then = self.settings, self.settings.as_of(self.start.revision)
        if now.key_points and then.key_points:
            is_same = now.key_points.worths == then.key_points.worths
            fits = is_same or all(each.ticks for each in self.start.order)
        else:
            fits = now.scale is not None and now.scale.values == self.start.scale
        return fits and now.next_key_point == then.next_key_point

    @cached_property
    def given(self) -> dict[int, Scored]:
        """The model's scores under today's key points, by position, in the random order."""
        order, revision = self.start.order, self.start.revision
        held = partial(Scored, review_reason=HELD_BACK, origin=Origin.MODEL, revision=revision)
        scores = [
            held(s.score, s.confidence, ticks=ticks_from(s.ticks), tick_chances=s.tick_chances)
            for s in order
        ]
        scores_now = carried_on(self.settings, revision, scores) if self.fits_scale else scores
        return {own.position: now for own, now in zip(order, scores_now, strict=True)}

    @property
    def signed(self) -> SignOff | None:
        return self.sign_offs[-1] if self.sign_offs else None

    @property
    def is_current(self) -> bool:
        return self.ended is None and self.fits_scale

    def scores(self, keys: Sequence[str]) -> dict[str, Scored]:
        """By text, so that a late answer gets the score of an identical one."""
        return {keys[at]: own for at, own in self.given.items()}


def checks(project: Project, number: int) -> list[SpotCheck]:
    """Every check of a question, the oldest first."""
    found, settings = list[SpotCheck](), project.settings(number)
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
            found.append(SpotCheck(len(found), event, event.revision, settings))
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
    wrong_ticks: Counter[int] = field(default_factory=Counter)  # of those drawn, by key point

    @property
    def position(self) -> int | None:
        """Of the next answer to check. None once all are drawn."""
        order = self.check.start.order
        return order[self.drawn].position if self.drawn < len(order) else None


def tally_of(project: Project, number: int, check: SpotCheck) -> Tally:
    """An answer that is graded outside the check keeps its place, and counts when that comes.

    A blind grade that differed is a miss for good, so that seeing the result and then undoing the
    grade, or agreeing with the model, gains nothing. Totals must agree under the key points as
    they were and as they are now, so that no change of worth takes a miss away.
    """
    history, keys = project.history(number), project.question(number).keys
    frozen = {keys[own.position]: (own.score, ticks_from(own.ticks)) for own in check.start.order}
    then = check.settings.as_of(check.start.revision)
    worths = [cache(own.worth) for own in (then, check.settings if check.fits_scale else then)]
    grades: dict[int, Grade] = {}
    compared, blind = list[tuple[str, Grade]](), set[str]()
    for entry in history:
        key = keys[entry.position]
        if key not in frozen or (check.ended is not None and entry.action > check.ended):
            continue
        grades[entry.position] = entry.score, entry.ticks
        is_its_own = entry.action > check.start.revision and entry.action not in check.slips
        if entry.how == BLIND and is_its_own:
            blind.add(key)
            compared.append((key, grades[entry.position]))
    compared += [(keys[at], grade) for at, grade in grades.items() if grade[0] is not None]
    known = dict(reversed(compared))  # a blind grade comes first
    missed = {key for key, own in compared if any(w(*own)[0] != w(*frozen[key])[0] for w in worths)}
    order = [each.position for each in check.start.order]
    drawn = next((place for place, at in enumerate(order) if keys[at] not in known), len(order))
    pairs = ((known[keys[at]][1], frozen[keys[at]][1]) for at in order[:drawn])
    wrong = Counter(n for a, b in pairs if a and b for n in (a.made ^ b.made) & a.judged & b.judged)
    misses = frozenset(at for at in order[:drawn] if keys[at] in missed)
    return Tally(check, drawn, misses, len(blind), wrong)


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
    covered = {at for at, own in tally.check.given.items() if unread.get(at) == own.score}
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
