"""Reads a file of answers together with the sheets in which some of them were graded."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.wording import some_of
from ..question import Question, same_questions
from .answer_file import AnswerFile
from .column_names import YOUR_SCORE
from .grades import with_grades
from .reading import ReadOptions, declared_and_graded, read_ungraded, say_how_it_was_read
from .retyping import as_before, as_written
from .score_cells import ScoreCells
from .zeros import Zeros


def read_graded(
    source: object, sheets: Sequence[object], options: ReadOptions
) -> tuple[AnswerFile, list[tuple[str, list[Question]]]]:
    """The file, and each sheet's name and graded questions, under the ids that the file uses."""
    file = declared_and_graded(read_ungraded(source, options, has_sheets=bool(sheets)), options)
    graded = []
    spelt: dict[str, str] = {}
    for sheet_source in sheets:
        sheet = _with_questions_of(file, read_ungraded(sheet_source, options))
        sheet = with_grades(sheet, _zeros(file, sheet, options.zeros))
        say_how_it_was_read(sheet)
        graded.append((sheet.name, _graded_questions(file, sheet)))
        spelt |= sheet.spellings
    return replace(file, spellings={**spelt, **file.spellings}), graded


def _with_questions_of(file: AnswerFile, sheet: AnswerFile) -> AnswerFile:
    """The sheet's questions that the file has, with the file's names and scales for them."""
    filled = {q.id: q for q in sheet.questions if _has_score_cells(sheet, q)}
    if not filled:
        say_how_it_was_read(sheet)
        raise _no_scores(sheet)
    ids = [question.id for question in file.questions]
    keys = {id.casefold() for id in ids}
    # A spreadsheet makes 1 of the question 01.
    restored = {as_before(id, ids) or id: id for id in filled if id.casefold() not in keys}
    restored |= {id: id for id in filled if id.casefold() in keys}
    matched = {id: restored[n] for id, n in same_questions(ids, list(restored), sheet.name).items()}
    if unused := [id for id in filled if id not in matched.values()]:
        note(
            f"{sheet.name}: the grades for {some_of(unused)} are not used, since {file.name} has "
            "no question of that name."
        )
    questions = [
        replace(
            filled[matched[own.id]],
            id=own.id,
            declared_scale=own.declared_scale,
            points_possible=own.points_possible,
        )
        for own in file.questions
        if own.id in matched
    ]
    places = {id: sheet.places[name] for id, name in matched.items()}
    return replace(sheet, questions=questions, places=places)


def _has_score_cells(sheet: AnswerFile, question: Question) -> bool:
    columns, rows = sheet.places[question.id]
    return any(sheet.table.columns[c][row].strip() for c in columns.scores for row in rows)


def _zeros(file: AnswerFile, sheet: AnswerFile, told: Zeros | None) -> dict[str, Zeros | None]:
    """In a sheet made to grade in, 0 is a grade. A scored file's zeros are what the file's were."""
    if sheet.is_from_select or not (sheet.layout.system or sheet.is_from_score):
        return {}
    if told or not (sheet.is_from_score and sheet.layout.system):
        return dict.fromkeys(sheet.places, told)
    own = {question.id: question for question in file.questions}
    return {
        q.id: "ungraded" if _has_placeholders(file, own[q.id]) else "graded"
        for q in sheet.questions
        if len(q.keys) == len(own[q.id].keys) and _strangers(q.keys, own[q.id]) < len(q.keys) / 2
    }


def _has_placeholders(file: AnswerFile, question: Question) -> bool:
    columns, rows = file.places[question.id]
    if columns.score is None:
        return False
    scores = ScoreCells(file.table, columns.score).scores(rows, question.declared_scale)
    return (0, None) in zip(scores, question.grades, strict=True)


def _graded_questions(file: AnswerFile, sheet: AnswerFile) -> list[Question]:
    questions = [q for q in sheet.questions if q.grades.count(None) < len(q.grades)]
    if not questions:
        raise _no_scores(sheet)
    own = {question.id: question for question in file.questions}
    if sheet.is_from_select or sheet.is_from_score:
        has_ids = None not in (file.layout.id, sheet.layout.id)
        questions = [as_written(q, own[q.id], has_ids=has_ids) for q in questions]
    strangers = sum(_strangers(_graded_keys(q), own[q.id]) for q in questions)
    if sheet.is_from_select and strangers:
        note(
            f"{sheet.name}: graded answers that {file.name} does not have: {strangers:,}. "
            "They are learned from. If their text was changed, change it back."
        )
    return questions


def _no_scores(sheet: AnswerFile) -> ShortscoreError:
    is_scored_export = sheet.layout.system and sheet.is_from_score
    return ShortscoreError(
        f"{sheet.name} has no scores. Fill in its {YOUR_SCORE if is_scored_export else 'score'} "
        "column and save it, or name the column with --score-column."
    )


def _strangers(keys: Iterable[str], own: Question) -> int:
    known = set(own.keys)
    return sum(key not in known for key in keys)


def _graded_keys(question: Question) -> Iterable[str]:
    return compress(question.keys, (grade is not None for grade in question.grades))
