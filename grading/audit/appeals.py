"""What an appeal asks: why an answer has its score, and which others are like it."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ...datasets.results import Origin, Scored, Scores
from ...datasets.scale import Score, score_name
from ...scorer.explaining import Explanation, explain
from ...scorer.model import QuestionModel
from ..project_scores import logged
from ..reading.answers import DistinctAnswers, Snapshot
from ..reading.fits import FitResult, fit_question
from ..reading.likeness import Span
from ..reading.queue import ReadingQueue
from ..store.log import LogEntry
from ..store.project import Project


class Reasons(NamedTuple):
    explanation: Explanation | None  # None where no model gives that score any more
    has_learned_since: bool
    changed: dict[str, Score | None]  # the present grades of those it rests on, where they differ


class GradeStep(NamedTuple):
    entry: LogEntry
    given: Scored
    read: str  # the answer that the person had before them


class RegradeCandidate(NamedTuple):
    """Identical answers that have the same score."""

    positions: list[int]
    differences: list[Span]
    is_identical: bool  # to the answer that was regraded
    given: Scored
    offered: Scored  # what they would get


def reasons_for(project: Project, number: int, position: int, given: Scored) -> Reasons:
    """Of the model that gave the score, which is trained again on the grades that it had then."""
    question, history = project.question(number), project.history(number)
    then = [entry for entry in history if entry.action <= given.revision]
    has_learned = len(then) < len(history)
    last = then[-1].action if then else 0
    fit, model = _model_at(project, number, last, len(question.texts), project.set_up_revision)
    scored = fit.scores.get(fit.snapshot.answers.rows[position])
    if not model or not scored or score_name(scored.score or 0) != score_name(given.score or 0):
        return Reasons(None, has_learned, {})
    (explanation,) = explain(model, fit.snapshot.question, [question.texts[position]])
    earlier = zip(question.keys, fit.snapshot.question.grades, question.grades, strict=True)
    resting = {(each.text, each.grade) for each in explanation.rests_on}
    changed = {key: new for key, old, new in earlier if (key, old) in resting and old != new}
    return Reasons(explanation, has_learned, changed)


def steps_of(project: Project, number: int, position: int) -> list[GradeStep]:
    """Every grade that an answer was given, and every undo, the oldest first."""
    texts, entries = project.question(number).texts, project.history(number, position)
    read = {entry.action: entry.position for entry in project.history(number) if entry.was_read}
    return [
        GradeStep(entry, given, texts[position if entry.was_read else read[entry.action]])
        for entry, given in zip(entries, logged(project, number, entries), strict=True)
    ]


def regrade_candidates(
    queue: ReadingQueue, number: int, position: int, scores: Scores, changed: set[int]
) -> list[RegradeCandidate]:
    """The answers like this one that its regrade would change, the most similar first.

    Where it `changed` the ticks of some key points, those with another text keep their other ticks.
    """
    question, regraded, found = queue.project.question(number), scores[position], []

    def offered(at: int) -> Scored:
        own, is_other = scores[at], question.keys[at] != question.keys[position]
        if not (is_other and changed and own.ticks and (new := regraded.ticks)):
            return regraded
        kept = own.ticks._replace(made=own.ticks.made - changed, judged=own.ticks.judged - changed)
        return own._replace(ticks=kept.completed(new)).under(question.key_points)

    def grade(own: Scored) -> tuple[str, list[int]]:
        return str(own.score), sorted(own.ticks.made if own.ticks else ())

    def kind(at: int) -> tuple[object, bool]:
        return grade(scores[at]), scores[at].origin == Origin.MODEL

    for close in queue.like(number, position):
        others = [at for at in close.positions if grade(scores[at]) != grade(offered(at))]
        for _, group in groupby(sorted(others, key=kind), kind):
            own = list(group)
            given, is_identical = scores[own[0]], question.keys[own[0]] == question.keys[position]
            found.append(
                RegradeCandidate(own, close.differences, is_identical, given, offered(own[0]))
            )
    return found


@lru_cache(maxsize=20)
def _model_at(
    project: Project, number: int, action: int, answers: int, _set_up_revision: int
) -> tuple[FitResult, QuestionModel | None]:
    worth, history = project.settings(number).worth, project.history(number)
    given = {e.position: worth(e.score, e.ticks) for e in history if e.action <= action}
    then = project.question(number).changed(
        grades=[given[at][0] if at in given else None for at in range(answers)],
        ticks={at: ticks for at, (_, ticks) in given.items() if ticks},
    )
    snapshot = Snapshot(
        DistinctAnswers(then, project.counted(number), project.options.watch_words), then
    )
    if any(grade is not None and then.scale().find(grade) is None for grade in then.grades):
        return FitResult(snapshot), None
    return fit_question(snapshot)
