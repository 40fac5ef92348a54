"""The prompt for one answer: a template, filled with the question and graded examples."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from sklearn.preprocessing import normalize

from ...features.groups.hashed_ngrams import all_runs
from ...support.errors import ShortscoreError, StopRun
from ..base import ScoringTask

BUILT_IN = Path(__file__).with_name("templates") / "prompt.txt"
EXAMPLE_OVERHEAD = 30  # characters for an example's tags and score

Example = tuple[str, str]  # an answer and its score


class Template:
    """Answers are values in it and never part of its code. With `<` escaped they close no tag."""

    def __init__(self, file: str) -> None:
        self._file = Path(file).expanduser() if file else BUILT_IN
        sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
        try:
            self.source = self._file.read_text(encoding="utf-8-sig")
            self._template = sandbox.from_string(self.source)
        except Exception as error:
            raise self._broken(error) from None
        full = ScoringTask(
            "", "", [], [], [], ["0", "1"], question="q", references=["r"], rubric="r"
        )
        if self.fill(full, [("a", "0")], "one") == self.fill(full, [("a", "0")], "another"):
            raise ShortscoreError(
                f"The template {self._file} never shows {{{{ answer }}}}. Add it."
            )
        self.fill(full, [], "one")

    def fill(self, task: ScoringTask, examples: Sequence[Example], answer: str) -> str:
        try:
            return self._template.render(
                question=task.question,
                rubric=task.rubric,
                references=task.references,
                language=task.language,
                scores=task.score_names,
                ordered=task.ordered,
                examples=[{"answer": _as_data(text), "score": score} for text, score in examples],
                answer=_as_data(answer),
            )
        except Exception as error:  # a user's template may fail in any way
            raise self._broken(error) from None

    def _broken(self, error: Exception) -> StopRun:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        return StopRun(
            f"The template {self._file}{line} cannot be used: {error}. "
            f"Start from a copy of {BUILT_IN}, saved as UTF-8."
        )


def _as_data(answer: str) -> str:
    return html.escape(answer.strip(), quote=False)


def examples_for(
    answers: Sequence[str], graded: Sequence[Example], budget: int
) -> Iterator[list[Example]]:
    """For each answer: all examples in one order if they fit, or else the nearest, nearest last."""
    graded = [e for e in dict.fromkeys(graded) if _length(e) <= budget]
    lengths = np.array(list(map(_length, graded)))
    if lengths.sum() <= budget:
        yield from [graded] * len(answers)
        return
    vectors = normalize(all_runs([*(text for text, _ in graded), *answers]).astype(float))
    for similarity in (vectors[len(graded) :] @ vectors[: len(graded)].T).toarray():
        nearest = np.argsort(-similarity, kind="stable")
        yield [graded[row] for row in nearest[lengths[nearest].cumsum() <= budget][::-1]]


def _length(example: Example) -> int:
    return len(_as_data(example[0])) + EXAMPLE_OVERHEAD
