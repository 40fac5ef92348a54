"""Who graded what, by which model, with what bound: of the frozen scores, where there are any."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ...datasets.results import MODEL
from ..finishing.given import COPY, GROUP, READ, ClassScores, Given
from ..reading.queue import ReadingQueue
from ..store.log import FINISH
from ..store.project import Project
from ..store.settings import QuestionSettings
from .bound import Bound, bound_of
from .checks import Tally, checks
from .freezing import Freeze, frozen_and_current
from .spot_check import describe_model, shown_tally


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
    others: Counter[str]  # the remaining scores, by `Given.who`; "" for answers without one
    by_model: int
    models: list[str]
    waiting: int
    tallies: list[Tally]  # of every spot check, whatever became of it
    bound: tuple[Tally, Bound] | None


class GradingRecord(NamedTuple):
    finish: Freeze | None
    times_finished: int
    changed_since: int
    students: int
    questions: list[QuestionRecord]


def record_of(project: Project, queue: ReadingQueue) -> GradingRecord:
    found = frozen_and_current(project, queue)
    scores = found.frozen.scores if found.frozen else found.present
    return GradingRecord(
        found.frozen,
        len(project.records(FINISH)),
        len(found.differences()),
        len(scores.counting),
        [_question(project, queue, scores, n, found.frozen is not None) for n in scores.questions],
    )


def _question(
    project: Project, queue: ReadingQueue, scores: ClassScores, number: int, is_frozen: bool
) -> QuestionRecord:
    given = scores.counted(number)
    of_model = [each for each in given if each.way == MODEL]
    tallies = [shown_tally(project, number, check) for check in checks(project, number)]
    known = {
        own["revision"]: own.get("models", {}).get(str(number)) for own in project.records(FINISH)
    }
    known |= {tally.check.start.revision: tally.check.start.model for tally in tallies}
    models = [
        known.get(revision) or ("Not recorded." if is_frozen else describe_model(queue, number))
        for revision in sorted({each.revision for each in of_model})
    ]
    return QuestionRecord(
        number,
        project.settings(number),
        len(given),
        _people(given),
        Counter(each.who for each in given if each.way not in (READ, COPY, GROUP, MODEL)),
        len(of_model),
        list(dict.fromkeys(models)),
        sum(each.waits for each in given),
        tallies,
        _bound(scores, number, tallies, is_frozen) if of_model else None,
    )


def _people(given: list[Given]) -> list[GraderWork]:
    by_grader = defaultdict(list)
    for each in given:
        if each.way in (READ, COPY, GROUP):
            by_grader[each.grader].append(each)
    people = []
    for grader, own in by_grader.items():
        ways, times = Counter(each.way for each in own), [each.time for each in own]
        people.append(
            GraderWork(grader, ways[READ], ways[COPY], ways[GROUP], min(times), max(times))
        )
    return sorted(people, key=lambda work: work.first)


def _bound(
    scores: ClassScores, number: int, tallies: list[Tally], is_frozen: bool
) -> tuple[Tally, Bound] | None:
    """A check that was set aside after the freezing still speaks for the frozen scores."""
    positions = [own[number] for own in scores.counting if number in own]
    given = {position: scores.questions[number][position] for position in positions}
    unread = {at: each.score for at, each in given.items() if each.way in (MODEL, "")}
    bounds = [
        (tally, bound_of(tally, unread, len(positions)))
        for tally in tallies
        if tally.drawn and (check := tally.check).fits_scale
        if check.ended is None or (is_frozen and check.ended >= scores.revision)
    ]
    return min(bounds, key=lambda pair: pair[1].most_wrong, default=None)
