"""Grades from several sources, brought onto one class's answers.

A grade that came with the answers stands. Among the other sources, the later wins.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..datasets.question import Question
from ..datasets.scale import Score, score_name
from ..support.messages import note, shortened

Source = tuple[str, Sequence[Question]]  # its name, and its questions under the class's ids


def merge_grades(own: Source, others: Sequence[Source]) -> list[Question]:
    """Every conflict gets a note. A graded answer that the class lacks becomes an example."""
    merged = []
    by_id = [(name, {question.id: question for question in given}) for name, given in others]
    for question in own[1]:
        if sheets := [(name, given[question.id]) for name, given in by_id if question.id in given]:
            book = _MergedGrades(question, own[0])
            for name, sheet in sheets:
                book.add(sheet, name)
            question = book.merged()
        merged.append(question)
    return merged


class _MergedGrades:
    """One row for each of the class's answers, then one for each example."""

    def __init__(self, question: Question, name: str) -> None:
        self._question, self._count = question, len(question.texts)
        self._texts, self._grades = list(question.keys), list(question.grades)
        self._standing = {row for row, grade in enumerate(self._grades) if grade is not None}
        self._sources = dict.fromkeys(self._standing, name)

    def add(self, sheet: Question, name: str) -> None:
        """A grade goes to the answer with its id and text, or else to one with its text."""
        rows_of: dict[object, list[int]] = defaultdict(list)  # by text, and by id with text
        for row, text in enumerate(self._texts):
            rows_of[text].append(row)
        for row, pair in reversed(
            list(enumerate(zip(self._question.ids, self._texts, strict=False)))
        ):
            rows_of[pair].append(row)
        taken, by_text = set[int](), defaultdict(list)
        for id, text, grade in zip(sheet.ids, sheet.keys, sheet.grades, strict=True):
            if attempts := rows_of[id, text]:  # one student may give an answer twice
                row = attempts.pop()
                if grade is not None:
                    taken.add(row)
                    self._enter(row, grade, name)
            elif grade is not None:
                by_text[text].append(grade)
        for text, grades in by_text.items():
            self._add_by_text(text, grades, [r for r in rows_of[text] if r not in taken], name)

    def _add_by_text(self, text: str, grades: list[Score], rows: list[int], name: str) -> None:
        rows_with: dict[Score | None, list[int]] = defaultdict(list)
        for row in reversed(rows):
            if row not in self._standing and self._grades[row] not in (None, *set(grades)):
                self._enter(row, grades[0], name)
            rows_with[self._grades[row]].append(row)
        contradicted = [r for r in rows if r in self._standing and self._grades[r] not in grades]
        for grade in grades:
            if free := rows_with[grade] or rows_with[None] or contradicted:
                self._enter(free.pop(), grade, name)
            else:
                self._sources[len(self._texts)] = name
                self._texts.append(text)
                self._grades.append(grade)

    def _enter(self, row: int, grade: Score, name: str) -> None:
        earlier = self._grades[row]
        if earlier is not None and earlier != grade:
            who = f" {shortened(self._question.ids[row])}" if row < self._count else ""
            note(
                f"{self._question.name}, answer{who} ('{shortened(self._texts[row], 30)}'): "
                f"{self._sources[row]} gives {score_name(earlier)} and {name} gives "
                f"{score_name(grade)}. {score_name(earlier if row in self._standing else grade)} "
                "stands."
            )
        if row not in self._standing:
            self._grades[row], self._sources[row] = grade, name

    def merged(self) -> Question:
        beyond = zip(self._texts[self._count :], self._grades[self._count :], strict=True)
        examples = [(text, grade) for text, grade in beyond if grade is not None]
        return replace(
            self._question,
            grades=self._grades[: self._count],
            examples=[*self._question.examples, *examples],
        )
