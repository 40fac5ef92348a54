"""The totals of a file that `score` wrote, with what a person has typed in since."""

from dataclasses import replace

from ..datasets.question import Question
from ..datasets.results import Origin, Scored, Scores, Totals
from ..formats.answers.answer_file import AnswerFile
from ..formats.answers.grades import (
    CURE,
    Zeros,
    is_multiple_choice,
    quiz_systems_scores,
    scores_in_cells,
    with_grades,
)
from ..formats.answers.reading import ReadOptions, declared, read_ungraded
from ..formats.columns.score_cells import points_in
from ..formats.earlier_results import PREDICTION, written_scores
from ..formats.quiz_systems.headers import columns_named
from ..support.messages import ShortscoreError, quiet
from .file_scores import grades_in
from .scores import resolve
from .students import NOTHING_TOLD, Attempt, Told, doubts_about, find_students
from .totals import ClassScores, add_up


def scored_totals(
    source: object, options: ReadOptions, attempt: Attempt, told: Told = NOTHING_TOLD
) -> Totals:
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
    found = (_scores(file, question, options.zeros) for question in file.questions)
    questions = {number: scores for number, scores in enumerate(found) if scores}
    students = find_students(file, attempt, questions, told)
    for field, facts, ways in doubts_about(students, attempt):
        flags = (f"If {way}, give --{field} {value}." for value, way in ways.items())
        raise ShortscoreError(" ".join([f"{file.name}: {facts}", *flags]))
    scores = ClassScores(questions, [student.answers for student in students])
    totals = add_up(file, students, scores, attempt)
    if totals.points_possible is None and not totals.left_out and not options.text_column:
        # Canvas's New Quizzes state the points of the whole quiz alone.
        for column in columns_named(file.table.header, "PointsPossible"):
            return replace(totals, points_possible=points_in(file.table.columns[column][0]))
    return totals


def _scores(file: AnswerFile, question: Question, zeros: Zeros | None) -> Scores:
    """What `score` wrote counts as frozen. Empty for a question that nobody has begun to grade."""
    question = question.changed(keeps_scores=is_multiple_choice(file, question))
    written = written_scores(file, question)
    known = {question.id: _zeros(file, question, written, zeros)}
    with quiet():
        (question,) = with_grades(replace(file, questions=[question]), known).questions
    grades = grades_in(question)
    for at, automatic in enumerate(quiz_systems_scores(file, question)):
        if at in grades and grades[at].score == automatic and written[at].origin is Origin.READ:
            grades[at] = written[at]  # regraded before the file was written
    scores = resolve(question, grades, frozen=written)
    # A provisional score has a flag and no confidence.
    pairs = zip(question.keys, scores, strict=True)
    learned = [
        own.score is not None and (own.confidence or not own.waits) for key, own in pairs if key
    ]
    return scores if any(learned) or not learned else []


def _zeros(
    file: AnswerFile, question: Question, written: list[Scored], said: Zeros | None
) -> Zeros | None:
    """A 0 beside another score was a placeholder when the file was scored, or was typed since.
    A 0 that was a grade then has been copied into the predictions."""
    columns, is_export = file.places[question.id].columns, bool(file.layout.system)
    if said or columns.score is None or question.keeps_scores:
        return said
    own = scores_in_cells(file, question, [columns.score])
    corrected = scores_in_cells(file, question, columns.corrections)
    differs = any(
        grade == 0 and scored.score and correction is None
        for grade, scored, correction in zip(own, written, corrected, strict=True)
    )
    # As a rule an export shows no grade as 0, and any other file as an empty cell.
    if differs and columns.status is None and is_export == (None in own):
        raise ShortscoreError(
            f"In {file.name}, '{question.name}' has scores of 0 beside other predicted scores. "
            + CURE
        )
    return "ungraded" if is_export else "graded"
