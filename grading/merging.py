"""Grades from several sources, brought onto one class's answers.

A grade that was typed into a scored file wins, and one that such a file only carries gives way.
Between those, a grade that came with the answers stands. Among equals, the later wins.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..datasets.question import Question, Standing
from ..datasets.rubric import Ticks
from ..datasets.scale import Score, score_name
from ..support.messages import note, shortened

Source = tuple[str, Sequence[Question]]  # its name, and its questions under the class's ids
RANKS = {Standing.CARRIED: 0, None: 1, Standing.TYPED: 3, Standing.CORRECTION: 3}
CAME_WITH_THE_ANSWERS = 2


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


class Given(NamedTuple):
    score: Score
    ticks: Ticks | None
    comment: str = ""

    def __str__(self) -> str:
        made = ", ".join(f"point {n}" for n in sorted(self.ticks.made)) if self.ticks else None
        return score_name(self.score) + ("" if made is None else f" ({made or 'no ticks'})")

    def contradicts(self, other: "Given") -> bool:
        """Ticks can differ under one total. A key point that only one has judged says nothing."""
        own, theirs = self.ticks, other.ticks
        if own and theirs and (own.made ^ theirs.made) & own.judged & theirs.judged:
            return True
        are_sums = own and theirs and not (own.is_overridden or theirs.is_overridden)
        return not are_sums and self.score != other.score

    def changes(self, other: "Given") -> bool:
        """It contradicts the other, or judges a further key point."""
        judged = other.ticks.judged if other.ticks else frozenset()
        return self.contradicts(other) or bool(self.ticks and self.ticks.judged - judged)


def grade_at(question: Question, at: int) -> Given | None:
    score, comment = question.grades[at], question.comments.get(at, "")
    return None if score is None else Given(score, question.ticks.get(at), comment)


class _MergedGrades:
    """One row for each of the class's answers, then one for each example."""

    def __init__(self, question: Question, name: str) -> None:
        self._question, self._count = question, len(question.texts)
        self._texts = list(question.keys)
        self._grades = [grade_at(question, at) for at in range(self._count)]
        self._standings: dict[int, Standing | None] = dict(question.standings)
        self._ranks = {
            row: RANKS[self._standings[row]] if row in self._standings else CAME_WITH_THE_ANSWERS
            for row, grade in enumerate(self._grades)
            if grade is not None
        }
        self._sources = dict.fromkeys(self._ranks, name)
        self._kept = {question.keys[at]: own for at, own in question.kept.items()}

    def add(self, sheet: Question, name: str) -> None:
        """A grade goes to the answer with its id and text, or else to one with its text."""
        rows_of: dict[object, list[int]] = defaultdict(list)  # by text, and by id with text
        for row, text in enumerate(self._texts):
            rows_of[text].append(row)
        for row in reversed(range(self._count)):
            rows_of[self._question.ids[row], self._texts[row]].append(row)
        taken, by_text = set[int](), defaultdict(list)
        for at, (id, text) in enumerate(zip(sheet.ids, sheet.keys, strict=True)):
            grade, standing = grade_at(sheet, at), sheet.standings.get(at)
            if attempts := rows_of[id, text]:  # one student may give an answer twice
                row = attempts.pop()
                if grade is not None:
                    taken.add(row)
                    self._enter(row, grade, name, standing)
            elif grade is not None:
                by_text[text, standing].append(grade)
        for (text, standing), grades in sorted(by_text.items(), key=lambda each: RANKS[each[0][1]]):
            rows = [row for row in rows_of[text] if row not in taken]
            self._add_by_text(text, grades, rows, name, standing)
        self._kept |= {sheet.keys[at]: own for at, own in sheet.kept.items()}

    def _add_by_text(
        self, text: str, grades: list[Given], rows: list[int], name: str, standing: Standing | None
    ) -> None:
        firm = {row for row in rows if self._ranks.get(row, 0) > RANKS[standing]}
        rows_with: dict[Given | None, list[int]] = defaultdict(list)
        for row in reversed(rows):
            if row not in firm and self._grades[row] not in (None, *set(grades)):
                self._enter(row, grades[0], name, standing)
            rows_with[self._grades[row]].append(row)
        contradicted = [row for row in rows if row in firm and self._grades[row] not in grades]
        for grade in grades:
            if free := rows_with[grade] or rows_with[None] or contradicted:
                self._enter(free.pop(), grade, name, standing)
            elif standing is not Standing.CORRECTION:  # as an example, it would be learned from
                self._texts.append(text)
                self._grades.append(None)
                self._enter(len(self._texts) - 1, grade, name, standing)

    def _enter(self, row: int, grade: Given, name: str, standing: Standing | None) -> None:
        earlier, wins = self._grades[row], RANKS[standing] >= self._ranks.get(row, 0)
        if earlier is not None and earlier.contradicts(grade):
            who = f" {shortened(self._question.ids[row])}" if row < self._count else ""
            note(
                f"{self._question.name}, answer{who} ('{shortened(self._texts[row], 30)}'): "
                f"{self._sources[row]} gives {earlier} and {name} gives {grade}. "
                f"{grade if wins else earlier} stands."
            )
        # An answer that any source has as a full grade is learned from.
        are_corrections = [standing is Standing.CORRECTION]
        are_corrections += [self._standings.get(row) is Standing.CORRECTION] * (earlier is not None)
        if wins:
            self._grades[row], self._sources[row], self._ranks[row] = grade, name, RANKS[standing]
            self._standings[row] = standing
        if any(are_corrections) and not all(are_corrections):
            self._standings[row] = Standing.TYPED
        if earlier:
            self._grades[row] = self._completed(*((grade, earlier) if wins else (earlier, grade)))

    def _completed(self, grade: Given, other: Given) -> Given:
        """With the other's ticks for the key points that it has not judged."""
        if not other.ticks or not (rubric := self._question.key_points):
            return grade
        if not (own := grade.ticks):
            return grade._replace(ticks=rubric.beside(other.ticks, grade.score))
        return grade._replace(ticks=own.completed(other.ticks))

    def merged(self) -> Question:
        beyond = zip(self._texts[self._count :], self._grades[self._count :], strict=True)
        examples = [(text, grade) for text, grade in beyond if grade is not None]
        keys, own = self._question.keys, self._grades[: self._count]
        placed = enumerate(examples, len(self._question.examples))
        return replace(
            self._question,
            grades=[grade.score if grade else None for grade in own],
            ticks={row: grade.ticks for row, grade in enumerate(own) if grade and grade.ticks},
            comments={row: grade.comment for row, grade in enumerate(own) if grade},
            examples=[*self._question.examples, *((text, grade.score) for text, grade in examples)],
            example_ticks={
                **self._question.example_ticks,
                **{at: grade.ticks for at, (_, grade) in placed if grade.ticks},
            },
            standings={r: own for r, own in self._standings.items() if own and r < self._count},
            kept={at: self._kept[key] for at, key in enumerate(keys) if key in self._kept},
        ).with_totals()
