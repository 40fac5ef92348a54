"""Adds late submissions behind a project's answers, so that no grade or position changes."""

from collections import Counter
from dataclasses import replace

from ...formats.answer_file import AnswerFile, Place
from ...formats.layout import AnswerColumns
from ...formats.tables import limits
from ...formats.tables.table import Table
from ...support.errors import ShortscoreError
from .export_marks import late_grades
from .newer_export import Comparison, compare, read_newer
from .project import Project
from .setting_up import log_export
from .state import store


def look_at_newer(project: Project, source: object) -> Comparison:
    """Changes nothing."""
    file = project.file()
    if not file.questions:
        raise ShortscoreError("Choose the file's columns in Set-up first.")
    return compare(file, read_newer(source, file, project.options))


def add_late(project: Project, source: object, *, with_changed: bool = False) -> Comparison:
    """`with_changed` also adds the submissions that differ now, each as a further attempt."""
    newer = read_newer(source, project.file(), project.options)
    with project.using(writes=True) as (connection, state):
        file, set_up = state.file, state.set_up
        found = compare(file, newer)
        added = [*found.new, *found.further, *(found.changed if with_changed else ())]
        if not (rows := sorted(each.row for each in added)):
            return found
        joined = _joined(file, found, rows)
        if set_up.first_late_row is None:
            set_up = replace(set_up, first_late_row=len(file.table.row_numbers))
        store(connection, project.grader, file=joined, set_up=set_up)
        for number, settings in enumerate(set_up.questions):
            if name := found.names.get(settings.id):
                # Read in the export too, so that a refusal names the row that the user can find.
                columns, theirs = newer.places[name]
                late_grades(newer, Place(columns, sorted({*theirs} & {*rows})), settings)
                count, (columns, own) = len(state.grades[number]), joined.places[settings.id]
                grades = late_grades(joined, Place(columns, own[count:]), settings)
                log_export(connection, number, [*[None] * count, *grades])
        return found


def _joined(file: AnswerFile, found: Comparison, rows: list[int]) -> AnswerFile:
    newer, table = found.newer, _joined_table(file, found, rows)
    moved = {row: at for at, row in enumerate(rows, len(file.table.row_numbers))}
    by_id, questions, places = {q.id: q for q in newer.questions}, [], dict(file.places)
    for question in file.questions:
        if name := found.names.get(question.id):
            other, (columns, own) = by_id[name], places[question.id]
            late = {p: moved[row] for p, row in enumerate(newer.places[name].rows) if row in moved}
            places[question.id] = Place(columns, [*own, *late.values()])
            row_ids = (str(table.row_numbers[row]) for row in late.values())
            ids = row_ids if file.layout.id is None else (other.ids[p] for p in late)
            damaged = {at for at, p in enumerate(late, len(own)) if p in other.damaged}
            question = replace(
                question,
                ids=[*question.ids, *ids],
                texts=[*question.texts, *(other.texts[p] for p in late)],
                damaged=question.damaged | damaged,
                hints=[*question.hints, *(other.hints[p] for p in late if question.hints)],
            )
        questions.append(question)
    return replace(file, table=table, questions=questions, places=places)


def _joined_table(file: AnswerFile, found: Comparison, rows: list[int]) -> Table:
    table, other, sources = file.table, found.newer.table, _sources(file, found)
    count, first = len(table.row_numbers), max(table.row_numbers) + 1
    limits.check_size("With these, the project", count + len(rows), limits.MAX_ROWS, "rows")
    columns = [
        cells + ["" if source is None else other.columns[source][row] for row in rows]
        for cells, source in zip(table.columns, sources, strict=True)
    ]
    damaged = {
        (at, column)
        for at, row in enumerate(rows if other.damaged else (), count)
        for column, source in enumerate(sources)
        if (row, source) in other.damaged
    }
    numbers = [*table.row_numbers, *range(first, first + len(rows))]
    return replace(table, columns=columns, row_numbers=numbers, damaged=table.damaged | damaged)


def _sources(file: AnswerFile, found: Comparison) -> list[int | None]:
    """For each column, the newer export's. Names repeat, so a question's go by their roles."""
    newer = found.newer
    by_name = {name: column for column, name in enumerate(_numbered(newer.table.header))}
    sources: dict[int | None, int | None] = dict(
        enumerate(map(by_name.get, _numbered(file.table.header)))
    )
    for columns in file.layout.answers:
        sources |= dict.fromkeys(_roles(columns))
    for id, name in found.names.items():
        pairs = _roles(file.places[id].columns), _roles(newer.places[name].columns)
        sources |= zip(*pairs, strict=False)
    sources |= {file.layout.id: newer.layout.id, file.layout.prompt: newer.layout.prompt}
    return [sources[column] for column in range(len(file.table.header))]


def _numbered(header: list[str]) -> list[tuple[str, int]]:
    seen, numbered = Counter[str](), []
    for name in map(str.casefold, header):
        numbered.append((name, seen[name]))
        seen[name] += 1
    return numbered


def _roles(own: AnswerColumns) -> list[int | None]:
    about = own.status, own.shown, own.wording, own.reference, own.points
    return [own.text, own.score, own.second_score, *about, *own.corrections]
