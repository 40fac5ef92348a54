"""Reads a user's file, DataFrame or corpus as questions, with the grades given so far."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from ...datasets.corpus import Corpus
from ...datasets.scale import Scale, Score
from ...support.messages import ShortscoreError, counted, note, shortened, some_of
from ..columns.finding import ROLES, find_layout
from ..columns.layout import SCORE_WORD, is_added, is_result, known_answer_names, usual_columns
from ..columns.score_cells import spellings
from ..quiz_systems.catalog import find_export
from ..quiz_systems.shuffled import in_one_order
from ..tables.reading import read_table
from ..tables.table import Table, exact_key
from .answer_file import AnswerFile, plain_ids, ungraded_answers
from .corpus_tables import corpus_table, with_prompt_details
from .grades import Zeros, is_multiple_choice, with_classes
from .hints import with_hints
from .no_answers import refuse_if_no_answers
from .questions_file import with_details
from .ticks import with_grades_and_ticks

MAX_ATTEMPTS = 4  # on average; ids that repeat more often than this name something else


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user said of a file."""

    id_column: str | None = None
    prompt_column: str | None = None
    text_column: str | None = None
    score_column: str | None = None
    encoding: str | None = None
    scale: str | Sequence[Score] | None = None
    questions: object | None = None  # a path or a DataFrame
    zeros: Zeros | None = None
    hint_column: str | None = None
    unordered: bool | None = None

    @classmethod
    def of(cls, flags: Mapping[str, Any]) -> Self:
        """From a command's flags, of which it takes its own."""
        return cls(**{own.name: flags.get(own.name) for own in fields(cls)})

    @property
    def columns(self) -> dict[str, str]:
        """The column that the user named for each of some roles."""
        names = self.id_column, self.prompt_column, self.text_column, self.score_column
        return {role: name for role, name in zip(ROLES, names, strict=True) if name}


def read_answers(source: object, options: ReadOptions = ReadOptions()) -> AnswerFile:
    """Read a table with one row for each answer, or a quiz export with one for each student."""
    if isinstance(source, AnswerFile):
        return source
    return declared_and_graded(read_ungraded(source, options), options)


def read_for_corpus(source: object, options: ReadOptions) -> tuple[AnswerFile, ReadOptions]:
    """The answers, and the options that read their test file alike."""
    if isinstance(source, AnswerFile):
        return source, options
    file = read_ungraded(source, options)
    if not options.prompt_column and (name := _finer_questions(file)):
        note(f"{file.name}: '{name}' tells more questions apart, so it is the --prompt-column.")
        return read_for_corpus(source, replace(options, prompt_column=name))
    file = with_classes(declared(file, options), options.unordered)
    if (scale := file.questions[0].declared_scale) and not scale.is_ordered:
        options = replace(options, scale=scale.values, unordered=True)
    return declared_and_graded(file, ReadOptions(zeros=options.zeros)), options


def _finer_questions(file: AnswerFile) -> str:
    """The column of wordings where one number has several, or `id` where one wording has."""
    table, layout, wording = file.table, file.layout, file.layout.answers[0].wording
    found = [wording] if wording is not None else table.named("id")
    if layout.system or layout.prompt is None or not found:
        return ""
    cells = list(map(exact_key, table.columns[found[0]]))
    pairs = {(id, cells[r]) for id, own in file.places.items() for r in own.rows if cells[r]}
    are_names = len(pairs) == len({name for _, name in pairs}) < len(cells) / MAX_ATTEMPTS
    is_finer = len(pairs) > len(dict(pairs)) and (are_names or wording is not None)
    return table.header[found[0]] if is_finer else ""


def read_with_solution(source: object, solution: object, options: ReadOptions) -> AnswerFile:
    """Answers, with the scores that a second table has under their ids."""
    file = read_ungraded(source, options, has_others=True)
    own, other = file.table, read_table(solution, known_answer_names(), options.encoding)
    names = [own.header[c] for c in (file.layout.id, file.layout.prompt) if c is not None]
    shared = [name for name in names if other.named(name)]
    ids, theirs = ([plain_ids(t.columns[t.named(n)[0]]) for n in shared] for t in (own, other))
    usual = [other.header[group[0]] for group in usual_columns(other.header, "score")]
    name = options.score_column or next(iter(usual), _likely_scores(other, {})) or "score"
    cells = other.columns[other.find(name, "--score-column")]
    if len(scores := dict(zip(zip(*theirs, strict=True), cells, strict=False))) < len(cells):
        raise ShortscoreError(f"{other.name} needs the id column of {own.name}, and each id once.")
    cells, name = [scores.get(id, "") for id in zip(*ids, strict=True)], f"in {other.name}"
    joined = replace(own, header=[*own.header, name], columns=[*own.columns, cells])
    return declared_and_graded(understood(joined, options.columns | {"score": name}), options)


def read_ungraded(source: object, options: ReadOptions, *, has_others: bool = False) -> AnswerFile:
    """Where the source `has_others` that are read with it, --score-column may be meant for them."""
    if isinstance(source, Corpus):
        file = understood(corpus_table(source), {"id": "id"})
        questions = [with_prompt_details(question, source) for question in file.questions]
        return replace(file, questions=questions)
    flags = options.columns
    table = read_table(source, known_answer_names(flags.values()), options.encoding)
    try:
        return understood(table, flags)
    except ShortscoreError:
        name = flags.pop("score", None)
        if not has_others or not name or (is_result(name) and table.named(name)):
            raise
        return understood(table, flags)


def understood(
    table: Table,
    columns: Mapping[str, str],
    hint_column: str | None = None,
    *,
    regroups: bool = True,
) -> AnswerFile:
    """A table's questions, as yet without grades. `columns` are those that the user named.

    Unless it `regroups`, a shuffled quiz is read by position, as a project may have stored it.
    """
    export = None if "prompt" in columns else find_export(table)
    if export and regroups:
        table = in_one_order(table, export)
    if not export and "text" not in columns:
        refuse_if_no_answers(table)
    file = ungraded_answers(table, find_layout(table, columns))
    if unread := file.unread_rows:
        note(
            f"{file.name}: {counted(len(unread), 'row')} without an answer, such as a "
            f"total, a heading or a further option: row {some_of(list(map(str, unread)))}."
        )
    if "id" not in columns and columns.get("prompt") != "":
        _refuse_questions_as_ids(file)
    scores = (column for own in file.layout.answers for column in own.scores)
    spelt = {label: cell for c in scores for label, cell in spellings(table, c).items()}
    file = replace(file, spellings=spelt)
    return with_hints(file, hint_column) if hint_column else file


def declared(file: AnswerFile, options: ReadOptions) -> AnswerFile:
    """With what --scale and --questions say."""
    if options.scale is not None:
        scale = replace(Scale.declared(options.scale), is_ordered=not options.unordered)
        questions = [replace(q, declared_scale=scale, points_possible=None) for q in file.questions]
        file = replace(file, questions=questions)
    if options.questions is not None:
        file = with_details(file, options.questions, options.encoding)
    return file


def declared_and_graded(
    file: AnswerFile,
    options: ReadOptions,
    grading: Callable[[AnswerFile, Mapping[str, Zeros | None]], AnswerFile] = with_grades_and_ticks,
) -> AnswerFile:
    file = declared(file, options)
    questions = [q.changed(keeps_scores=is_multiple_choice(file, q)) for q in file.questions]
    file, zeros = replace(file, questions=questions), None if file.is_from_select else options.zeros
    file = grading(file, dict.fromkeys(file.places, zeros))
    say_how_it_was_read(file)
    return with_hints(file, options.hint_column) if options.hint_column else file


def say_how_it_was_read(file: AnswerFile) -> None:
    layout, header = file.layout, file.table.header
    answers = sum(len(question.texts) for question in file.questions)
    graded = answers - sum(question.grades.count(None) for question in file.questions)
    roles = {"id": layout.id}
    if not layout.system:
        (own,) = layout.answers
        roles |= {"prompt": layout.prompt, "text": own.text, "score": own.score}
        roles |= {"second score": own.second_score, "reference": own.reference}
    parts = [layout.system.title] if layout.system else []
    parts += [f"{role}: '{shortened(header[c])}'" for role, c in roles.items() if c is not None]
    parts += [f"no --{role}-column" for role in ("prompt", "score") if roles.get(role, 0) is None]
    note(
        f"{file.name}: {counted(answers, 'answer')} to {counted(len(file.questions), 'question')}, "
        f"{graded:,} graded ({'; '.join(parts)})."
    )
    if not layout.system and not graded and (name := _likely_scores(file.table, roles)):
        note(f"{file.name}: if '{name}' holds grades, give --score-column '{name}'.")


def _likely_scores(table: Table, roles: dict[str, int | None]) -> str | None:
    sounds_right = re.compile(rf"{SCORE_WORD}|rating|label|correct", re.IGNORECASE).search
    free = (c for c, cells in enumerate(table.columns) if c not in roles.values() and any(cells))
    names = (table.header[column] for column in free)
    return next((name for name in names if sounds_right(name) and not is_added(name)), None)


def _refuse_questions_as_ids(file: AnswerFile) -> None:
    layout, ids = file.layout, file.questions[0].ids
    if layout.system or layout.id is None or layout.prompt is not None or file.is_from_select:
        return
    different = set(ids) - {""}
    if len(different) > 1 and len(ids) - ids.count("") > MAX_ATTEMPTS * len(different):
        name = file.table.header[layout.id]
        raise ShortscoreError(
            f"In {file.name}, '{name}' has only {len(different):,} different values for "
            f"{len(ids):,} answers. If it names the questions, give --prompt-column '{name}'. "
            f"If all these answers are to one question, give --id-column '{name}'."
        )
