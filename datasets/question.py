"""A question with a class's answers and grades."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..support.arrays import FloatArray
from ..support.messages import ShortscoreError, shortened
from ..support.spreadsheet_text import unguard
from .results import Scored
from .rubric import Rubric, Ticks
from .scale import Scale, Score, misfit, score_name

UNNAMED = "question"  # the id of the only question of a file that does not name it


def one_line(text: str) -> str:
    """With white space and accents each written in one way."""
    return " ".join(unguard(unicodedata.normalize("NFC", text).strip()).split())


def answer_key(text: str) -> str:
    """Two answers are the same where this is equal. Case is kept: `CO` is not `Co`.

    So is which lines are indented further than which, since that is the meaning of a program.
    """
    if "\n " not in text and "\n\t" not in text and "\n\xa0" not in text:
        return one_line(text)
    lines = [line.expandtabs(4) for line in unguard(text.strip()).split("\n") if line.strip()]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    if not any(indents) or (len(lines) == 2 and not lines[0].rstrip().endswith(":")):
        return one_line(text)
    depths = {indent: depth for depth, indent in enumerate(sorted(set(indents)))}
    pairs = zip(indents, lines, strict=True)
    return "\n".join("    " * depths[indent] + one_line(line) for indent, line in pairs)


def title_of(id: str) -> str:
    """A question's id as people read it. Canvas puts its own long number before the wording."""
    return re.sub(r"^\d{3,}: (?=\S)", "", id)


def titles_of(ids: Sequence[str]) -> list[str]:
    """Questions with the same wording keep their numbers."""
    counts = Counter(map(title_of, ids))
    return [id if counts[title_of(id)] > 1 else title_of(id) for id in ids]


class Standing(StrEnum):
    """How a grade came from a scored file. Scored files store these values: never change one."""

    CARRIED = "carried"  # `score` copied it there, or a person let it stand; other grades win
    TYPED = "typed"  # a person typed it there, so it wins over other grades
    CORRECTION = "correction"  # so too, but only disagreements were typed: no model learns from it


@dataclass(frozen=True)
class Question:
    """`ids`, `texts` and `grades` have one entry for each answer. None is not graded."""

    id: str
    ids: Sequence[str]
    texts: Sequence[str]
    grades: Sequence[Score | None]
    second_grades: Sequence[Score | None] = ()  # empty without a second rater
    examples: Sequence[tuple[str, Score]] = ()  # graded answers from outside this class
    damaged: frozenset[int] = frozenset()  # positions of answers that a spreadsheet destroyed
    wording: str = ""
    references: Sequence[str] = ()
    rubric: str = ""
    key_points: Rubric | None = None  # with them, `declared_scale` is the one that they give
    ticks: Mapping[int, Ticks] = field(default_factory=dict)  # by position, beside its grade
    example_ticks: Mapping[int, Ticks] = field(default_factory=dict)  # by place in `examples`
    comments: Mapping[int, str] = field(default_factory=dict)  # by position, in a filled sheet
    disputes: Mapping[int, str] = field(default_factory=dict)  # flags, where graders differ
    declared_scale: Scale | None = None
    points_possible: float | None = None  # declares the ends of a scale, and not its steps
    is_bonus: bool = False  # it is worth 0 points, so its scores come on top of the total
    hints: Sequence[float] = ()  # another engine's score for each answer, or NaN
    keeps_scores: bool = False  # its file's scores stand and no model scores, as in multiple choice
    ignores_indentation: bool = False  # in projects begun before it counted, so no grade moves
    # What a scored file that came back has, by position:
    standings: Mapping[int, Standing] = field(default_factory=dict)
    kept: Mapping[int, Scored] = field(default_factory=dict)  # scores that stay, and are no grades

    def changed(self, **fields: Any) -> Self:
        """With other grades or settings. The texts stay, so their keys are not worked out again."""
        question = replace(self, **fields)
        vars(question)["keys"] = self.keys
        return question

    def with_totals(self) -> Self:
        """With the grades that its ticks are worth now, and the scale that its key points give."""
        if not (rubric := self.key_points):
            return self
        grades = [rubric.worth(grade, self.ticks.get(at)) for at, grade in enumerate(self.grades)]
        examples = [(text, rubric.worth(own, ticks)) for text, own, ticks in self.ticked_examples()]
        given: set[Any] = {*grades, *(grade for _, grade in examples)} - {None}
        if off := [grade for grade in given if misfit([0.0, grade], rubric.full_score)]:
            whose = f", answer {self.ids[grades.index(off[0])]}" if off[0] in grades else ""
            raise ShortscoreError(
                f"{self.name}{whose}: the score '{score_name(off[0])}' is not between 0 and the "
                f"{rubric.full_score:g} points that the key points allow. Mend it, or empty it."
            )
        return self.changed(grades=grades, examples=examples, declared_scale=rubric.scale(given))

    def part(self, positions: Sequence[int]) -> Self:
        """With these answers alone, and without their hints."""
        part = replace(
            self,
            ids=[self.ids[at] for at in positions],
            texts=[self.texts[at] for at in positions],
            grades=[self.grades[at] for at in positions],
            damaged=frozenset(new for new, at in enumerate(positions) if at in self.damaged),
            second_grades=[self.second_grades[at] for at in positions if self.second_grades],
            ticks={new: self.ticks[at] for new, at in enumerate(positions) if at in self.ticks},
            disputes={n: own for n, at in enumerate(positions) if (own := self.disputes.get(at))},
            hints=(),
        )
        vars(part)["keys"] = [self.keys[at] for at in positions]
        return part

    @property
    def name(self) -> str:
        return shortened(self.id)

    @property
    def out_of(self) -> float | None:
        """What the export or a declared scale says. The best score so far is no such word."""
        scale = self.declared_scale
        if self.points_possible is None and scale and not scale.is_labels:
            return float(scale.values[-1])
        return self.points_possible

    @cached_property
    def keys(self) -> list[str]:
        return list(map(one_line if self.ignores_indentation else answer_key, self.texts))

    @cached_property
    def identical(self) -> list[list[int]]:
        """For each answer, all with its text. A damaged answer is identical to no other."""
        groups: dict[object, list[int]] = defaultdict(list)
        keys = [at if at in self.damaged else key for at, key in enumerate(self.keys)]
        for at, key in enumerate(keys):
            groups[key].append(at)
        return [groups[key] for key in keys]

    @cached_property
    def hints_by_key(self) -> dict[str, float]:
        """The same answer must get the same score, so it has the mean of its hints."""
        given = defaultdict(list)
        for key, hint in zip(self.keys, self.hints, strict=False):
            if not math.isnan(hint):
                given[key].append(hint)
        return {key: sum(hints) / len(hints) for key, hints in given.items()}

    @property
    def corrections(self) -> list[int]:
        """The positions of the grades that stand, but that no model may learn from."""
        return [at for at, own in self.standings.items() if own is Standing.CORRECTION]

    def hints_of(self, keys: Iterable[str]) -> FloatArray:
        return np.array([self.hints_by_key.get(key, math.nan) for key in keys])

    def graded_answers(self) -> list[tuple[str, Score]]:
        """The examples that no grade here overrules, and then the graded, written answers."""
        pairs = enumerate(zip(self.keys, self.grades, strict=True))
        own = [(k, g) for at, (k, g) in pairs if k and g is not None and at not in self.damaged]
        texts = {text for text, _ in own}
        return [*(example for example in self.examples if example[0] not in texts), *own]

    def ticked_examples(self) -> list[tuple[str, Score, Ticks | None]]:
        return [(*example, self.example_ticks.get(at)) for at, example in enumerate(self.examples)]

    def ticks_by_grade(self) -> dict[tuple[str, Score | None], Ticks]:
        """For each text and grade, the ticks that judge the most key points."""
        found: list[tuple[tuple[str, Score | None], Ticks | None]]
        found = [((answer_key(text), grade), own) for text, grade, own in self.ticked_examples()]
        found += [((self.keys[at], self.grades[at]), own) for at, own in self.ticks.items()]
        return dict(sorted(((at, own) for at, own in found if own), key=lambda p: len(p[1].judged)))

    def scale(self) -> Scale:
        """The declared scale, or else the grades given, with the ends of the points possible."""
        if self.declared_scale:
            return self.declared_scale
        given = [*self.grades, *(grade for _, grade in self.examples)]
        try:
            return Scale.of(given, self.points_possible)
        except ShortscoreError as error:
            raise ShortscoreError(f"Question '{self.name}': {error}") from None
