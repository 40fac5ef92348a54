"""Each question's answers, with the grades from its own file and from grading sheets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..datasets.layouts.answers import (
    AnswerFile,
    Question,
    answer_key,
    are_one_question,
)
from ..datasets.layouts.column_names import STANDS_FOR
from ..datasets.layouts.retyping import may_have_become, retyped_key
from ..datasets.layouts.score_cells import spellings
from ..datasets.scale import Scale, Score
from ..support.errors import ShortscoreError
from ..support.notes import note
from ..support.wording import shortened

Item = TypeVar("Item")


@dataclass(frozen=True)
class QuestionPool:
    """The file's `in_file` answers come first, then graded ones that only a sheet has."""

    id: str
    texts: list[str]
    scores: list[Score | None]
    in_file: int
    spellings: dict[str, str] = field(default_factory=dict)  # of labels, as the grader typed them

    @property
    def name(self) -> str:
        return shortened(self.id)

    def scale_of(self, scores: Sequence[Score | None]) -> Scale:
        try:
            return Scale.of(scores).in_even_steps()
        except ShortscoreError as error:
            raise ShortscoreError(f"Question '{self.name}': {error}") from None


def gather(file: AnswerFile, sheets: Sequence[AnswerFile]) -> list[QuestionPool]:
    spelt: dict[str, str] = {}
    for source in (*sheets, file):
        for columns in source.layout.answers:
            spelt |= {} if columns.score is None else spellings(source.table, columns.score)
    pools = {
        q.id: QuestionPool(
            q.id, list(map(answer_key, q.texts)), list(q.scores), len(q.texts), spelt
        )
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
        used = {question.id for question in matched.values()}
        if unused := [id for id in graded if id not in used]:
            note(
                f"{sheet.table.path}: the grades for {_some(unused)} are not used, since "
                f"{file.table.path} has no question of that name."
            )
        is_from_select = bool(sheet.table.named(STANDS_FOR))
        has_ids = None not in (file.layout.id, sheet.layout.id)
        strangers = 0
        for question in file.questions:
            if grades := matched.get(question.id):
                pool = pools[question.id]
                if is_from_select:
                    grades = _as_selected(grades, question.ids, pool, has_ids=has_ids)
                strangers += _add_grades(pool, question, grades)
        if is_from_select and strangers:
            note(
                f"{sheet.table.path}: graded answers that {file.table.path} does not have: "
                f"{strangers:,}. They are learned from. If their text was changed, change it back."
            )
    return list(pools.values())


def counterparts(ids: Sequence[str], others: dict[str, Item], source: str) -> dict[str, Item]:
    """For each id that has one, the same question among `others`, whatever its letter case."""
    if are_one_question(ids, others):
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


def _as_selected(
    sheet: Question, own_ids: Sequence[str], pool: QuestionPool, *, has_ids: bool
) -> Question:
    """The sheet with the ids and texts that it had before a spreadsheet changed them."""
    candidates: dict[str, dict[str, str]] = defaultdict(dict)
    for id, text in zip(own_ids, pool.texts, strict=False):
        candidates[retyped_key(id if has_ids else text)].setdefault(text, id)
    unchanged = set(zip(own_ids, pool.texts, strict=False))
    ids, texts = list(sheet.ids), list(map(answer_key, sheet.texts))
    for row, (id, text) in enumerate(zip(ids, texts, strict=True)):
        if (id, text) in unchanged:
            continue
        same = candidates[retyped_key(id if has_ids else text)]
        # An id alone is no proof: another class's answers have the same ids.
        fitting = [text] if text in same else [t for t in same if may_have_become(t, text)]
        if len(fitting) == 1:
            ids[row], texts[row] = same[fitting[0]], fitting[0]
    return replace(sheet, ids=ids, texts=texts)


def _add_grades(pool: QuestionPool, own: Question, sheet: Question) -> int:
    """A grade goes to the answer with its text and id, or else to one with its text.

    Returns how many grades are for a text that the file lacks.
    """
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
    in_file = set(pool.texts[: pool.in_file])
    return sum(text not in in_file for _, text, _ in grades)
