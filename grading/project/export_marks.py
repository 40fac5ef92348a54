"""The marks that came with the export, and which of them are grades."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...datasets.question import Question
from ...datasets.scale import Scale, Score
from ...formats.answer_file import AnswerFile, Place
from ...formats.grades import with_grades
from ...formats.score_cells import ScoreCells
from ...formats.zeros import ZeroRule, Zeros
from ...support.errors import ShortscoreError
from ...support.notes import quiet
from .settings import QuestionSettings, SetUp


class ZerosFound(NamedTuple):
    in_doubt: int
    meaning: Zeros | None  # None where the file leaves it open, and nobody has said


def marks(file: AnswerFile, question: Question) -> list[Score | None]:
    """What the score cells say, placeholders too. A cell that is no score is passed over."""
    columns, rows = file.places[question.id]
    found: list[Score | None] = [None] * len(rows)
    for column in columns.scores:
        own = _lenient(file, Place(columns, rows), column, question.declared_scale)
        found = [old if new is None else new for old, new in zip(found, own, strict=True)]
    return found


def zeros_of(file: AnswerFile, number: int, set_up: SetUp) -> ZerosFound:
    """The zeros that could be grades or placeholders, for all that the file says."""
    settings = set_up.questions[number]
    place, _ = _on_time_and_late(file.places[settings.id], set_up)
    if place.columns.score is None:
        return ZerosFound(0, None)
    scores = _lenient(file, place, place.columns.score, settings.scale)

    def zeros_kept(told: Zeros | None) -> int:
        return ZeroRule(file.table).grades(settings.id, place, scores, told).count(0)

    most, meaning = zeros_kept("graded"), settings.zeros
    with suppress(ShortscoreError):
        if not meaning:
            meaning = "graded" if not file.layout.system or zeros_kept(None) == most else "ungraded"
    return ZerosFound(most - zeros_kept("ungraded"), meaning)


def export_grades(file: AnswerFile, number: int, set_up: SetUp) -> list[Score | None]:
    """The grades that the table holds for a question, read by the set-up."""
    settings = set_up.questions[number]
    on_time, late = _on_time_and_late(file.places[settings.id], set_up)
    return _read(file, on_time, settings, settings.zeros) + late_grades(file, late, settings)


def late_grades(file: AnswerFile, place: Place, settings: QuestionSettings) -> list[Score | None]:
    """Whatever the earlier zeros were, a quiz system's 0 for a late answer is yet to be graded."""
    is_open = settings.use == "grade" and file.layout.system
    return _read(file, place, settings, "ungraded" if is_open else settings.zeros or "graded")


def _on_time_and_late(place: Place, set_up: SetUp) -> tuple[Place, Place]:
    columns, rows = place
    cut = len(rows) if set_up.first_late_row is None else bisect_left(rows, set_up.first_late_row)
    return Place(columns, rows[:cut]), Place(columns, rows[cut:])


def _read(
    file: AnswerFile, place: Place, settings: QuestionSettings, zeros: Zeros | None
) -> list[Score | None]:
    none: list[Score | None] = [None] * len(place.rows)
    if settings.use == "skip" or not none:
        return none
    question = settings.applied_to(Question(settings.id, (), (), none))
    columns = replace(place.columns, second_score=None)
    layout = replace(file.layout, answers=[])  # or every question's spellings would be counted
    part = AnswerFile(file.table, layout, [question], {settings.id: Place(columns, place.rows)})
    with quiet():
        return list(with_grades(part, {settings.id: zeros}).questions[0].grades)


def _lenient(
    file: AnswerFile, place: Place, column: int, scale: Scale | None
) -> list[Score | None]:
    cells, texts = ScoreCells(file.table, column), file.table.columns[column]
    a_row_with = {texts[row]: row for row in place.rows}
    scores = {text: cells.lenient(row, scale) for text, row in a_row_with.items()}
    return [scores[texts[row]] for row in place.rows]
