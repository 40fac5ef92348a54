"""The tables that a teacher takes away."""

from ..datasets.results import Scored, StudentTotal, Totals
from ..datasets.scale import Score, score_name
from ..formats.outputs import decimal_mark, scored_sheet
from ..formats.tables.limits import MAX_CELL_CHARACTERS
from ..formats.tables.sheet import Sheet, SheetColumn
from ..support.messages import some_of
from .project_scores import file_for, project_totals
from .store.project import Project
from .totals import ClassScores

NOT_THERE = Scored(None, None, "came in after the scores were frozen")


def totals_sheet(project: Project, scores: ClassScores, *, all_totals: bool = False) -> Sheet:
    """A row for each student: the total, the comments, and each score with who gave it."""
    totals = project_totals(project, scores)
    file, rows = totals.file, totals.students
    columns = total_columns(totals, all_totals)
    columns += text_columns("Comments", [row.comment for row in rows])
    by_student = list(map(scores.of, range(len(rows))))
    for number in scores.questions:
        id, own = file.questions[number].id, [each.get(number) for each in by_student]
        columns.append(SheetColumn(f"{id}: score", [each and each.score for each in own]))
        columns.append(SheetColumn(f"{id}: given by", list(map(_given_by, own))))
    return Sheet(columns, file.table, decimal_mark=decimal_mark(file))


def scored_copy(project: Project, scores: ClassScores) -> Sheet:
    """What `score` writes. Kept scores are in it too, since one may have been regraded."""
    file, by_id = file_for(project, scores), {}
    for number, own in scores.questions.items():
        question = file.questions[number]
        late = [NOT_THERE] * (len(question.texts) - len(own))
        by_id[question.id] = [*own, *late]
    return scored_sheet(file, by_id)


def total_columns(totals: Totals, all_totals: bool) -> list[SheetColumn]:
    """Each student's name, ids and total, and why that is held back."""
    rows = totals.students
    columns = [SheetColumn("Student", [row.name for row in rows], "name")]
    for name in totals.identifier_columns:
        if (cells := [row.identifiers.get(name, "") for row in rows]) != columns[0].cells:
            columns.append(SheetColumn(name, cells, "name"))
    out_of = f" (out of {score_name(totals.points_possible)})" if totals.points_possible else ""
    written = [written_total(row, totals, all_totals) for row in rows]
    columns.append(SheetColumn(f"Total{out_of}", written, "result"))
    return [*columns, SheetColumn("Note", [_note(row, totals) for row in rows])]


def text_columns(name: str, texts: list[str]) -> list[SheetColumn]:
    """What a spreadsheet's cell cannot hold goes on in the next."""
    columns = []
    for part, start in enumerate(range(0, max([1, *map(len, texts)]), MAX_CELL_CHARACTERS), 1):
        cells = [text[start : start + MAX_CELL_CHARACTERS] for text in texts]
        columns.append(SheetColumn(f"{name}, part {part}" if start else name, cells, "answer"))
    return columns


def written_total(total: StudentTotal, totals: Totals, all_totals: bool) -> Score | None:
    is_written = not total.withheld if all_totals else not totals.holds_back(total)
    return (total.label or total.points_so_far) if is_written else None


def _given_by(given: Scored | None) -> str:
    if given is None:
        return "no answer in the file"
    if given.score is None:
        return f"no score: {given.review_reason}"
    return f"{given.who}; waits for a review: {given.review_reason}" if given.waits else given.who


def _note(total: StudentTotal, totals: Totals) -> str:
    is_lacking = total.points is None and not totals.is_labels and not total.withheld
    notes = {
        "Waits for a review.": total.waits_for_review and not is_lacking,
        "No attempt was finished.": total.withheld == "unfinished",
        "A score is higher than its question allows.": total.withheld == "too high",
        "A score is lacking.": is_lacking,
        f"Leaves out {some_of(totals.left_out)}.": totals.left_out,
    }
    return " ".join(text for text, applies in notes.items() if applies)
