"""The backend `llm:MODEL`: one request for each answer, with the sample's grades as examples."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from ...support.arrays import IntArray
from ...support.messages import ShortscoreError, counted, warn
from ..base import PlannedFit, Prediction, ScoringTask
from .prompts import Template, examples_for, level_in
from .settings import Destination, destination_of, read_settings

if TYPE_CHECKING:  # it needs the extra
    from .client import Asker


class LanguageModel:
    """A language model at the OpenAI-compatible server of --llm-url: llm:MODEL. Needs an extra."""

    needs_grades = False

    def __init__(self, specification: str, /, url: str = "") -> None:
        self._settings = read_settings(specification, url or "")
        self._template = Template(self._settings.template)
        if self._settings.url:  # an address that holds a key is refused before it is recorded
            destination_of(self._settings)

    def fingerprint(self) -> str:
        """All that a score depends on."""
        settings = self._settings
        asked = [self._destination.url, settings.parameters, settings.example_characters]
        return json.dumps([*asked, self._template.source])

    def announce(self, fits: Sequence[PlannedFit]) -> None:
        settings, destination = self._settings, self._destination
        waiting = [fit for fit in fits if not fit.is_done]
        without_grades = {(f.prompt, *f.test_ids): f for f in waiting if f.sample.size == 0}
        distinct = [*without_grades.values(), *(f for f in waiting if f.sample.size != 0)]
        if not (requests := sum(len(fit.test_ids) for fit in distinct)):
            return
        _require_extra()
        plan = f"up to {counted(requests, 'request')} to {settings.model} at {destination.url}"
        if requests > settings.max_requests:
            raise ShortscoreError(
                f"This run would send {plan}, and the cap is {settings.max_requests:,}. Nothing "
                "was sent. Ask for fewer --sizes, --repeats or --prompts, or raise the cap by "
                f"adding ,max_requests={requests} to the backend's name."
            )
        key = f"with the key in {destination.key_variable}" if destination.key else "with no key"
        warn(
            f"Sending answers, grades and questions in {plan}, {key}. "
            "Prompts that were asked before are not sent again."
        )

    def prepare_text(self, task: ScoringTask) -> PromptedModel:
        return PromptedModel(task, self._template, self._settings.example_characters, self._asker)

    @cached_property
    def _destination(self) -> Destination:
        return destination_of(self._settings)

    @cached_property
    def _asker(self) -> Asker:
        _require_extra()
        from .client import Asker

        return Asker(self._destination, self._settings)


def _require_extra() -> None:
    if not find_spec("openai"):
        raise ShortscoreError("Language models need an extra: pip install 'shortscore[llm]'.")


@dataclass(frozen=True)
class PromptedModel:
    task: ScoringTask
    template: Template
    example_characters: int
    asker: Asker

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        task, names = self.task, self.task.score_names
        graded = [(task.pool[row], names[label]) for row, label in zip(rows, labels, strict=True)]
        examples = examples_for(task.test, graded, self.example_characters)
        prompts = [
            self.template.fill(task, *pair) for pair in zip(examples, task.test, strict=True)
        ]
        replies = self.asker.replies(prompts)
        levels = [level_in(replies[p], names) if p in replies else None for p in prompts]
        tokens = [reply.tokens for reply in replies.values() if reply.tokens is not None]
        return Prediction(
            np.array([-1 if level is None else level for level in levels]),
            unscored=np.flatnonzero([level is None for level in levels]),
            tokens=sum(tokens) if tokens else None,
        )
