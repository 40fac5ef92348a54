"""The file of `--questions`: each question's wording, scale, references, rubric and key points."""

from dataclasses import replace

from ...datasets.question import UNNAMED, Question, one_line
from ...datasets.rubric import KeyPoint, Rubric
from ...datasets.scale import Scale
from ...support.messages import ShortscoreError, note, shortened, some_of
from ...support.spreadsheet_text import unguard
from ..columns.layout import loose_key, role_of
from ..columns.score_cells import ScoreCells
from ..tables.json_lines import items_in
from ..tables.reading import read_table
from ..tables.table import KnownNames, Table
from .answer_file import AnswerFile
from .retyping import as_before

DETAILS = ("question", "scale", "reference", "rubric")
ROLES = {loose_key(name): name for name in (*DETAILS, "points", "feedback", "points_possible")}
ROLES |= dict.fromkeys(("questiontext", "prompttext", "wording"), "question")
ROLES |= dict.fromkeys(("keypoint", "keypoints"), "key_point")


def with_details(file: AnswerFile, source: object, encoding: str | None) -> AnswerFile:
    """What `source` says of a question wins over what the file of answers says."""
    table = read_table(source, KnownNames(_role_of, "prompt", ()), encoding)
    columns = {role: c for c, name in enumerate(table.header) if (role := _role_of(name))}
    if "prompt" not in columns or columns.keys().isdisjoint([*DETAILS, "key_point"]):
        raise ShortscoreError(
            f"{table.name} needs a column 'prompt' that names the questions, and any of "
            f"{', '.join(DETAILS)}, or key_point with points. It has: {table.listed_columns()}."
        )
    rows_of = _rows_by_question(table, columns["prompt"], file)
    questions = [_detailed(q, table, columns, rows_of.get(q.id, [])) for q in file.questions]
    return replace(file, questions=questions)


def _role_of(name: str) -> str | None:
    usual = role_of(name)
    return ROLES.get(loose_key(name), usual if usual in ("prompt", "reference") else None)


def _rows_by_question(table: Table, column: int, file: AnswerFile) -> dict[str, list[int]]:
    """A question goes by its id, or else by its wording or the name of its column in an export."""
    ids = [question.id for question in file.questions]
    known = {question.wording.casefold(): question.id for question in file.questions}
    if file.layout.is_wide:
        headings = {id: file.table.header[file.places[id].columns.text] for id in ids}
        known |= {one_line(heading).casefold(): id for id, heading in headings.items()}
    known |= {id.casefold(): id for id in ids}
    names = list(map(one_line, table.columns[column]))
    if "" in names:
        raise ShortscoreError(
            f"{table.where(names.index(''), column)}: this row has no question. "
            "Fill in the column on every row."
        )
    if ids == [UNNAMED] and len({name.casefold() for name in names}) == 1:
        known[names[0].casefold()] = UNNAMED
    rows_of: dict[str, list[int]] = {}
    lacking = {}
    for row, name in enumerate(names):
        if id := known.get(name.casefold()) or as_before(name, ids):
            rows_of.setdefault(id, []).append(row)
        else:
            lacking[name] = row
    if lacking:
        note(
            f"{table.name}: the rows for {some_of(list(lacking))} are not used, since {file.name} "
            f"has no question of that name. It has: {some_of(ids)}."
        )
    return rows_of


def _detailed(
    question: Question, table: Table, columns: dict[str, int], rows: list[int]
) -> Question:
    def filled(role: str) -> dict[str, int]:
        """Each different thing that this question's rows say, with a row that says it."""
        own = [c for c, name in enumerate(table.header) if _role_of(name) == role]
        cells = [(table.columns[column][row], row) for row in rows for column in own]
        if role != "scale":  # whose list is one scale
            cells = [(each, row) for cell, row in cells for each in items_in(cell)]
        return {unguard(cell).strip(): row for cell, row in cells if cell.strip()}

    scale = None
    for cell, row in filled("scale").items():
        place = table.where(row, columns["scale"])
        try:
            earlier, scale = scale, Scale.declared(cell)
        except ShortscoreError as error:
            raise ShortscoreError(f"{place}: {error}") from None
        if earlier not in (None, scale):
            raise ShortscoreError(
                f"{place}: '{shortened(question.id)}' has another scale in another row. Keep one."
            )
    rubric, worth = _points_and_worth(question, table, columns, rows * ("key_point" in columns))
    scale = rubric.scale() if rubric else scale
    return replace(
        question,
        wording=next(iter(filled("question")), question.wording),
        references=tuple(dict.fromkeys([*filled("reference"), *question.references])),
        rubric="\n".join(filled("rubric")),
        key_points=rubric if scale else question.key_points,
        declared_scale=scale or question.declared_scale,
        points_possible=None if scale else worth or question.points_possible,
    )


def _points_and_worth(
    question: Question, table: Table, columns: dict[str, int], rows: list[int]
) -> tuple[Rubric | None, float | None]:
    def cell(role: str, row: int) -> str:
        return one_line(table.columns[columns[role]][row]) if role in columns else ""

    def number(role: str, row: int) -> float:
        found = ScoreCells(table, columns[role]).lenient(row) if role in columns else None
        if not isinstance(found, float):
            place = table.where(row, columns.get(role, columns["key_point"]))
            raise ShortscoreError(f"{place}: give a number under '{role}', such as 2 or 0.5.")
        return found

    points: dict[str, KeyPoint] = {}
    for row in (row for row in rows if cell("key_point", row) or cell("points", row)):
        if not (text := cell("key_point", row)) or text.casefold() in points:
            raise ShortscoreError(
                f"{table.where(row, columns['key_point'])}: each key point needs a text of its "
                "own. What the whole question is worth goes under 'points_possible'."
            )
        worth, feedback = number("points", row), cell("feedback", row)
        points[text.casefold()] = KeyPoint(len(points) + 1, text, worth, feedback)
    caps = {number("points_possible", row) for row in rows if cell("points_possible", row)}
    earns = any(point.points > 0 for point in points.values())
    try:
        if len(caps) > 1:
            raise ShortscoreError("Its rows differ under 'points_possible'. Keep one number.")
        cap = min(caps, default=question.out_of if points and not earns else None)
        return Rubric(tuple(points.values()), cap) if points else None, cap
    except ShortscoreError as error:
        raise ShortscoreError(f"{table.name}, '{question.name}': {error}") from None
