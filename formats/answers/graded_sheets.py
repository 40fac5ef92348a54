"""Reads a file of answers together with the sheets and projects that have grades for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ...datasets.pairing import (
    Reworded,
    completed,
    misfit_of,
    other_scale,
    pair_key_points,
    required_pairs,
)
from ...datasets.question import Question
from ...support.messages import ShortscoreError, note, shortened, some_of
from ...support.spreadsheet_text import unguard
from ..columns.layout import YOUR_SCORE, is_added, point_number
from .answer_file import AnswerFile, ungraded_answers
from .reading import ReadOptions, declared_and_graded, read_ungraded, say_how_it_was_read
from .returned import with_all_grades, with_points_as_scored
from .retyping import as_written, question_as_before
from .ticks import tick_columns

# Answers with a grade. With fewer, every score of the model is flagged, so a person sees them.
FEWEST_TO_SHOW_A_SCALE = 8
COMMENT = "comment"


def read_graded(
    source: object,
    sheets: Sequence[object],
    options: ReadOptions,
    *,
    read_flagged: bool = False,
    reworded: Reworded | None = None,
    is_merged: bool = False,  # each sheet must be one person's, for this very class
) -> tuple[AnswerFile, list[tuple[str, list[Question]]]]:
    """The file, and each sheet's name and graded questions, under the ids that the file uses.

    A source or a sheet may be an `AnswerFile` that has its grades already, as a project gives.
    """
    ready = [sheet for sheet in sheets if isinstance(sheet, AnswerFile)]
    grading = partial(with_all_grades, read_flagged=read_flagged, reworded=reworded)
    read = [
        sheet
        if isinstance(sheet, AnswerFile)
        else with_points_as_scored(read_ungraded(sheet, options, has_others=len(sheets) > 1))
        for sheet in sheets
    ]
    if isinstance(source, AnswerFile):
        file = as_given = source
    else:
        file = as_given = read_ungraded(source, options, has_others=len(sheets) > len(ready))
        file = with_points_as_scored(file)
        for other in reversed(read):
            if settled := [q for q in other.questions if other in ready or q.key_points]:
                file = _with_settings_of(file, replace(other, questions=settled), reworded)
        file = declared_and_graded(file, options, grading)
    name = options.score_column
    if read and name and not any(each.table.named(name) for each in (file, *read)):
        read[-1].table.find(name, "--score-column")  # refuses a column that is nowhere
    if read_flagged and not any(each.is_returned for each in (file, *read)):
        raise ShortscoreError(
            "--read-flagged is about a file that `shortscore score` wrote, and none was given. "
            "Give that file with --graded, or leave the flag out."
        )
    graded = []
    spelt: dict[str, str] = {}
    unstated: dict[str, list[tuple[str, Question]]] = defaultdict(list)  # no points possible
    for given, sheet in zip(sheets, read, strict=True):
        if sheet is given:
            graded.append((sheet.name, _questions_for(file, sheet, reworded)))
            continue
        sheet = _with_names_of(file, sheet)
        _say_what_is_not_read(file, sheet)
        sheet, lack_points = _paired(file, as_given, sheet, options, reworded, grading)
        if is_merged:
            _require_colleagues(file, sheet)
        for question in lack_points:
            unstated[question.id].append((sheet.name, question))
        graded.append((sheet.name, sheet.questions))
        spelt |= sheet.spellings
    # A scale that this command declares holds for its sheets too. A project's says nothing of them.
    is_declared = options.scale is not None or options.questions is not None
    for own in file.questions:
        if not own.keeps_scores and not own.key_points and not (is_declared and own.declared_scale):
            _require_full_scale(own, unstated[own.id], is_merged)
    return replace(file, spellings={**spelt, **file.spellings}), graded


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
    read = {layout.id, layout.prompt, *table.named(COMMENT), *table.named("question")}
    read |= {column for own in layout.answers for column in (own.text, *own.scores)}
    added = [
        f"'{shortened(name)}'"
        for column, name in enumerate(table.header)
        if column not in read and not is_added(name, table.header) and not file.table.named(name)
        if point_number(name) is None and any(table.columns[column])
    ]
    if added:
        cure = f"move them to {YOUR_SCORE if layout.system else 'the column for the scores'}"
        note(f"{sheet.name}: not read: {some_of(added)}. If a column there holds grades, {cure}.")


def _paired(
    file: AnswerFile,
    as_given: AnswerFile,
    sheet: AnswerFile,
    options: ReadOptions,
    reworded: Reworded | None,
    grading: Callable[..., AnswerFile],
) -> tuple[AnswerFile, list[Question]]:
    """The sheet's graded questions that the file has, with the file's names and scales for them;
    and those of them that state no points possible.

    `as_given` is the file before any scale was declared for it.
    """
    filled = [q.id for q in sheet.questions if sheet.is_returned or _has_score_cells(sheet, q)]
    if not filled:
        say_how_it_was_read(sheet)
        raise _no_scores(sheet)
    # The sheet may have the file's own wording, where --questions has given another.
    stated, wordings = {q.id: q for q in as_given.questions}, {q.wording for q in sheet.questions}
    asked = [stated[q.id] if stated[q.id].wording in wordings - {""} else q for q in file.questions]
    pairs = required_pairs(asked, sheet.questions, sheet.name, reworded)
    pairs = {id: other for id, other in pairs.items() if other.id in filled}
    _say_what_is_not_used(file, sheet.name, filled, pairs)
    owns = {pairs[own.id].id: own for own in file.questions if own.id in pairs}
    questions = []
    for name, own in owns.items():
        other = pairs[own.id]
        points = other.points_possible
        if points not in (None, stated[own.id].points_possible) and not own.keeps_scores:
            _require_fit(own, Question(name, [], [], [], points_possible=points), sheet.name)
        questions.append(
            other.changed(
                declared_scale=own.declared_scale,
                key_points=own.key_points,
                points_possible=points if own.keeps_scores else own.points_possible,
                keeps_scores=own.keeps_scores and sheet.is_returned,
            )
        )
    told = options.zeros if sheet.is_returned or sheet.layout.system else None
    if sheet.is_returned and not sheet.layout.system:
        told = told or "graded"  # as in the file that was scored, which the same flags have read
    original = {
        name: dict(zip(zip(own.ids, own.keys, strict=True), own.grades, strict=True))
        for name, own in owns.items()
        if sheet.is_returned and not file.is_returned
    }
    zeros = dict.fromkeys(owns, told)
    sheet = grading(replace(sheet, questions=questions), zeros, original=original)
    say_how_it_was_read(sheet)
    questions = _graded_questions(file, sheet, owns)
    lack_points = [q for q in questions if pairs[q.id].points_possible is None]
    return replace(sheet, questions=questions), lack_points


def _say_what_is_not_used(
    file: AnswerFile, name: str, graded: Iterable[str], pairs: Mapping[str, Question]
) -> None:
    used = {other.id for other in pairs.values()}
    if unused := [id for id in graded if id not in used]:
        note(
            f"{name}: the grades for {some_of(unused)} are not used, since {file.name} has no such "
            "question."
        )


def _has_score_cells(sheet: AnswerFile, question: Question) -> bool:
    columns, rows = sheet.places[question.id]
    typed_in = [*columns.scores, *tick_columns(sheet, question).values()]
    return any(sheet.table.columns[c][row].strip() for c in typed_in for row in rows)


def _graded_questions(
    file: AnswerFile, sheet: AnswerFile, owns: Mapping[str, Question]
) -> list[Question]:
    """Under the file's names. `owns` has the file's question for each of the sheet's."""
    questions = [
        q.changed(id=owns[q.id].id, comments=_comments(file, sheet, q))
        for q in sheet.questions
        if q.kept or q.grades.count(None) < len(q.grades)
    ]
    if not questions:
        raise _no_scores(sheet)
    own = {question.id: question for question in file.questions}
    if sheet.is_from_select or sheet.is_from_score:
        has_ids = None not in (file.layout.id, sheet.layout.id)
        questions = [as_written(q, own[q.id], has_ids=has_ids) for q in questions]
    known = {(q.id, key) for q in file.questions for key in q.keys}
    rows = ((q.id, *row) for q in questions for row in zip(q.keys, q.grades, strict=True))
    strangers = sum(grade is not None and (id, key) not in known for id, key, grade in rows)
    if sheet.is_from_select and strangers:
        note(
            f"{sheet.name}: graded answers that {file.name} does not have: {strangers:,}. "
            "`score` and `train` learn from them. If their text was changed, change it back."
        )
    return questions


def _comments(file: AnswerFile, sheet: AnswerFile, question: Question) -> dict[int, str]:
    """Without those that came with the answers, and so are not the grader's."""
    old = {unguard(own).strip() for c in file.table.named(COMMENT) for own in file.table.columns[c]}
    rows, columns = enumerate(sheet.places[question.id].rows), sheet.table.named(COMMENT)
    cells = ((at, unguard(sheet.table.columns[c][r]).strip()) for at, r in rows for c in columns)
    return {at: cell for at, cell in cells if cell and cell not in old}


def _require_colleagues(file: AnswerFile, sheet: AnswerFile) -> None:
    """Texts alone do not tell a class, since another one has many of the same."""
    has_ids = file.layout.id is not None
    ours, theirs = (
        {(q.id, id * has_ids, key) for q in own for id, key in zip(q.ids, q.keys, strict=True)}
        for own in (file.questions, sheet.questions)
    )
    cure = "Give a sheet that `select` made for this class, with its ids."
    if sheet.is_returned or sheet.layout.system:
        raise ShortscoreError(f"{sheet.name} may hold a machine's scores. {cure}")
    if len(theirs & ours) <= len(theirs) / 2:
        raise ShortscoreError(f"{sheet.name} seems to have another class's answers. {cure}")
    if lone := [q.ids[at] for q in sheet.questions for at in q.comments if q.grades[at] is None]:
        note(f"{sheet.name}: comments without a grade are not taken: {some_of(lone)}.")


def _require_fit(own: Question, other: Question, name: str) -> None:
    if reason := misfit_of(own, other):
        raise other_scale(own, name, reason, "convert its grades to this question's scale")


def _require_full_scale(own: Question, sheets: list[tuple[str, Question]], warns: bool) -> None:
    """Sheets that state no scale must show by their grades that they have the question's.

    Nobody may have earned the top score yet, so this class's grades together need only pass half.
    """
    scale = own.declared_scale
    points = scale.values[-1] if scale else own.points_possible
    if not points or isinstance(points, str) or not sheets:
        return
    known, ours, others = set(zip(own.ids, own.keys, strict=True)), [], []
    for name, sheet in sheets:
        rows = zip(sheet.ids, sheet.keys, sheet.grades, strict=True)
        graded = [(id, key, grade) for id, key, grade in rows if isinstance(grade, float)]
        if sum((id, key) in known for id, key, _ in graded) >= len(graded) / 2:
            ours += [(grade, name, key) for _, key, grade in graded]
        elif (top := max(grade for *_, grade in graded)) < points:
            others.append((top, name))
    keys = {key for *_, key in ours}
    is_shown = any(isinstance(grade, float) and grade > points / 2 for grade in own.grades)
    reached = sum(key in keys for key in own.keys)
    if reached >= FEWEST_TO_SHOW_A_SCALE and not is_shown and max(ours)[0] <= points / 2:
        others.append(max(ours)[:2])
    for top, name in others:
        if not scale or top <= points / 2:  # beside a project, no flag could vouch for the sheet
            reason = f"the highest of them is {top:g}, so they may be on another scale"
            cure = "if they are on this question's scale, declare that"
            if not warns:  # a colleague's grades may well all be low, and can be corrected
                raise other_scale(own, name, reason, cure)
            note(f"{name}: check the grades for '{own.name}', out of {points:g}: {reason}.")


def _no_scores(sheet: AnswerFile) -> ShortscoreError:
    is_scored_export = sheet.layout.system and sheet.is_from_score
    return ShortscoreError(
        f"{sheet.name} has no scores. Fill in its {YOUR_SCORE if is_scored_export else 'score'} "
        "column or its ticks, and save it. If the grades are in another column, move them there."
    )


def _with_settings_of(file: AnswerFile, ready: AnswerFile, reworded: Reworded | None) -> AnswerFile:
    """What the file itself says of a question wins."""
    pairs = required_pairs(file.questions, ready.questions, ready.name, reworded)
    questions = [completed(q, pairs[q.id]) if q.id in pairs else q for q in file.questions]
    return replace(file, questions=questions)


def _questions_for(
    file: AnswerFile, ready: AnswerFile, reworded: Reworded | None
) -> list[Question]:
    """Under the file's names and on its scales, with the examples as further graded answers."""
    pairs = required_pairs(file.questions, ready.questions, ready.name, reworded)
    _say_what_is_not_used(file, ready.name, (question.id for question in ready.questions), pairs)
    return [
        _for(own, pairs[own.id], ready.name, reworded) for own in file.questions if own.id in pairs
    ]


def _for(own: Question, other: Question, name: str, reworded: Reworded | None) -> Question:
    if not (own.key_points and other.key_points):
        _require_fit(own, other, name)
    grades = [None if at in other.damaged else grade for at, grade in enumerate(other.grades)]
    overruled = {key for key, grade in zip(other.keys, grades, strict=True) if grade is not None}
    examples = [example for example in other.ticked_examples() if example[0] not in overruled]
    numbers = pair_key_points(other.key_points, own, name, reworded)
    ticks = [other.ticks.get(at) if at not in other.damaged else None for at in range(len(grades))]
    ticks += [each for _, _, each in examples]
    return Question(
        own.id,
        [*other.ids, *("" for _ in examples)],
        [*other.texts, *(text for text, _, _ in examples)],
        [*grades, *(score for _, score, _ in examples)],
        key_points=own.key_points,
        ticks={at: each.renumbered(numbers) for at, each in enumerate(ticks) if each and numbers},
    ).with_totals()
