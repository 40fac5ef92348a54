"""What a newer export holds that a project lacks, and what it holds differently."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ...datasets.question import same_questions
from ...formats.answer_file import AnswerFile
from ...formats.column_names import header_clues
from ...formats.quiz_systems.canvas import CANVAS
from ...formats.tables.reading import read_table
from ...support.errors import ShortscoreError
from ...support.notes import quiet
from .export_marks import marks
from .settings import SetUp
from .students import NO_ID, attempt_numbers
from .understanding import understood


class Row(NamedTuple):
    """One submission: a student's attempt, or in a plain table one answer."""

    row: int
    id: str  # "" where the file does not say whose it is
    slot: object  # two rows of one student with the same slot stand for the same submission
    written: tuple[tuple[str, str], ...]  # each question's id, with the answer
    marks: object


@dataclass
class Comparison:
    newer: AnswerFile
    names: dict[str, str]  # the newer export's name for each of the project's questions it has
    new: list[Row] = field(default_factory=list)  # of students whom the project lacks
    further: list[Row] = field(default_factory=list)  # of students whom it has
    changed: list[Row] = field(default_factory=list)
    same: int = 0
    remarked: int = 0  # of the same, those with other marks
    missing: int = 0  # the project's, which the newer export lacks


def read_newer(source: object, file: AnswerFile, set_up: SetUp) -> AnswerFile:
    """As the project's own file was read, and with students known by the same column."""
    table = read_table(source, header_clues(set_up.columns.values()), set_up.encoding)
    id = "" if file.layout.id is None else file.table.header[file.layout.id]
    if id and not table.named(id):
        raise ShortscoreError(
            f"{table.name} has no column '{id}', by which this project knows its students. "
            f"Download it in the same way as {file.name}."
        )
    with quiet():
        newer = understood(table, set_up.columns | {"id": id}, set_up.hint_column)
    if newer.layout.system != file.layout.system:
        raise ShortscoreError(
            f"{table.name} is another kind of file than {file.name}. Download it in the same way."
        )
    return newer


def compare(file: AnswerFile, newer: AnswerFile) -> Comparison:
    names = _names(file, newer)
    found = Comparison(newer, names)
    own = _rows(file, {id: id for id in names})
    twins: dict[object, list[Row]] = defaultdict(list)
    for row in reversed(own):
        twins[row.id, row.slot, row.written].append(row)
    others = []
    for row in _rows(newer, names):
        if same := twins[row.id, row.slot, row.written]:
            found.same += 1
            found.remarked += same.pop().marks != row.marks
        else:
            others.append(row)
    left: dict[object, list[Row]] = defaultdict(list)
    for row in (row for rows in twins.values() for row in rows):
        left[row.id, row.slot].append(row)
    known = {id for question in file.questions for id in question.ids}
    for row in others:
        if not row.id or row.id not in known:
            found.new.append(row)
        elif (earlier := left[row.id, row.slot]) and earlier.pop().written:
            found.changed.append(row)
        else:  # also where the first export caught the student before anything was written
            found.further.append(row)
    found.missing = sum(map(len, left.values()))
    return found


def _names(file: AnswerFile, newer: AnswerFile) -> dict[str, str]:
    """Canvas heads a question `123: Why?`, and the number stays when its wording is mended."""
    if file.layout.system == CANVAS:
        theirs = {name.partition(":")[0]: name for name in newer.places}
        names = {id: theirs[n] for id in file.places if (n := id.partition(":")[0]) in theirs}
        if names and len(theirs) == len(newer.places):
            return names
    return same_questions(list(file.places), list(newer.places), newer.name)


def _rows(file: AnswerFile, names: dict[str, str]) -> list[Row]:
    by_id, tries = {q.id: q for q in file.questions}, attempt_numbers(file.table)
    cells = defaultdict(list)
    for id, name in names.items():
        question = by_id[name]
        columns = file.places[name].rows, question.ids, question.keys, marks(file, question)
        for row, who, key, mark in zip(*columns, strict=True):
            cells[row].append((who, id, key, mark))
    rows = []
    for row, own in sorted(cells.items()):
        who, first, *_ = own[0]
        rows.append(
            Row(
                row,
                "" if file.layout.id is None or who.casefold() in NO_ID else who,
                (tries[row], None if file.layout.system else first),
                tuple((id, key) for _, id, key, _ in own if key),
                [mark for *_, mark in own],
            )
        )
    return rows
