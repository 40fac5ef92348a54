"""A corpus: prompts, each with graded training and test answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..support.errors import ShortscoreError
from ..support.seeds import digest, generator

if TYPE_CHECKING:
    from ..support.arrays import IntArray


@dataclass(frozen=True)
class Answer:
    """Scores are levels, counted from 0. `other_scores` are further raters', for agreement."""

    id: str
    text: str
    score: int
    other_scores: tuple[int, ...] = ()


@dataclass(frozen=True)
class Prompt:
    """One question. `score_names` has one entry for each level of its scale."""

    id: str
    train: Sequence[Answer]
    test: Sequence[Answer]
    score_names: Sequence[str]
    question: str = ""  # its wording
    references: Sequence[str] = ()  # model answers
    rubric: str = ""
    ordered: bool = True  # False where the levels are labels without an order

    @property
    def levels(self) -> int:
        return len(self.score_names)

    @property
    def texts(self) -> list[str]:
        """Training answers, then test answers: the order of a feature matrix's rows."""
        return [answer.text for answer in (*self.train, *self.test)]


@dataclass(frozen=True)
class Corpus:
    """`pooled` says that a prompt has too few test answers for a kappa of its own.

    `background` are further prompts, not tested, whose training answers a backend may learn from.
    `variant_of` names a corpus with the same training answers, whose samples this one draws too.
    """

    name: str
    prompts: Sequence[Prompt]
    title: str = ""
    credit: str = ""
    language: str = "en"
    pooled: bool = False
    excluded: Sequence[Prompt] = ()
    file_hashes: dict[str, str] = field(default_factory=dict)
    background: Sequence[Prompt] = ()
    variant_of: str = ""

    def content_hash(self) -> str:
        return digest(_contents(self.prompts))

    def context_hash(self) -> str:
        """Of what only a backend on texts reads: wording, references, rubrics and background."""
        prompts = (*self.prompts, *self.background)
        context = [(p.id, p.question, list(p.references), p.rubric, p.ordered) for p in prompts]
        return digest(context, _contents(self.background))

    def select(self, ids: Sequence[str]) -> list[Prompt]:
        """The named prompts, or all where none is named."""
        known = {prompt.id: prompt for prompt in self.prompts}
        for wanted in ids:
            if wanted not in known:
                shown = ", ".join(list(known)[:20]) + (", ..." if len(known) > 20 else "")
                raise ShortscoreError(f"{self.name} has no prompt '{wanted}'. It has: {shown}.")
        return [prompt for prompt in self.prompts if not ids or prompt.id in ids]


def _contents(prompts: Sequence[Prompt]) -> list[object]:
    return [
        (p.id, list(p.score_names), [(a.id, a.text, int(a.score)) for a in part])
        for p in prompts
        for part in (p.train, p.test)
    ]


def scores_of(answers: Sequence[Answer]) -> IntArray:
    import numpy as np  # `--help` imports this module

    return np.array([answer.score for answer in answers], dtype=np.int16)


def numbered_prompt(id: str, train: Sequence[Answer], test: Sequence[Answer]) -> Prompt:
    """A prompt scored from 0 to the highest score given."""
    highest = max(answer.score for answer in (*train, *test))
    return Prompt(id, train, test, [str(level) for level in range(highest + 1)])


def split(
    answers: Sequence[Answer], test_size: int, *seed: object
) -> tuple[list[Answer], list[Answer]]:
    """Training and test answers, each in their given order."""
    held_out = set(generator("split", *seed).permutation(len(answers))[:test_size].tolist())
    train = [answer for row, answer in enumerate(answers) if row not in held_out]
    return train, [answers[row] for row in sorted(held_out)]
