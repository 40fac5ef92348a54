"""Reads a file of answers together with the sheets and projects that have grades for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

from ...datasets.question import Question, completed, misfit_of, namesakes, same_questions
from ...support.messages import ShortscoreError, note, shortened, some_of
from ..columns.layout import YOUR_SCORE, is_added
from ..columns.score_cells import ScoreCells
from ..tables.table import Table
from .answer_file import AnswerFile, ungraded_answers
from .grades import Zeros, with_grades
from .reading import ReadOptions, declared_and_graded, read_ungraded, say_how_it_was_read
from .retyping import as_written, question_as_before


def read_graded(
    source: object, sheets: Sequence[object], options: ReadOptions
) -> tuple[AnswerFile, list[tuple[str, list[Question]]]]:
    """The file, and each sheet's name and graded questions, under the ids that the file uses.

    A source or a sheet may be an `AnswerFile` that has its grades already, as a project gives.
    """
    ready = [sheet for sheet in sheets if isinstance(sheet, AnswerFile)]
    if isinstance(source, AnswerFile):
        file = source
    else:
        file = read_ungraded(source, options, has_others=len(sheets) > len(ready))
        file = declared_and_graded(reduce(_with_settings_of, reversed(ready), file), options)
    read = [
        sheet
        if isinstance(sheet, AnswerFile)
        else read_ungraded(sheet, options, has_others=len(sheets) > 1)
        for sheet in sheets
    ]
    if read and (name := options.score_column):
        _refuse_if_nowhere(name, [each.table for each in (file, *read)])
    graded = []
    spelt: dict[str, str] = {}
    for given, sheet in zip(sheets, read, strict=True):
        if sheet is given:
            graded.append((sheet.name, _questions_for(file, sheet)))
            continue
        sheet = _with_names_of(file, sheet)
        _say_what_is_not_read(file, sheet)
        sheet = _with_questions_of(file, sheet)
        sheet = with_grades(sheet, _zeros(file, sheet, options.zeros))
        say_how_it_was_read(sheet)
        graded.append((sheet.name, _graded_questions(file, sheet)))
        spelt |= sheet.spellings
    return replace(file, spellings={**spelt, **file.spellings}), graded


def _refuse_if_nowhere(score_column: str, tables: Sequence[Table]) -> None:
    if not any(table.named(score_column) for table in tables):
        tables[-1].find(score_column, "--score-column")


def _with_names_of(file: AnswerFile, sheet: AnswerFile) -> AnswerFile:
    """The sheet with its questions named as before a spreadsheet made 1 of 01."""
    if (prompt := sheet.layout.prompt) is None:
        return sheet
    columns = list(sheet.table.columns)
    names = columns[prompt] = list(columns[prompt])
    intact = {question.id.casefold() for question in sheet.questions}
    for question in sheet.questions:
        taken = intact - {question.id.casefold()}
        free = [own for own in file.questions if own.id.casefold() not in taken]
        name_of, rows = question_as_before(question.id, free), sheet.places[question.id].rows
        for row, id, key in zip(rows, question.ids, question.keys, strict=True):
            names[row] = name_of(id, key)
    if names == sheet.table.columns[prompt]:
        return sheet
    renamed = ungraded_answers(replace(sheet.table, columns=columns), sheet.layout)
    return replace(renamed, spellings=sheet.spellings)


def _say_what_is_not_read(file: AnswerFile, sheet: AnswerFile) -> None:
    """A column that someone added to our own output may hold grades, whatever its name."""
    if not (sheet.is_from_score or sheet.is_from_select):
        return
    layout, table = sheet.layout, sheet.table
    read = {
        layout.id,
        layout.prompt,
        *(c for own in layout.answers for c in (own.text, *own.scores)),
    }
    added = [
        f"'{shortened(name)}'"
        for column, name in enumerate(table.header)
        if column not in read and not is_added(name) and not file.table.named(name)
        if any(table.columns[column])
    ]
    if added:
        cure = f"move them to {YOUR_SCORE}" if layout.system else "name it with --score-column"
        note(f"{sheet.name}: not read: {some_of(added)}. If a column there holds grades, {cure}.")


def _with_questions_of(file: AnswerFile, sheet: AnswerFile) -> AnswerFile:
    """The sheet's questions that the file has, with the file's names and scales for them."""
    filled = {q.id: q for q in sheet.questions if _has_score_cells(sheet, q)}
    if not filled:
        say_how_it_was_read(sheet)
        raise _no_scores(sheet)
    matched = same_questions([question.id for question in file.questions], [*filled], sheet.name)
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


def _with_settings_of(file: AnswerFile, ready: AnswerFile) -> AnswerFile:
    """What the file itself says of a question wins."""
    pairs = _pairs(file, ready)
    questions = [completed(q, pairs[q.id]) if q.id in pairs else q for q in file.questions]
    return replace(file, questions=questions)


def _questions_for(file: AnswerFile, ready: AnswerFile) -> list[Question]:
    """Under the file's names and on its scales, with the examples as further graded answers."""
    pairs = _pairs(file, ready)
    if unused := [q.id for q in ready.questions if q.id not in {p.id for p in pairs.values()}]:
        note(
            f"{ready.name}: the grades for {some_of(unused)} are not used, since {file.name} has "
            "no such question."
        )
    return [_for(own, pairs[own.id], ready.name) for own in file.questions if own.id in pairs]


def _pairs(file: AnswerFile, ready: AnswerFile) -> dict[str, Question]:
    if pairs := namesakes(file.questions, ready.questions):
        return pairs
    raise ShortscoreError(
        f"{ready.name} is for other questions ({some_of(list(ready.places))}) than these answers "
        f"({some_of(list(file.places))}). Give them the same wording in both, or the same names."
    )


def _for(own: Question, other: Question, name: str) -> Question:
    if reason := misfit_of(own, other):
        raise ShortscoreError(
            f"The grades in {name} do not fit '{own.name}': {reason}. Give both the same scale."
        )
    grades = [None if at in other.damaged else grade for at, grade in enumerate(other.grades)]
    overruled = {key for key, grade in zip(other.keys, grades, strict=True) if grade is not None}
    examples = [example for example in other.examples if example[0] not in overruled]
    return Question(
        own.id,
        [*other.ids, *("" for _ in examples)],
        [*other.texts, *(text for text, _ in examples)],
        [*grades, *(score for _, score in examples)],
    )
