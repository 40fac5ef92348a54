"""A question's different answers, a row for each, and the grades that they have."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count

import numpy as np

from ...datasets.question import Question
from ...support.arrays import BoolArray
from ..store.settings import Grade
from .likeness import Likeness


class DistinctAnswers:
    """All that does not change with a grade."""

    def __init__(self, question: Question, counted: list[bool], watch_words: Sequence[str]) -> None:
        firsts = np.array([own[0] for own in question.identical], int)
        self.firsts, self.rows = np.unique(firsts, return_inverse=True)
        self.texts = [question.keys[first] for first in self.firsts.tolist()]
        self.counted = np.array(counted, bool)
        self.copies = np.bincount(self.rows[self.counted], minlength=len(self.texts))
        self.damaged = np.isin(self.firsts, list(question.damaged))
        self.written = np.array(list(map(bool, self.texts)), bool) & ~self.damaged
        self.watch_words = watch_words

    def positions(self, row: int) -> list[int]:
        return list(map(int, np.flatnonzero((self.rows == row) & self.counted)))

    @property
    def likeness(self) -> Likeness:
        return _likeness(self)


@lru_cache(maxsize=2)  # it is large, and quickly made again
def _likeness(answers: DistinctAnswers) -> Likeness:
    return Likeness(answers.texts)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The answers with the grades of one moment."""

    answers: DistinctAnswers
    question: Question
    moment: int = field(default_factory=count().__next__)  # a later one has a higher number

    def followed_by(self, question: Question) -> "Snapshot":
        """It is the same moment if a model has nothing to learn, as from key points' worths."""
        later, old = Snapshot(self.answers, question), self.question
        before, now = old.key_points, question.key_points
        is_same = before == now and (old.grades, old.ticks) == (question.grades, question.ticks)
        if before and now and before != now and now.numbers <= before.numbers:
            taught = [own for at, own in old.ticks.items() if old.keys[at]]
            taught += old.example_ticks.values()
            # One that few were judged for has kept the model from knowing its risk.
            removed = before.numbers - now.numbers
            is_same = bool(taught) and all(removed < own.judged for own in taught)
            is_same &= {at: now.current(own) for at, own in old.ticks.items()} == question.ticks
            is_same &= np.array_equal(self.graded, later.graded)
        return replace(later, moment=self.moment) if is_same else later

    @cached_property
    def grades(self) -> dict[int, dict[Grade, int]]:
        """For each graded row, its grades, each with the first position that has it."""
        found: dict[int, dict[Grade, int]] = {}
        rows, ticks = self.answers.rows.tolist(), self.question.ticks
        for at, grade in enumerate(self.question.grades):
            if grade is not None:
                found.setdefault(rows[at], {}).setdefault((grade, ticks.get(at)), at)
        return found

    @cached_property
    def graded(self) -> BoolArray:
        graded = np.zeros(len(self.answers.texts), bool)
        graded[list(self.grades)] = True
        return graded
