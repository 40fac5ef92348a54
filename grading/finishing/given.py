"""Every score of a class at one moment, and who gave each."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ...datasets.results import MODEL, PERSON, Scored
from ...datasets.scale import Score
from ..store.log import EXPORT, UNDO, LogEntry
from ..store.project import Project

READ, COPY, GROUP = "read", "as a copy", "in a group"
EARLIER, EMPTY = "earlier class", "empty"


class Given(NamedTuple):
    """One answer's score."""

    score: Score | None
    way: str = ""  # READ, COPY or GROUP by a person; EXPORT, EARLIER, EMPTY or MODEL
    grader: str = ""
    time: str = ""
    reason: str = ""  # why it waits for a review
    confidence: float | None = None
    is_own: bool = False  # the log has a grade for this very answer
    revision: int = 0  # the project's, when the model gave it

    @property
    def waits(self) -> bool:
        """Flagged or missing, and read by nobody. Mere doubt holds nothing up."""
        return self.score is None or bool(self.reason)

    @property
    def scored(self) -> Scored:
        scored_by = MODEL if self.way in (MODEL, EMPTY) else PERSON if self.way else ""
        return Scored(self.score, self.confidence, self.reason, scored_by)

    @property
    def who(self) -> str:
        person = f"a person ({self.grader})" if self.grader else "a person"
        return {
            READ: person,
            COPY: f"{person}, with an identical answer",
            GROUP: f"{person}, in a group",
            EXPORT: "the export",
            EARLIER: "a person, in an earlier class",
            EMPTY: "the rule for empty answers",
            MODEL: "the model",
        }.get(self.way, "")


class ClassScores(Struct):
    """By question number, without those that are skipped."""

    questions: dict[int, list[Given]]
    counting: list[dict[int, int]]  # for each student, the positions of the answers that count
    revision: int

    def of(self, student: int) -> dict[int, Given]:
        """There is none for a question that the student was never shown."""
        answers = self.counting[student] if student < len(self.counting) else {}
        return {n: own[answers[n]] for n, own in self.questions.items() if n in answers}

    def counted(self, number: int) -> list[Given]:
        return [self.questions[number][own[number]] for own in self.counting if number in own]


def from_log(project: Project, number: int, entries: Iterable[LogEntry]) -> list[Given]:
    keys = project.question(number).keys
    was_read = {e.action: keys[e.position] for e in project.history(number) if e.was_read}

    def way(entry: LogEntry) -> str:
        if entry.how in (EXPORT, UNDO):
            return entry.how
        if entry.was_read:
            return READ
        return COPY if keys[entry.position] == was_read[entry.action] else GROUP

    return [Given(e.score, way(e), e.grader, e.time, "", 1.0, True) for e in entries]
