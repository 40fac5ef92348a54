"""The totals of a file that `score` wrote, with what a person has typed in since."""

from dataclasses import replace

from ..datasets.pairing import Reworded
from ..datasets.question import Question
from ..datasets.results import Scores
from ..formats.answers.reading import ReadOptions, declared, read_ungraded
from ..formats.answers.returned import with_every_score, with_points_as_scored
from ..formats.columns.score_cells import points_in
from ..formats.earlier_results import PREDICTION, predictions_of, typed_feedback
from ..formats.quiz_systems.headers import columns_named
from ..support.messages import ShortscoreError
from .file_scores import grades_in, kept_scores
from .scores import resolve
from .students import NOTHING_TOLD, Attempt, Told, doubts_about, find_students
from .totals import ClassScores, ClassTotals, add_up


def scored_totals(
    source: object,
    options: ReadOptions,
    attempt: Attempt,
    told: Told = NOTHING_TOLD,
    read_flagged: bool = False,
    reworded: Reworded | None = None,
) -> ClassTotals:
    file = declared(with_points_as_scored(read_ungraded(source, options)), options)
    if not any(predictions_of(file, own) is not None for own in file.questions):
        raise ShortscoreError(
            f"{file.name} has no column {PREDICTION}. Give a project, or the file that "
            "`shortscore score` wrote."
        )
    if file.layout.id is None:
        raise ShortscoreError(
            f"{file.name} does not say who the students are. Give --id-column one of: "
            f"{file.table.listed_columns()}."
        )
    file = with_every_score(file, options.zeros, read_flagged, reworded)
    file = with_points_as_scored(file, for_totals=True)
    found = map(_scores, file.questions)
    questions = {number: scores for number, scores in enumerate(found) if scores}
    students = find_students(file, attempt, questions, told)
    for field, facts, ways in doubts_about(students, attempt):
        flags = (f"If {way}, give --{field} {value}." for value, way in ways.items())
        raise ShortscoreError(" ".join([f"{file.name}: {facts}", *flags]))
    scores = ClassScores(questions, [student.answers for student in students])
    comments = {number: typed_feedback(file, file.questions[number]) for number in questions}
    totals = add_up(file, students, scores, attempt, comments)
    if totals.points_possible is None and not totals.left_out and not options.text_column:
        # Canvas's New Quizzes state the points of the whole quiz alone.
        for column in columns_named(file.table.header, "PointsPossible"):
            return replace(totals, points_possible=points_in(file.table.columns[column][0]))
    return totals


def _scores(question: Question) -> Scores:
    """What `score` wrote counts as frozen. Empty for a question that nobody has begun to grade."""
    scores = resolve(question, grades_in(question), frozen=kept_scores(question))
    # A provisional score has a flag and no confidence.
    pairs = zip(question.keys, scores, strict=True)
    learned = [
        own.score is not None and (own.confidence or not own.waits) for key, own in pairs if key
    ]
    return scores if any(learned) or not learned else []
