"""The backends of one run, each under the name that its results carry."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from ..support.errors import ShortscoreError
from .base import Backend, TextBackend
from .catalog import BACKENDS

TEXT = "text"  # stands for the features of a backend that needs no matrix
DEFAULT_FEATURES = "zesch"

# Features with options of their own, as in word-ngrams:longest=2,top=0, take the rest of the name.
_FEATURES_OPTION = re.compile(r"(?<=[:,\s(])features\s*=\s*([^:,\s]*:.*|[^,\s)]*),?")


@dataclass(frozen=True)
class Lineup:
    """`given` holds objects, and catalog names under another name. Any other name is looked up."""

    given: Mapping[str, Any] = field(default_factory=dict)
    llm_url: str | None = field(default=None, repr=False)  # it may hold a key

    def create(self, name: str) -> Backend | TextBackend:
        given = self.given.get(name, name)
        if not isinstance(given, str):
            made: Backend | TextBackend = copy(given)  # `prepare` may set attributes
            return made
        if "features" not in BACKENDS.options(given):
            given = _FEATURES_OPTION.sub("", given).rstrip(":, ")
        if given.partition(":")[0].strip().lower() == "llm" and self.llm_url:
            return BACKENDS.create(given, url=self.llm_url)
        return BACKENDS.create(given)

    def features(self, name: str, asked: str | None = None) -> str:
        """The backend's option, or else what the run asks for, or else the backend's default."""
        backend, given = self.create(name), self.given.get(name, name)
        option = _FEATURES_OPTION.search(given) if isinstance(given, str) else None
        if hasattr(backend, "prepare_text") and not getattr(backend, "features", None):
            if option:
                raise ShortscoreError(f"{name} reads the text itself. Leave its features out.")
            return TEXT
        # A plug-in's own option of this name may mean something else.
        if option and (hasattr(backend, "features") or "features" not in BACKENDS.options(given)):
            return option[1].strip("'\"")
        return asked or getattr(backend, "features", DEFAULT_FEATURES)
