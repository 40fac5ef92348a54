"""Freezes a class's scores, after which the model changes none of them."""

from typing import NamedTuple

import msgspec

from ...datasets.results import MODEL
from ...support.errors import ShortscoreError
from ..finishing.given import ClassScores, Given
from ..finishing.present import present_scores
from ..reading.queue import ReadingQueue
from ..store.log import FINISH, Conflict, now
from ..store.project import Project
from .checks import current_check
from .spot_check import describe_model

REPLACED = "replaced scores"


class Freeze(NamedTuple):
    time: str
    grader: str
    scores: ClassScores


class Difference(NamedTuple):
    """None stands for an answer that did not count then, or does not now."""

    student: int
    number: int
    before: Given | None
    after: Given | None


class FrozenAndCurrent(NamedTuple):
    frozen: Freeze | None
    present: ClassScores

    def differences(self) -> list[Difference]:
        """A flagged score that has been read since is one too, since a total waited for it."""
        if not self.frozen:
            return []
        found = []
        for student in range(len(self.present.counting)):
            before, after = self.frozen.scores.of(student), self.present.of(student)
            for number in sorted(before.keys() | after.keys()) if before != after else ():
                old, new = before.get(number), after.get(number)
                if not (old and new and (old.score, old.waits) == (new.score, new.waits)):
                    found.append(Difference(student, number, old, new))
        return found


def frozen_and_current(
    project: Project, queue: ReadingQueue, *, rescore: bool = False
) -> FrozenAndCurrent:
    """With `rescore`, the present scores are those of the model as it is now."""
    frozen = last_freeze(project)
    kept = frozen.scores if frozen and not rescore else None
    return FrozenAndCurrent(frozen, present_scores(project, queue, kept))


def freeze_scores(
    project: Project, queue: ReadingQueue, seen: int | None = None, *, rescore: bool = False
) -> None:
    """Freeze the scores, or take in the differences. `seen` is the revision that was shown."""
    if not project.is_set_up:
        raise ShortscoreError("Confirm the set-up before you finish.")
    frozen, scores = frozen_and_current(project, queue, rescore=rescore)
    models = {
        str(number): describe_model(queue, number)
        for number, own in scores.questions.items()
        if any(given.way == MODEL and given.revision == scores.revision for given in own)
    }
    with project.together():
        if project.revision != scores.revision or seen not in (None, scores.revision):
            raise Conflict(
                "A grade changed in the meantime, so nothing was frozen. Load the page again."
            )
        # The scores are a record of their own, so that only the latest are ever read.
        kind = f"{FINISH} {len(project.records(FINISH)) + 1}"
        project.add_record(kind, None, msgspec.to_builtins(scores))
        about = {"time": now(), "grader": project.grader, "revision": scores.revision}
        project.add_record(FINISH, None, about | {"models": models})
        for number in scores.questions:
            if frozen and (replaced := _replaced(frozen, scores, number)):
                project.add_record(REPLACED, number, {"time": frozen.time, "scores": replaced})


def last_freeze(project: Project) -> Freeze | None:
    if not (finishes := project.records(FINISH)):
        return None
    (stored,) = project.records(f"{FINISH} {len(finishes)}")
    scores = msgspec.convert(stored, ClassScores, str_keys=True)
    return Freeze(finishes[-1]["time"], finishes[-1]["grader"], scores)


def earlier_scores(
    project: Project, found: FrozenAndCurrent, number: int, position: int
) -> list[tuple[str, Given]]:
    """The scores that an answer was frozen at and then lost, each with the freezing's time."""
    earlier = [
        (record["time"], msgspec.convert(record["scores"][str(position)], Given))
        for record in project.records(REPLACED, number)
        if str(position) in record["scores"]
    ]
    if found.frozen and (given := _replaced(found.frozen, found.present, number).get(position)):
        earlier.append((found.frozen.time, given))
    return earlier


def can_rescore(project: Project, present: ClassScores) -> bool:
    """Whether a model has learned more since it gave a score that no spot check holds."""
    for number, scores in present.questions.items():
        given_at = [given.revision for given in scores if given.way == MODEL]
        history = project.history(number) if given_at and not current_check(project, number) else []
        if history and history[-1].action > min(given_at):
            return True
    return False


def _replaced(frozen: Freeze, present: ClassScores, number: int) -> dict[int, Given]:
    pairs = zip(frozen.scores.questions.get(number, ()), present.questions[number], strict=False)
    return {at: old for at, (old, new) in enumerate(pairs) if old.score not in (None, new.score)}
