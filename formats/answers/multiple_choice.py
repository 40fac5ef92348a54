"""The questions of an export that the quiz system scored by itself."""

from collections import Counter

from ...datasets.question import Question
from ...datasets.scale import Score
from ..columns.names import is_added
from ..quiz_systems.own_sheet import OWN_SHEET
from .answer_file import AnswerFile
from .grades import scores_in_cells

MOST_CHOICES = 6
FEWEST_FOR_EACH_CHOICE = 2  # on average


def is_multiple_choice(file: AnswerFile, question: Question) -> bool:
    """A few answers that keep coming back, each always with the same score, and not all with 0."""
    if not file.layout.system or len(set(question.keys) - {""}) > MOST_CHOICES:
        return False
    columns = [
        c for c in file.places[question.id].columns.scores if not is_added(file.table.header[c])
    ]
    given = scores_in_cells(file, question, columns)
    pairs = Counter(pair for pair in zip(question.keys, given, strict=True) if pair[0])
    return (
        len(pairs) <= pairs.total() / FEWEST_FOR_EACH_CHOICE
        and len({key for key, _ in pairs}) == len(pairs)
        and all(score is not None for _, score in pairs)
        and any(score for _, score in pairs)
    )


def quiz_systems_scores(file: AnswerFile, question: Question) -> list[Score | None]:
    """For each answer. Only a question that keeps its export's scores has any."""
    column = file.places[question.id].columns.score
    is_automatic = question.keeps_scores and file.layout.system not in (None, OWN_SHEET)
    return scores_in_cells(file, question, [column] if is_automatic and column is not None else [])
