"""A project's scores and totals: its log, spot checks and models, fed to the one core."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..datasets.results import HELD_BACK, Origin, Scored, Scores
from ..formats.answers.answer_file import AnswerFile
from .audit.checks import current_check
from .audit.decisions import frozen_now
from .reading.queue import ReadingQueue
from .scores import ByText, Propose, resolve
from .store.log import EXPORT, LogEntry
from .store.project import Project
from .store.settings import Grade
from .totals import ClassScores, ClassTotals, add_up


def question_scores(
    queue: ReadingQueue, number: int, frozen: ClassScores | None = None, *, wait: bool = True
) -> list[Scored]:
    """One for each answer. Without `wait`, the model's may be a few grades behind.

    `frozen` is the last freeze's, or None to let the model score again. Every score of the model
    starts as held back, and a freeze keeps that, so only its question's risk can let it go.
    """
    revision = queue.project.revision

    def propose(_: Counter[str]) -> ByText:
        proposed = queue.proposals(number, wait=wait)
        return {
            key: own._replace(review_reason=own.review_reason or HELD_BACK, revision=revision)
            for key, own in proposed.items()
        }

    scores = resolved(queue.project, number, propose, frozen)
    if not any(own.is_held for own in scores):
        return scores
    return list(map(queue.progress(number, rescore=not frozen).released, scores))


def resolved(
    project: Project,
    number: int,
    propose: Propose | None,
    frozen: ClassScores | None,
    supposing: Mapping[int, Grade] | None = None,
) -> list[Scored]:
    """With the model's scores from `propose`, and `supposing` these grades, by position."""
    with project.using():
        question, in_force = project.question(number), project.in_force(number)
        grades = dict(zip(in_force, logged(project, number, in_force.values()), strict=True))
        check = current_check(project, number)
    for at, (score, ticks) in (supposing or {}).items():
        grades[at] = Scored(score, origin=Origin.READ, is_own=True, ticks=ticks)
        if score is None:
            del grades[at]
    return resolve(
        question,
        grades,
        propose,
        frozen=frozen_now(project, number, frozen),
        checked=check.scores(question.keys) if check else {},
        watch_words=project.options.watch_words,
    )


def class_scores(
    queue: ReadingQueue, frozen: ClassScores | None = None, *, wait: bool = True
) -> ClassScores:
    """Of every question that is not left out."""
    project, revision = queue.project, queue.project.revision
    numbers = project.numbers(("grade", "keep"))
    questions = {number: question_scores(queue, number, frozen, wait=wait) for number in numbers}
    students = project.students(questions)
    return ClassScores(questions, [student.answers for student in students], revision)


def project_totals(project: Project, scores: ClassScores) -> ClassTotals:
    """With the latest comments, which are never frozen."""
    file, attempt = file_for(project, scores), project.options.attempt
    comments = {number: project.comments(number) for number in scores.questions}
    return add_up(file, project.students(), scores, attempt, comments)


def file_for(project: Project, scores: ClassScores) -> AnswerFile:
    """With the key points that these scores were given by, in their latest words."""
    file = project.file()
    questions = list(file.questions)
    for number, now in enumerate(project.options.questions):
        then, settings = now.as_of(scores.revision), now
        if then.key_points and then.key_points.worths != (now.key_points and now.key_points.worths):
            settings = then
        if settings.key_points:  # a score above the cap may have been regraded since
            given = {own.score for own in scores.questions.get(number, ())}
            scale = settings.key_points.scale(own for own in given if isinstance(own, int | float))
            questions[number] = settings.applied_to(questions[number]).changed(declared_scale=scale)
    return replace(file, questions=questions)


def logged(project: Project, number: int, entries: Iterable[LogEntry]) -> Scores:
    """Entries of the log as grades, each with how it was given."""
    keys = project.question(number).keys
    read = {e.action: keys[e.position] for e in project.history(number) if e.was_read}

    def origin(entry: LogEntry) -> Origin:
        if entry.how == EXPORT:
            return Origin.FILE
        if entry.was_read:
            return Origin.READ
        return Origin.COPY if keys[entry.position] == read[entry.action] else Origin.GROUP

    return [
        Scored(e.score, 1.0, "", origin(e), e.grader, e.time, is_own=True, ticks=e.ticks)
        for e in entries
    ]
