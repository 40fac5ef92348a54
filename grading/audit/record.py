"""Who graded what, by which model, with what bound: of the frozen scores, where there are any."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ...datasets.results import Origin, Scored
from ..reading.queue import ReadingQueue
from ..store.project import Project
from ..store.records import Acceptance, Finish, Limit
from ..store.settings import QuestionSettings
from ..totals import ClassScores
from .checks import Bound, Tally, bound_of, checks
from .decisions import limit_of
from .freezing import Freeze, frozen_and_current
from .spot_check import shown_tally

BY_GRADERS = Origin.READ, Origin.COPY, Origin.GROUP


class GraderWork(NamedTuple):
    """One person's part in a question's scores."""

    grader: str
    read: int
    copies: int
    in_groups: int
    first: str
    last: str


class QuestionRecord(NamedTuple):
    number: int
    settings: QuestionSettings
    answers: int
    people: list[GraderWork]
    others: Counter[str]  # the remaining scores, by `Scored.who`; "" for answers without one
    by_model: int
    models: list[str]
    waiting: int  # flagged, or without a score
    held_back: int
    acceptances: list[Acceptance]
    tallies: list[Tally]  # of every spot check, whatever became of it
    bound: tuple[Tally, Bound] | None


class GradingRecord(NamedTuple):
    finish: Freeze | None
    times_finished: int
    changed_since: int
    students: int
    limit: Limit
    questions: list[QuestionRecord]


def record_of(project: Project, queue: ReadingQueue) -> GradingRecord:
    found = frozen_and_current(project, queue)
    scores = found.to_hand_out
    return GradingRecord(
        found.frozen,
        len(project.records(Finish)),
        len(found.differences()),
        len(scores.counting),
        limit_of(project),
        [_question(project, queue, scores, n, found.frozen is not None) for n in scores.questions],
    )


def _question(
    project: Project, queue: ReadingQueue, scores: ClassScores, number: int, is_frozen: bool
) -> QuestionRecord:
    given = scores.counted(number)
    of_model = [each for each in given if each.origin == Origin.MODEL]
    tallies = [shown_tally(project, number, check) for check in checks(project, number)]
    known = {own.revision: own.models.get(number) for own in project.records(Finish)}
    known |= {tally.check.start.revision: tally.check.start.model for tally in tallies}
    models = [
        known.get(revision) or ("Not recorded." if is_frozen else queue.describe_model(number))
        for revision in sorted({each.revision for each in of_model})
    ]
    return QuestionRecord(
        number,
        project.settings(number),
        len(given),
        _people(given),
        Counter(each.who for each in given if each.origin not in (*BY_GRADERS, Origin.MODEL)),
        len(of_model),
        list(dict.fromkeys(models)),
        sum(each.waits and each.is_flagged for each in given),
        sum(each.waits and not each.is_flagged for each in given),
        project.records(Acceptance, number),
        tallies,
        _bound(scores, number, tallies, is_frozen) if of_model else None,
    )


def _people(given: list[Scored]) -> list[GraderWork]:
    by_grader = defaultdict(list)
    for each in given:
        if each.origin in BY_GRADERS:
            by_grader[each.grader].append(each)
    people = []
    for grader, own in by_grader.items():
        origins, times = Counter(each.origin for each in own), [each.time for each in own]
        read, copies, in_groups = map(origins.__getitem__, BY_GRADERS)
        people.append(GraderWork(grader, read, copies, in_groups, min(times), max(times)))
    return sorted(people, key=lambda work: work.first)


def _bound(
    scores: ClassScores, number: int, tallies: list[Tally], is_frozen: bool
) -> tuple[Tally, Bound] | None:
    """A check that was set aside after the freezing still speaks for the frozen scores."""
    positions = [own[number] for own in scores.counting if number in own]
    given = {position: scores.questions[number][position] for position in positions}
    unread = {
        at: each.score for at, each in given.items() if each.origin in (Origin.MODEL, Origin.NONE)
    }
    bounds = [
        (tally, bound_of(tally, unread, len(positions)))
        for tally in tallies
        if tally.drawn and (check := tally.check).fits_scale
        if check.ended is None or (is_frozen and check.ended >= scores.revision)
    ]
    return min(bounds, key=lambda pair: pair[1].most_wrong, default=None)
