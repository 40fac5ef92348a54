"""What a language model is asked, and reading a score from its reply."""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from sklearn.preprocessing import normalize

from ...datasets.score_values import label_key, meant
from ...features.groups.hashed_ngrams import all_runs
from ...support.messages import ShortscoreError, StopRun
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


_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL | re.IGNORECASE)
_ECHO = re.compile(r"<student>.*?(?:</student>|\Z)", re.DOTALL)  # a score in it is the student's
_DECORATION = re.compile(r"[*`\"'“”{}\[\]]|^#+|</?(?:score|answer)>")
_NAMED = re.compile(
    r"(?:the |final )*(?:score|grade|label)(?: (?:of|for) \w+ answer)?(?: is\b:?|\s*[:=])(.*)",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(.+?)(?:\s*(?:/|out of)\s*([\d.]+))?(?: points?)?")
_NUMBER = r"-?\d+(?:[.,]\d+)?"


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False
    tokens: int | None = None  # read and written, where the server says


def level_in(reply: Reply, names: Sequence[str]) -> int | None:
    """The level that lines such as `Score: 2` agree on, or else of a score alone at the top."""
    text = reply.text.rpartition("\n")[0] if reply.is_cut_off else reply.text  # "1" may be "10"
    if (text := _ECHO.sub("", _REASONING.sub("", text)).strip()) in names:
        return names.index(text)
    lines = [plain for line in text.splitlines() if (plain := _DECORATION.sub("", line).strip())]
    if not lines:
        return None
    levels = {_level(named[1], names) for line in lines if (named := _NAMED.match(line))}
    if levels:
        levels |= {_level(line, names) for line in lines} - {None}
    else:
        levels = {_level(lines[0], names), *_mentioned(" ".join(lines[1:]), names)}
    return levels.pop() if len(levels) == 1 else None


def _level(text: str, names: Sequence[str]) -> int | None:
    keys, text = list(map(_key, names)), text.strip().rstrip(".,")
    if not (parts := _OUT_OF.fullmatch(text)):
        return None
    is_our_scale = parts[2] is None or _key(parts[2]) == keys[-1]
    return keys.index(_key(parts[1])) if is_our_scale and keys.count(_key(parts[1])) == 1 else None


def _key(score: str) -> str | float:
    is_number = re.fullmatch(_NUMBER, score) and len(score) < 20
    return meant(float(score.replace(",", "."))) if is_number else label_key(score)


def _mentioned(prose: str, names: Sequence[str]) -> set[int]:
    """Scores that the prose names as well: after "2", "or perhaps 3" leaves it open."""
    labels = [re.escape(label_key(name)) for name in sorted(names, key=len, reverse=True)]
    found = re.findall(rf"\b(?:{'|'.join([_NUMBER, *labels])})(?!\w)", label_key(prose))
    return {level for text in found if (level := _level(text, names)) is not None}
