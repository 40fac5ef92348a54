"""run.json: what a run was asked for, on which data, and with which software."""

import platform
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from ...datasets.corpus import Corpus

RUN_FORMAT = 2
PACKAGES = ("shortscore", "numpy", "scikit-learn", "spacy", "numba", "python-weka-wrapper3")


def manifest_of(
    settings: dict[str, Any],
    corpora: Sequence[Corpus],
    with_authors_stop_words: Collection[str],
    parsers: Mapping[str, str],
) -> dict[str, Any]:
    packages = {name: version(name) for name in PACKAGES}
    return {
        "format": RUN_FORMAT,
        "settings": settings,
        "versions": {**packages, **parsers, "python": platform.python_version()},
        "data": {c.name: {"content": c.content_hash(), "files": c.file_hashes} for c in corpora},
        "stop_words": {
            c.name: "the authors' list" if c.name in with_authors_stop_words else "spaCy's list"
            for c in corpora
        },
    }
