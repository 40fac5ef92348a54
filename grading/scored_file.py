"""Each student's total from a file that `score` wrote, with what a person typed in since."""

from dataclasses import replace

from ..datasets.question import Question
from ..datasets.scale import Score
from ..datasets.totals import Mark, StudentMarks, Totals, add_up, points_possible_of
from ..formats.answers.answer_file import AnswerFile
from ..formats.answers.grades import CURE, NOT_GRADED, Zeros, with_grades
from ..formats.answers.reading import ReadOptions, declared, read_ungraded
from ..formats.columns.score_cells import ScoreCells, points_in
from ..formats.earlier_results import CONFIDENCE, MARK, PREDICTION, earlier_results
from ..formats.quiz_systems.headers import columns_named
from ..formats.tables.table import exact_key
from ..support.errors import ShortscoreError
from ..support.notes import note, quiet
from ..support.wording import counted
from .store.export_scores import likely_settings
from .store.settings import Attempt
from .students import find_students


def scored_totals(source: object, options: ReadOptions, attempt: Attempt) -> Totals:
    file = declared(read_ungraded(source, options), options)
    if not file.is_from_score:
        raise ShortscoreError(
            f"{file.name} has no column {PREDICTION}. Give a project, or the file that "
            "`shortscore score` wrote."
        )
    if file.layout.id is None:
        raise ShortscoreError(
            f"{file.name} does not say who the students are. Give --id-column one of: "
            f"{file.table.listed_columns()}."
        )
    marks = [_marks(file, question, options.zeros) for question in file.questions]
    worth = {
        number: [None if isinstance(mark.score, str) else mark.score for mark in own]
        for number, own in enumerate(marks)
    }
    students = find_students(file, attempt, worth)
    if repeated := sum(len(student.attempts) > 1 for student in students):
        note(f"The {attempt} of several attempts counts for {counted(repeated, 'student')}.")
    ids = [question.id for question in file.questions]
    totals = add_up(
        [
            StudentMarks(s.name, s.identifiers, {ids[n]: marks[n][p] for n, p in s.answers.items()})
            for s in students
        ],
        {question.id: points_possible_of(question) for question in file.questions},
    )
    if totals.points_possible is None and not totals.lacks_marks and not options.text_column:
        # Canvas's New Quizzes state the points of the whole quiz alone.
        for column in columns_named(file.table.header, "PointsPossible"):
            return replace(totals, points_possible=points_in(file.table.columns[column][0]))
    return totals


def _marks(file: AnswerFile, question: Question, zeros: Zeros | None) -> list[Mark]:
    """A person's grade comes first, and then the score that `score` wrote."""
    table, rows = file.table, file.places[question.id].rows
    results = earlier_results(table, question.id if file.layout.system else None)

    def cells(name: str) -> list[str]:
        return [table.columns[results[name]][row] if name in results else "" for row in rows]

    predicted: list[Score | None] = [None] * len(rows)
    if PREDICTION in results:
        predicted = ScoreCells(table, results[PREDICTION]).scores(rows, question.declared_scale)
    known = {question.id: _zeros(file, question, predicted, zeros)}
    with quiet():
        (graded,) = with_grades(replace(file, questions=[question]), known).questions
    waits = [exact_key(cell) not in NOT_GRADED for cell in cells(MARK)]
    marks = [
        Mark(score, is_marked) if grade is None else Mark(grade)
        for grade, score, is_marked in zip(graded.grades, predicted, waits, strict=True)
    ]
    # Where nothing was learned, the zeros of empty answers and provisional scores are no marks.
    written = zip(question.keys, marks, cells(CONFIDENCE), strict=True)
    signs = [m.score is not None and (c or not m.waits_for_review) for t, m, c in written if t]
    if signs and not any(signs):
        return [Mark(None)] * len(rows)
    spelt = {score: file.spellings.get(str(score), score) for score, *_ in marks}
    return [mark._replace(score=spelt[mark.score]) for mark in marks]


def _zeros(
    file: AnswerFile, question: Question, predicted: list[Score | None], said: Zeros | None
) -> Zeros | None:
    """A 0 beside another score was a placeholder when the file was scored, or was typed since.
    A 0 that was a grade then has been copied into the predictions."""
    columns, rows = file.places[question.id]
    is_export = bool(file.layout.system)
    if is_export and likely_settings(file, question).use == "keep":
        return "graded"
    if said or columns.score is None:
        return said
    own = ScoreCells(file.table, columns.score).scores(rows, question.declared_scale)
    differs = any(grade == 0 and score for grade, score in zip(own, predicted, strict=True))
    # As a rule an export shows no grade as 0, and any other file as an empty cell.
    if differs and columns.status is None and is_export == (None in own):
        raise ShortscoreError(
            f"In {file.name}, '{question.name}' has scores of 0 beside other predicted scores. "
            + CURE
        )
    return "ungraded" if is_export else "graded"
