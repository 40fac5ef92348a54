"""Each question's answers, with the grades from its own file and from grading sheets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from shortscore.datasets.user_files.answers import ONLY_QUESTION, AnswerFile, Question, answer_key
from shortscore.datasets.user_files.scale import Score
from shortscore.datasets.user_files.table import shortened
from shortscore.support.errors import ShortscoreError
from shortscore.support.progress import note

Item = TypeVar("Item")


@dataclass(frozen=True)
class QuestionPool:
    """The file's `in_file` answers come first, then graded ones that only a sheet has."""

    id: str
    texts: list[str]
    scores: list[Score | None]
    in_file: int

    @property
    def name(self) -> str:
        return shortened(self.id)


def gather(file: AnswerFile, sheets: Sequence[AnswerFile]) -> list[QuestionPool]:
    pools = {
        q.id: QuestionPool(q.id, list(map(answer_key, q.texts)), list(q.scores), len(q.texts))
        for q in file.questions
    }
    for sheet in sheets:
        graded = {q.id: q for q in sheet.questions if any(s is not None for s in q.scores)}
        if not graded:
            raise ShortscoreError(
                f"{sheet.table.path} has no scores. Fill in its score column and save it, or name "
                "the column with --score-column."
            )
        matched = counterparts(list(pools), graded, f"{sheet.table.path}")
        for question in file.questions:
            if question.id in matched:
                _add_grades(pools[question.id], question, matched[question.id])
    return list(pools.values())


def counterparts(ids: Sequence[str], others: dict[str, Item], source: str) -> dict[str, Item]:
    """For each id that has one, the same question among `others`, whatever its letter case."""
    if len(ids) == len(others) == 1 and ONLY_QUESTION in (*ids, *others):
        return dict(zip(ids, others.values(), strict=True))
    by_key = {id.casefold(): item for id, item in others.items()}
    matched = {id: by_key[id.casefold()] for id in ids if id.casefold() in by_key}
    if not matched:
        raise ShortscoreError(
            f"{source} is for other questions ({_some(list(others))}) than these answers "
            f"({_some(ids)}). Give the questions the same names in both, or check --prompt-column."
        )
    return matched


def _some(ids: Sequence[str]) -> str:
    return ", ".join(map(shortened, ids[:5])) + (", ..." if len(ids) > 5 else "")


def _add_grades(pool: QuestionPool, own: Question, sheet: Question) -> None:
    """A grade goes to the answer with its text and id, or else to one with its text."""
    rows_of: dict[str, list[int]] = defaultdict(list)
    for position in reversed(range(len(pool.texts))):
        rows_of[pool.texts[position]].append(position)
    exact = {pair: row for row, pair in enumerate(zip(own.ids, pool.texts, strict=False))}
    grades = [
        (exact.get((id, answer_key(text))), answer_key(text), score)
        for id, text, score in zip(sheet.ids, sheet.texts, sheet.scores, strict=True)
        if score is not None
    ]
    taken, disputed = set[int](), 0
    for row, text, score in sorted(grades, key=lambda grade: grade[0] is None):
        while (row is None or row in taken) and rows_of[text]:
            twin = rows_of[text].pop()
            row = twin if pool.scores[twin] in (None, score) else None
        if row is None or row in taken:
            pool.texts.append(text)
            pool.scores.append(score)
            continue
        taken.add(row)
        if pool.scores[row] is None:
            pool.scores[row] = score
        disputed += pool.scores[row] != score
    if disputed:
        note(
            f"{pool.name}: {disputed} answers have two different scores. The earlier file's stand."
        )
