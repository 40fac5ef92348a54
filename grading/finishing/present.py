"""The scores that freezing would keep: a person's, else what is frozen, else the model's."""

from ...datasets.results import MODEL, PERSON, Scored
from ..audit.checks import current_check
from ..audit.spot_check import signed_scores
from ..reading.queue import ReadingQueue
from ..scoring import score_of_empty
from ..store.project import Project
from .given import COPY, EARLIER, EMPTY, ClassScores, Given, from_log

NO_MARK = Given(None, reason="the export has no mark for it")


def present_scores(
    project: Project, queue: ReadingQueue, frozen: ClassScores | None
) -> ClassScores:
    """It waits for a model only where an answer has no other score."""
    revision = project.revision
    questions = {
        number: present_in(project, queue, number, frozen)
        for number in project.numbers(("grade", "keep"))
    }
    students = project.students({n: [each.score for each in own] for n, own in questions.items()})
    return ClassScores(questions, [student.answers for student in students], revision)


def present_in(
    project: Project,
    queue: ReadingQueue,
    number: int,
    frozen: ClassScores | None,
    wait: bool = True,
) -> list[Given]:
    """One for each of a question's answers."""
    revision = project.revision
    keys, in_force = project.question(number).keys, project.in_force(number)
    graded = dict(zip(in_force, from_log(project, number, in_force.values()), strict=True))
    if project.settings(number).use == "keep":
        marks = _blanks(project, number) | graded if graded else {}
        return [marks.get(position, NO_MARK) for position in range(len(keys))]
    check = current_check(project, number)
    signed = {keys[each.position]: each.score for each in check.start.order} if check else {}
    scale = project.settings(number).scale
    still_frozen = {
        position: given
        for position, given in enumerate(frozen.questions.get(number, ()) if frozen else ())
        if given.score is not None and not given.is_own
        if scale and scale.find(given.score) is not None
        # A later spot check's bound is about its own scores.
        if given.way != MODEL or signed.get(keys[position], given.score) == given.score
    }
    held = _blanks(project, number) | still_frozen | graded
    if len(held) == len(keys):
        return [held[position] for position in range(len(keys))]
    originals = {(keys[at], given.score): given for at, given in graded.items()}
    # A late answer gets the frozen score of an identical one, and not the newer model's.
    twins = {keys[at]: given for at, given in held.items() if given.way == MODEL}
    scores = zip(keys, signed_scores(project, queue, number, wait), strict=False)
    return [
        held.get(position)
        or twins.get(key)
        or _unread(
            scored,
            originals.get((key, scored.score)),
            check.start.revision if check and key in signed else revision,
        )
        for position, (key, scored) in enumerate(scores)
    ]


def _blanks(project: Project, number: int) -> dict[int, Given]:
    """Points for one empty answer, such as for work on paper, are no points for the others."""
    question, scale = project.question(number), project.settings(number).scale
    if not scale:
        return {}
    score, confidence, reason, _ = score_of_empty(scale)
    empty = {at for at, key in enumerate(question.keys) if not key} - question.damaged
    return dict.fromkeys(empty, Given(score, EMPTY, reason=reason, confidence=confidence))


def _unread(scored: Scored, original: Given | None, revision: int) -> Given:
    score, confidence, reason, scored_by = scored
    given = Given(score, reason=reason, confidence=confidence, revision=revision)
    if scored_by == PERSON and original:
        return given._replace(way=COPY, grader=original.grader, time=original.time)
    if scored_by == PERSON:
        return given._replace(way=EARLIER)
    return given._replace(way=scored_by)
