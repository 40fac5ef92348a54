"""A file that `score` wrote and a person gave back: their grades, and the scores that stay."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from ...datasets.pairing import Reworded
from ...datasets.question import Question, Standing
from ...datasets.results import UNJUDGED, Origin, Scored
from ...datasets.rubric import Rubric, Ticks
from ...datasets.scale import Scale, Score, score_name
from ...support.messages import ShortscoreError, counted, note, quiet
from ..earlier_results import Record, predictions_of, records_in, written_scores, yours_and_others
from .answer_file import AnswerFile
from .grades import CURE, Zeros, is_multiple_choice, on_scale, with_grades
from .ticks import TickCells, with_grades_and_ticks

# Of the scores typed beside the model's. Where fewer agree, only disagreements were typed.
LEAST_AGREEING = 1 / 3

GradesById = Mapping[tuple[str, str], Score | None]  # by an answer's id and key


def with_points_as_scored(file: AnswerFile, *, for_totals: bool = False) -> AnswerFile:
    """An export that is worth 10 still says so after it was scored with `--scale 0-3`.

    Where a file states no points, only totals take them: a model's scale would then start at 0.
    """

    def as_scored(question: Question) -> Question:
        record = next(filter(None, records_in(file, question)), None)
        top = record.top if record else None
        if question.declared_scale or question.is_bonus or not top:
            return question
        if record and (own := record.rubric):
            return question.changed(key_points=own, points_possible=None).with_totals()
        if isinstance(top, tuple):
            return question.changed(declared_scale=Scale.declared(top))
        is_taken = question.points_possible or for_totals
        return question.changed(points_possible=top) if is_taken else question

    return replace(file, questions=list(map(as_scored, file.questions)))


def with_all_grades(
    file: AnswerFile,
    zeros: Mapping[str, Zeros | None],
    *,
    read_flagged: bool = False,
    keeps_all: bool = False,
    reworded: Reworded | None = None,
    original: Mapping[str, GradesById] = MappingProxyType({}),
) -> AnswerFile:
    """`with_grades`, and for a scored file also what its results say.

    The flagged scores are kept, or with `keeps_all` every score. `original` has the grades in the
    file that was scored, by question.
    """
    if not (file.is_returned or keeps_all):
        return with_grades_and_ticks(file, zeros, reworded)
    written = {q.id: (written_scores(file, q), records_in(file, q)) for q in file.questions}
    known = {q.id: zeros.get(q.id) or _zeros(file, q, *written[q.id]) for q in file.questions}
    questions = []
    for question in with_grades(file, known).questions:
        scores, records = written[question.id]
        are_grades = zeros.get(question.id) == "graded"
        rows = _rows(file, question, scores, records, are_grades, original.get(question.id, {}))
        cells = TickCells(file, question, reworded)
        if rubric := question.key_points:
            rows = [_ticked(row, at, cells, rubric) for at, row in enumerate(rows)]
        questions.append(_returned(file, question, rows, read_flagged, keeps_all))
    if not keeps_all:
        _say_what_stays(file.name, questions)
    return replace(file, questions=questions)


def with_every_score(
    file: AnswerFile, zeros: Zeros | None, has_read: bool = False, reworded: Reworded | None = None
) -> AnswerFile:
    """A scored file that is read by itself, and not scored again."""
    questions = [q.changed(keeps_scores=is_multiple_choice(file, q)) for q in file.questions]
    file, said = replace(file, questions=questions), dict.fromkeys(file.places, zeros)
    with quiet():
        return with_all_grades(file, said, read_flagged=has_read, keeps_all=True, reworded=reworded)


class _Row(NamedTuple):
    written: Scored  # without a score, where that was taken back
    grade: Score | None = None
    standing: Standing | None = None
    agrees: bool = False  # the model's score was typed again
    is_unchecked: bool = False  # its score may have been typed, for all that the file can tell
    is_typed: bool = False  # since it was written
    ticks: Ticks | None = None


def _rows(
    file: AnswerFile,
    question: Question,
    scores: list[Scored],
    records: list[Record | None],
    zeros_are_grades: bool,
    original: GradesById,
) -> list[_Row]:
    """What a person has done in each answer's row, by comparing its cells with its record."""
    rows = []
    cells = zip(*yours_and_others(file, question), scores, records, strict=True)
    for at, (yours, other, written, record) in enumerate(cells):
        in_cell = question.grades[at]
        if record is None:
            before = other if question.keeps_scores else None
            before = original.get((question.ids[at], question.keys[at]), before)
            rows.append(_unrecorded(written, in_cell, yours, other, before))
            continue
        pairs = (yours, record.yours), (other, record.other), (written.score, record.score)
        typed = [new for new, old in pairs if new is not None and not _is_same(new, old)]
        was_emptied = any(new is None and _is_same(old, record.score) for new, old in pairs)
        if not all(_is_same(score, typed[0]) for score in typed):
            cell = file.places[question.id].rows[at], predictions_of(file, question) or 0
            raise ShortscoreError(
                f"{file.table.where(*cell)}: the scores {' and '.join(map(score_name, typed))} "
                "were both typed for this answer. Keep the one that you mean."
            )
        if typed:
            as_written = written._replace(score=record.score)
            rows.append(_typed(typed[0], as_written, record.kind)._replace(is_typed=True))
        elif was_emptied and (record.kind or written.score is None):
            rows.append(_Row(Scored(None), in_cell))
        elif record.kind == "grade":
            is_in_a_cell = written.score in (yours, other) or record.their_ticks
            rows.append(_Row(written, written.score, None if is_in_a_cell else Standing.CARRIED))
        elif record.kind:
            rows.append(_Row(written, written.score, Standing(record.kind)))
        else:
            rows.append(_Row(written, in_cell if zeros_are_grades else None))
    return rows


def _ticked(row: _Row, at: int, cells: TickCells, rubric: Rubric) -> _Row:
    """`row` is what the score cells alone say. A model's ticks count once a person agrees."""
    record, typed, written = cells.records[at], cells.typed.get(at), row.written
    before, kind = (record.ticks, record.kind) if record else (None, "")
    if before and written.origin not in (Origin.NONE, Origin.EMPTY):
        written = written._replace(ticks=cells.now(at, before)).under(rubric)
    if not (typed or row.is_typed) and written.ticks:
        own = row._replace(grade=written.score, ticks=written.ticks) if kind else row
        return own._replace(written=written)
    if not (ticks := typed or (before if kind or row.agrees or written.is_grade else None)):
        return row._replace(written=written)
    score = row.grade if row.is_typed or not before or before.is_overridden else None
    if not ticks.judged:
        return _Row(Scored(None)) if score is None else row
    ticks = cells.now(at, ticks._replace(is_overridden=False), score)
    return _typed(rubric.worth(score or 0.0, ticks), written, kind)._replace(ticks=ticks)


def _unrecorded(
    written: Scored,
    in_cell: Score | None,
    yours: Score | None,
    other: Score | None,
    before: Score | None,
) -> _Row:
    """Without a record, a score cell counts as typed where it differs from what was copied."""
    if not written.is_grade:
        return _Row(written, is_unchecked=True) if in_cell is None else _typed(in_cell, written)
    if yours is None and before is not None and not _is_same(other, written.score):
        # The file as it was scored tells which of the two has changed.
        yours = written.score if _is_same(other, before) else other
    if yours is not None:
        return _Row(written, yours, Standing.TYPED)
    is_copied = in_cell is None or _is_same(in_cell, written.score)
    return _Row(written, in_cell, None if is_copied else Standing.TYPED)


def _typed(grade: Score, written: Scored, kind: str = "") -> _Row:
    if kind in ("grade", "typed") or written.score is None:
        return _Row(written, grade, Standing.TYPED)
    if _is_same(grade, written.score) and not written.is_grade:
        return _Row(written, grade, Standing.TYPED, agrees=True)
    return _Row(written, grade, Standing.CORRECTION)


def _returned(
    file: AnswerFile, question: Question, rows: list[_Row], read_flagged: bool, keeps_all: bool
) -> Question:
    """An untouched row follows an identical answer's new grade, becomes a grade, or is kept."""
    answers = [(key, row) for key, row in zip(question.keys, rows, strict=True) if key]
    graded = {key for key, row in answers if row.grade is not None}
    newer: dict[str, set[object]] = defaultdict(set)  # than the scores of identical answers
    for key, row in answers:
        if row.standing or row.written.score is None:
            newer[key].add((row.grade, row.ticks))
    grades = [row.grade for row in rows]
    standings = {at: row.standing for at, row in enumerate(rows) if row.standing}
    ticks = {at: row.ticks for at, row in enumerate(rows)}
    kept, has_accepted = {}, False
    for at, (key, row) in enumerate(zip(question.keys, rows, strict=True)):
        written, is_flagged = row.written, row.written.review_reason not in ("", UNJUDGED)
        is_overruled = key in newer and (written.score, written.ticks) not in newer[key]
        if row.grade is not None or written.score is None or is_overruled:
            continue
        is_last_copy = written.is_grade and not is_flagged and key not in graded
        if is_last_copy or (is_flagged and read_flagged):
            grades[at], ticks[at], standings[at] = written.score, written.ticks, Standing.CARRIED
            has_accepted |= bool(key) and written.origin is Origin.MODEL
        elif keeps_all or (key and (is_flagged or row.is_unchecked)):
            kept[at] = written
    corrections = [at for at, own in standings.items() if own is Standing.CORRECTION]
    agreeing = sum(row.agrees for row in rows)
    if has_accepted or agreeing >= LEAST_AGREEING * (agreeing + len(corrections)):
        standings |= dict.fromkeys(corrections, Standing.TYPED)
    # The score cells are on the scale already, so a score that is not stands under the results.
    grades = on_scale(file, question, grades, [predictions_of(file, question) or 0] * len(rows))
    made = {at: own for at, own in ticks.items() if own}
    return question.changed(grades=grades, ticks=made, standings=standings, kept=kept).with_totals()


def _is_same(one: Score | None, other: Score | None) -> bool:
    """However a spreadsheet spells or rounds it."""
    if one is None or other is None:
        return False
    return one == other or Scale((other,)).find(one) is not None


def _zeros(
    file: AnswerFile, question: Question, written: list[Scored], records: list[Record | None]
) -> Zeros | None:
    """A 0 beside another score was a placeholder when the file was scored, or was typed since.
    A 0 that was a grade then has been copied into the predictions."""
    if predictions_of(file, question) is None:
        return None
    is_export, status = bool(file.layout.system), file.places[question.id].columns.status
    yours, others = yours_and_others(file, question)
    differs = any(
        other == 0 and scored.score and typed is None and record is None
        for other, scored, typed, record in zip(others, written, yours, records, strict=True)
    )
    # As a rule an export shows no grade as 0, and any other file as an empty cell.
    if differs and not question.keeps_scores and status is None and is_export == (None in others):
        raise ShortscoreError(
            f"In {file.name}, '{question.name}' has scores of 0 beside other predicted scores. "
            + CURE
        )
    return "ungraded" if is_export else "graded"


def _say_what_stays(name: str, questions: list[Question]) -> None:
    if flagged := sum(bool(own.review_reason) for q in questions for own in q.kept.values()):
        note(
            f"{name}: still flagged, with the same score: {counted(flagged, 'answer')}. If you "
            "have read them all and typed a score wherever you disagree, give --read-flagged."
        )
    if count := sum([*q.standings.values()].count(Standing.CORRECTION) for q in questions):
        note(
            f"{name}: {counted(count, 'correction')} will stand. The model does not learn from "
            "disagreements alone, since they would mislead it."
        )
