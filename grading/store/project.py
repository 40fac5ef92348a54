"""One class's grading, safe for several threads and processes."""

import os
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from ...datasets.question import Question
from ...datasets.results import Scored
from ...datasets.rubric import Rubric, Ticks
from ...datasets.scale import Score
from ...formats.answers.answer_file import AnswerFile
from ...formats.answers.reading import ReadOptions
from ...support.files import OWNER_ONLY, cache_folder
from ...support.messages import ShortscoreError, counted, note, some_of
from ..attempts import AttemptFacts
from ..students import ScoresByNumber, Student, find_students
from ..totals import ClassScores
from . import key_points, setting_up
from .database import Damage, Database, new_file
from .log import SET_UP, UNDO, Conflict, How, LogEntry, append, now
from .records import Comment, Finish, FrozenScores, Grader, OfClass, OfQuestion, Record, ScaleChange
from .setting_up import export_grades
from .settings import QuestionSettings, SetUp, Use
from .state import ProjectState, store

MAX_COMMENT_CHARACTERS = 20_000
Kept = TypeVar("Kept", bound=OfClass | OfQuestion)


class _Rehearsed(Exception):
    """It rolls a transaction back."""


class Project:
    """Every write is on disk when its call returns, and every read sees others' writes.

    A question goes by its number from 0, and an answer by its position in the question. Once a
    person has graded anything, neither ever changes.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        self._database = Database(path)
        self._state: ProjectState | None = None
        self._connections, self._replacements = self._database.connections, 0
        try:
            names = self.records(Grader)
        except BaseException:
            self.close()
            raise
        own = [each.name for each in names if each.account and each.account == _account()]
        self._grader = own[-1] if own else ""

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, migrate: bool = False) -> Self:
        """Reading leaves a file of an older format as it is. The first write migrates it.

        So does `migrate`, where the file can be written.
        """
        project = cls(Path(path))
        try:
            with project.using(writes=migrate and project._database.is_older):
                pass
        except ShortscoreError as error:
            note(f"{error} Until then you can read this project, but not change it.")
        return project

    @classmethod
    def create(
        cls, path: str | os.PathLike[str], source: object, options: ReadOptions | None = None
    ) -> Self:
        """From a path, a DataFrame, a corpus or an `AnswerFile`. It never replaces a file.

        Give the path, and not what `read_answers` makes of it: what that would stop on, such as
        unclear columns or zeros, is then left for the set-up to ask.
        """
        options = options or ReadOptions()
        file = setting_up.read_to_start(source, options)
        with (
            new_file(Path(path)) as draft,
            closing(Database(draft)) as database,
            database.transaction(writes=True) as connection,
        ):
            setting_up.start(connection, file, options)
        return cls.open(path)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def grader(self) -> str:
        """The person at work. The next opening in the same account starts with the same name."""
        return self._grader

    @grader.setter
    def grader(self, name: str) -> None:
        if name != self._grader:
            self.add_record(Grader(name, _account(create=True)))
            self._grader = name

    @property
    def other_grader(self) -> str:
        """While the person at work has no name: the last one that was given elsewhere."""
        names = [] if self._grader else self.records(Grader)
        return names[-1].name if names else ""

    @property
    def replacements(self) -> int:
        """How often a backup or another copy was put over the file while it was open."""
        if self._database.was_written_by_others or self._connections != self._database.connections:
            self._now()
        return self._replacements

    @property
    def revision(self) -> int:
        """Grows with every grade, undo and change of the set-up or the answers."""
        return self._now().log.revision

    @property
    def options(self) -> SetUp:
        return self._now().set_up

    @property
    def is_set_up(self) -> bool:
        return self.options.is_confirmed

    @property
    def set_up_revision(self) -> int:
        return self._now().versions[SET_UP]

    def set_up(
        self, options: SetUp | None = None, settings: Sequence[QuestionSettings] | None = None
    ) -> None:
        """Confirm the set-up. What is not given stays as it is, and so do the columns."""
        with self.using(writes=True) as (connection, state):
            new = options or state.set_up
            questions = new.questions if settings is None else tuple(settings)
            new = replace(new, questions=questions, is_confirmed=True)
            self._record_scales(questions)
            setting_up.change(connection, state, new, self.grader)

    def set_key_points(self, number: int, rubric: Rubric | None) -> None:
        """Rescore every answer by its ticks. New key points are numbered from `next_key_point`."""
        with self.using(writes=True) as (connection, state):
            questions, old = list(state.set_up.questions), self.settings(number)
            if rubric != old.key_points:
                new = key_points.settings_with(state, number, rubric, self.grader)
                questions[number] = new
                self._record_scales(questions)
                set_up, examples = replace(state.set_up, questions=(*questions,)), state.examples
                if old.id in examples and not new.is_on_scale_of(old):
                    now = zip(examples[old.id], state.examples_under(new), strict=True)
                    examples = examples | {old.id: [own for own, (*_, ticks) in now if ticks]}
                store(connection, self.grader, set_up=set_up, examples=examples)

    def _record_scales(self, questions: Sequence[QuestionSettings]) -> None:
        """Before they take effect, so that frozen scores which are for another scale lapse."""
        state = self._now()
        for number, (old, own) in enumerate(zip(state.set_up.questions, questions, strict=False)):
            if state.frozen and not own.is_on_scale_of(old):
                self.add_record(ScaleChange(state.log.revision, old.out_of), number)

    def settings(self, number: int) -> QuestionSettings:
        return self.options.questions[number]

    def numbers(self, use: Use | Sequence[Use] | None = None) -> list[int]:
        """Of the questions with that use, or of all."""
        return [n for n, own in enumerate(self.options.questions) if not use or own.use in use]

    def question(self, number: int) -> Question:
        """With the current grades. It is the same object until something in it changes."""
        with self.using() as (_, state):
            return state.question(number)

    def file(self) -> AnswerFile:
        """The stored table, with every question and its current grades."""
        with self.using() as (_, state):
            return replace(state.file, questions=list(map(state.question, self.numbers())))

    def students(self, scores: ScoresByNumber | None = None) -> list[Student]:
        """The best attempt is judged by `scores`, by question number, or else by the grades."""
        with self.using() as (_, state):
            if state.set_up.attempt != "best":
                state.students = state.students or find_students(
                    state.file, state.set_up.attempt, {}, state.set_up.told
                )
                return state.students
            numbers = self.numbers(("grade", "keep"))
            scores = scores or {n: list(map(Scored, state.grades[n])) for n in numbers}
            return find_students(self.file(), "best", scores, state.set_up.told)

    def counted(self, number: int) -> list[bool]:
        """Which answers need a score. Where the best attempt counts, any of them may be it."""
        with self.using() as (_, state):
            positions = range(len(state.grades[number]))
            if state.set_up.attempt == "best":
                unfinished, question = AttemptFacts(state.file).unfinished, self.settings(number)
                return [row not in unfinished for row in state.file.places[question.id].rows]
            counting = {student.answers.get(number) for student in self.students()}
            return [position in counting for position in positions]

    def grade(
        self,
        number: int,
        positions: Sequence[int],
        score: Score | None = None,
        *,
        ticks: Ticks | None = None,
        how: How = "read",
        grader: str | None = None,
        suggested: Score | None = None,
        seen: int | None = None,
    ) -> int:
        """Log one action, and return its id. The first position is the answer that was read.

        `ticks` give the score unless they are overridden. `grader` defaults to the person at work.
        `seen` is the caller's `revision`: another grade given since then raises `Conflict`.
        """
        with self.using(writes=True) as (connection, state):
            positions = _checked(state, number, positions)
            if seen is not None and self.graded_otherwise(number, positions, score, seen, ticks):
                raise Conflict(
                    "This answer was graded in another window in the meantime, so your grade was "
                    "not saved. Look at that grade, and change it if you disagree."
                )
            grade = key_points.grade_to_log(state.question(number), score, ticks)
            who = self.grader if grader is None else grader
            return append(connection, how, who, number, dict.fromkeys(positions, grade), suggested)

    def graded_otherwise(
        self,
        number: int,
        positions: Sequence[int],
        score: Score | None,
        seen: int,
        ticks: Ticks | None = None,
    ) -> list[int]:
        """Those with a grade from after the revision `seen`, which this one would contradict."""
        with self.using() as (_, state):
            if seen < state.positions_since:
                raise Conflict("The columns were changed in Set-up. Load the page again.")
            newer = [at for at in positions if state.log.changed_at.get((number, at), 0) > seen]
            lost = key_points.contradicted(question := state.question(number), newer, score, ticks)
            return lost or [at for at in newer if at in question.disputes]  # not settled unseen

    def undo(self, action: int) -> int:
        """Bring back the grades from before an action, unless they were changed since."""
        with self.using(writes=True) as (connection, state):
            grades, number = state.log.before(action), state.log.actions[action][0].number
            settings = state.set_up.questions[number]
            worths = (settings.worth(*grade)[0] for grade in grades.values())
            if not all(score is None or settings.allows(score) for score in worths):
                raise ShortscoreError("The earlier grade is no longer on the scale. Give another.")
            undone = append(connection, UNDO, self.grader, number, grades, undoes=action)
            self.question(number)  # refuses a scale of too many levels
            if state.versions[SET_UP] > action and settings.use != "skip":
                with suppress(ShortscoreError):  # the score underneath may be a placeholder by now
                    scores = export_grades(state.file, number, state.set_up)
                    setting_up.log_export(connection, number, scores, self._now())
            return undone

    def history(self, number: int, position: int | None = None) -> list[LogEntry]:
        """The oldest first, with what was undone, and with the totals that ticks gave then."""
        with self.using() as (_, state):
            return [e for e in state.log.entries[number] if position in (None, e.position)]

    def in_force(self, number: int) -> dict[int, LogEntry]:
        """For each graded answer, the entry that gave it its grade, the oldest first.

        Its score and ticks are those under today's key points.
        """
        with self.using() as (_, state):
            return {entry.position: entry for entry in sorted(state.in_force[number].values())}

    def comment(self, number: int, positions: Sequence[int], text: str, grader: str = "") -> None:
        """An empty text takes the comment away."""
        if len(text) > MAX_COMMENT_CHARACTERS:
            raise ShortscoreError(f"Shorten the comment to {MAX_COMMENT_CHARACTERS:,} characters.")
        with self.using(writes=True) as (_, state):
            positions = _checked(state, number, positions)
            self.add_record(Comment(positions, text.strip(), grader or self.grader, now()), number)

    def comments(self, number: int) -> dict[int, str]:
        last = {at: own.text for own in self.records(Comment, number) for at in own.positions}
        return {position: text for position, text in last.items() if text}

    def add_record(self, record: Record, number: int | None = None) -> None:
        with self.using(writes=True) as (connection, _):
            _insert(connection, record.kind, number, record)
            self._now()  # one that does not fit is refused now, and never reaches the file

    def records(self, type: type[Kept], number: int | None = None) -> list[Kept]:
        """The oldest first. Without a number, those of every question and of none."""
        with self.using() as (_, state):
            return [own for own in state.records[type.kind, number] if isinstance(own, type)]

    def finish(self, finish: Finish, scores: ClassScores) -> None:
        with self.using(writes=True) as (connection, _):
            kind = f"{FrozenScores.kind}{len(self.records(Finish)) + 1}"
            _insert(connection, kind, None, FrozenScores.of(scores))
            _insert(connection, finish.kind, None, finish)
            self._now()

    @property
    def frozen_scores(self) -> ClassScores | None:
        with self.using() as (_, state):
            return state.frozen

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the block's writes one: all are kept or none, and nobody writes in between."""
        with self.using(writes=True):
            yield

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """The block's writes meet every refusal that they would, and none of them is kept."""
        with suppress(_Rehearsed), self.together():
            yield
            raise _Rehearsed

    def _now(self) -> ProjectState:
        with self.using() as (_, state):
            return state

    @contextmanager
    def using(self, *, writes: bool = False) -> Iterator[tuple[sqlite3.Connection, ProjectState]]:
        """One transaction, for the modules of this folder."""

        def forget_what_was_not_kept() -> None:
            if self._state and (self._state.log.revision, self._state.last_record) != kept:
                self._state = None

        with self._database.transaction(writes=writes) as connection:
            try:
                self._state = self._caught_up(connection)
            except (LookupError, TypeError):
                raise Damage("its answers, set-up and grades do not fit together") from None
            kept = self._state.log.revision, self._state.last_record
            self._database.on_rollback.append(forget_what_was_not_kept)
            yield connection, self._state

    def _caught_up(self, connection: sqlite3.Connection) -> ProjectState:
        if self._connections != self._database.connections:
            state = ProjectState(connection).caught_up(connection)
            self._connections = self._database.connections
            if not (self._state and state.continues(self._state)):
                self._replacements += 1
                return state
        earlier, self._state = self._state, None  # a failure leaves it half read
        return (earlier or ProjectState(connection)).caught_up(connection)


def _insert(connection: sqlite3.Connection, kind: str, number: int | None, record: Record) -> None:
    row = kind, number, msgspec.json.encode(record)
    connection.execute("INSERT INTO records VALUES (NULL, ?, ?, ?)", row)


def _account(*, create: bool = False) -> str:
    """A random name for this user on this computer, or "" where none can be kept."""
    with suppress(OSError):
        path = cache_folder("page") / "account"
        if create and not path.exists():
            path.touch(OWNER_ONLY)
            path.write_text(secrets.token_hex(8))
        return path.read_text()
    return ""


def _checked(state: ProjectState, number: int, positions: Sequence[int]) -> list[int]:
    count = len(state.grades[number]) if 0 <= number < len(state.grades) else 0
    if not len(positions) or not all(position in range(count) for position in positions):
        raise ShortscoreError("This project has no such answer. Load the page again.")
    return list(dict.fromkeys(map(int, positions)))


@dataclass(frozen=True)
class ProjectFile(AnswerFile):
    watch_words: tuple[str, ...] = ()
    is_finished: bool = False


def read_project(path: Path) -> ProjectFile:
    """The questions that are to be graded, with their settings and people's grades so far."""
    with Project.open(path) as project, project.using():
        file, set_up, numbers = project.file(), project.options, project.numbers("grade")
        is_finished = bool(project.records(Finish))
    if not set_up.is_confirmed or not numbers:
        lack = "has no question to grade" if set_up.is_confirmed else "is not set up yet"
        raise ShortscoreError(f"{path} {lack}. Open it with `shortscore grade`, and go to Set-up.")
    questions = [file.questions[number] for number in numbers]
    answers = sum(len(question.grades) for question in questions)
    graded = answers - sum(question.grades.count(None) for question in questions)
    note(
        f"{path}: {counted(answers, 'answer')} to {counted(len(questions), 'question')}, "
        f"{graded:,} graded (a project)."
    )
    if others := [own.id for own in set_up.questions if own.use != "grade"]:
        note(f"{path}: left out, since its set-up does not grade them: {some_of(others)}.")
    table = replace(file.table, name=str(path), path=path)
    places = {question.id: file.places[question.id] for question in questions}
    return ProjectFile(
        table, file.layout, questions, places, file.spellings, set_up.watch_words, is_finished
    )
