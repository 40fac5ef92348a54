"""A project's file as it is now, kept in memory and brought up to date from the log's tail."""

import sqlite3

import msgspec

from ...datasets.question import Question
from ...datasets.scale import Score
from ...formats.answers.answer_file import AnswerFile
from ..students import Student
from .format import StoredFile, StoredSetUp, file_from, set_up_from, stored_file, stored_set_up
from .log import OTHER_ANSWERS, SET_UP, Log, append
from .settings import Examples, SetUp

ANSWERS, EXAMPLES = "answers", "examples"


class ProjectState:
    """Raises LookupError or TypeError where the file's parts do not fit together."""

    def __init__(
        self, connection: sqlite3.Connection, earlier: "ProjectState | None" = None
    ) -> None:
        def document(name: str) -> bytes:
            found = connection.execute("SELECT json FROM documents WHERE name = ?", (name,))
            return bytes(found.fetchone()[0])

        self.versions = _versions(connection)
        if earlier and earlier.versions[ANSWERS] == self.versions[ANSWERS]:
            self.file: AnswerFile = earlier.file
        else:
            answers = msgspec.json.decode(document(ANSWERS), type=StoredFile)
            self.file = file_from(answers)
        set_up = msgspec.json.decode(document(SET_UP), type=StoredSetUp)
        self.set_up = set_up_from(set_up)
        if [own.id for own in set_up.questions] != [own.id for own in self.file.questions]:
            raise LookupError
        last = connection.execute("SELECT max(id) FROM actions WHERE how = ?", (OTHER_ANSWERS,))
        self.positions_since: int = last.fetchone()[0] or 0
        self.examples = msgspec.json.decode(document(EXAMPLES), type=Examples)
        self.log = Log()
        self.grades: list[list[Score | None]] = [list(q.grades) for q in self.file.questions]
        self.students: list[Student] | None = None
        self._questions: dict[int, Question] = {}

    def caught_up(self, connection: sqlite3.Connection) -> "ProjectState":
        (revision,) = connection.execute("SELECT max(id) FROM actions").fetchone()
        if revision == self.log.revision:
            return self
        state = self if _versions(connection) == self.versions else ProjectState(connection, self)
        if revision < max(state.versions.values()):
            raise LookupError
        for entry in state.log.catch_up(connection, revision):
            if min(entry.number, entry.position) < 0 or isinstance(entry.score, bytes):
                raise LookupError
            state.grades[entry.number][entry.position] = entry.score
            state._questions.pop(entry.number, None)
        return state

    def question(self, number: int) -> Question:
        """The same object until a grade or the set-up changes."""
        if number not in self._questions:
            plain = self.file.questions[number]
            question = self.set_up.questions[number].applied_to(plain)
            self._questions[number] = question.changed(
                grades=list(self.grades[number]), examples=self.examples.get(plain.id, ())
            )
        return self._questions[number]


def store(
    connection: sqlite3.Connection,
    grader: str,
    *,
    file: AnswerFile | None = None,
    set_up: SetUp | None = None,
    examples: Examples | None = None,
) -> None:
    action = append(connection, SET_UP, grader)
    documents = {
        ANSWERS: stored_file(file) if file else None,
        SET_UP: stored_set_up(set_up) if set_up else None,
        EXAMPLES: examples,
    }
    for name, value in documents.items():
        if value is not None:
            row = name, action, msgspec.json.encode(value)
            connection.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", row)


def _versions(connection: sqlite3.Connection) -> dict[str, int]:
    return dict(connection.execute("SELECT name, action FROM documents"))
