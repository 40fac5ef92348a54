"""Freezes a class's scores, after which the model changes none of them."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ...datasets.results import MODEL, PERSON, Scored
from ...support.errors import ShortscoreError
from ..live import Desk
from ..project import Conflict, Project
from ..project.log import now
from ..review import Review
from ..scoring import score_question
from ..spot_check import current_check, signed_scores
from .given import COPY, EARLIER, EMPTY, ClassScores, Given, from_log

FINISH = "finish"
NO_MARK = Given(None, reason="the export has no mark for it")


class Finish(NamedTuple):
    time: str
    grader: str
    scores: ClassScores


class Difference(NamedTuple):
    """None stands for an answer that did not count then, or does not now."""

    student: int
    number: int
    before: Given | None
    after: Given | None


def finish(project: Project, desk: Desk, seen: int | None = None) -> None:
    """Freeze the scores, or take in the differences. `seen` is the revision that was shown."""
    if not project.is_set_up:
        raise ShortscoreError("Confirm the set-up before you finish.")
    scores = present_scores(project, desk, last_finish(project))
    with project.together():
        if project.revision != scores.revision or seen not in (None, scores.revision):
            raise Conflict("A grade changed in the meantime. Load the page again, and look at it.")
        # The scores are a record of their own, so that only the latest are ever read.
        kind = f"{FINISH} {len(project.records(FINISH)) + 1}"
        project.add_record(kind, None, msgspec.to_builtins(scores))
        about = {"time": now(), "grader": project.grader, "revision": scores.revision}
        project.add_record(FINISH, None, about)


def last_finish(project: Project) -> Finish | None:
    if not (finishes := project.records(FINISH)):
        return None
    (stored,) = project.records(f"{FINISH} {len(finishes)}")
    scores = msgspec.convert(stored, ClassScores, str_keys=True)
    texts = {number: project.question(number).texts for number in project.numbers()}
    for number, own in scores.questions.items():
        if _checksum(texts.get(number, ())[: len(own)]) != scores.checksums[number]:
            return None
    return Finish(finishes[-1]["time"], finishes[-1]["grader"], scores)


def present_scores(project: Project, desk: Desk, frozen: Finish | None) -> ClassScores:
    """What finishing would freeze now: people's grades, else what is frozen, else the model's."""
    revision, earlier = project.revision, frozen.scores.questions if frozen else {}
    questions = {
        number: _present(project, desk, number, earlier.get(number, ()))
        for number in project.numbers(("grade", "keep"))
    }
    students = project.students({n: [each.score for each in own] for n, own in questions.items()})
    checksums = {number: _checksum(project.question(number).texts) for number in questions}
    return ClassScores(questions, [student.answers for student in students], checksums, revision)


def differences(frozen: ClassScores, present: ClassScores) -> list[Difference]:
    """A flagged score that has been read since is one too, since a total waited for it."""

    def effect(given: Given | None) -> object:
        return given and (given.score, given.waits)

    found = []
    for student in range(len(present.counting)):
        before, after = frozen.of(student), present.of(student)
        for number in sorted(before.keys() | after.keys()):
            if effect(before.get(number)) != effect(after.get(number)):
                found.append(Difference(student, number, before.get(number), after.get(number)))
    return found


def _present(project: Project, desk: Desk, number: int, frozen: Sequence[Given]) -> list[Given]:
    question, in_force = project.question(number), project.in_force(number)
    graded = dict(zip(in_force, from_log(project, number, in_force.values()), strict=True))
    held = _still_frozen(project, number, frozen) | graded
    if len(held) == len(question.keys):
        return [held[position] for position in range(len(held))]
    if project.settings(number).use == "grade":
        scores = signed_scores(project, desk, number)
    elif graded:
        scores = score_question(question, None, Review())
    else:
        return [NO_MARK] * len(question.keys)
    originals = {(question.keys[at], given.score): given for at, given in graded.items()}
    # A late answer gets the frozen score of an identical one, and not the newer model's.
    twins = {question.keys[at]: given for at, given in held.items() if given.way == MODEL}
    revision = project.revision
    return [
        held.get(position)
        or twins.get(key)
        or _unread(key, scored, originals.get((key, scored.score)), revision)
        for position, (key, scored) in enumerate(zip(question.keys, scores, strict=True))
    ]


def _still_frozen(project: Project, number: int, frozen: Sequence[Given]) -> dict[int, Given]:
    """Those that the log has no say in. A later spot check's bound is about its own scores."""
    scale, check = project.settings(number).scale, current_check(project, number)
    signed = {each.position: each.score for each in check.start.order} if check else {}
    return {
        position: given
        for position, given in enumerate(frozen)
        if given.score is not None and not given.is_own
        if not scale or scale.find(given.score) is not None
        if signed.get(position, given.score) == given.score
    }


def _unread(key: str, scored: Scored, original: Given | None, revision: int) -> Given:
    score, confidence, reason, scored_by = scored
    given = Given(score, reason=reason, confidence=confidence, revision=revision)
    if scored_by == PERSON and original:
        return given._replace(way=COPY, grader=original.grader, time=original.time)
    if scored_by == PERSON:
        return given._replace(way=EARLIER)
    return given if score is None else given._replace(way=MODEL if key else EMPTY)


def _checksum(texts: Sequence[str]) -> int:
    return zlib.crc32("\0".join(texts).encode())
