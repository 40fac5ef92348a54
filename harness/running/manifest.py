"""run.json: what a run was asked for, on which data, and with which software."""

import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...support.errors import ShortscoreError
from .experiment import Experiment

MANIFEST = "run.json"
RUN_FORMAT = 2
PACKAGES = ("shortscore", "numpy", "scikit-learn", "spacy", "numba", "python-weka-wrapper3")


def manifest_of(experiment: Experiment, parsers: Mapping[str, str]) -> dict[str, Any]:
    corpora, with_authors_stop_words = experiment.corpora, experiment.stop_words
    packages = {name: version(name) for name in PACKAGES}
    return {
        "format": RUN_FORMAT,
        "settings": experiment.settings,
        "metric": experiment.metric,
        "versions": {**packages, **parsers, "python": platform.python_version()},
        "data": {c.name: {"content": c.content_hash(), "files": c.file_hashes} for c in corpora},
        "stop_words": {
            c.name: "the authors' list" if c.name in with_authors_stop_words else "spaCy's list"
            for c in corpora
        },
    }


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
        is_newer = manifest["format"] > RUN_FORMAT
        _ = manifest["settings"]["command"], manifest["data"], manifest["versions"]
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError) as error:
        raise ShortscoreError(
            f"{path} is no run folder: it has no readable {MANIFEST}. Name another folder."
        ) from error
    if is_newer:
        raise ShortscoreError(f"{path} was written by a later shortscore. Upgrade to open it.")
    return manifest


def other_settings(stored: dict[str, Any], current: dict[str, Any]) -> str:
    """The differences, in words. Backends may differ, and a curve may become a comparison."""
    then, now = (
        settings | {"backends": None, "command": settings["command"].replace("compare", "curve")}
        for settings in (stored["settings"], current["settings"])
    )
    now.setdefault("language", "en")
    then.setdefault("language", now["language"] if stored["format"] == 1 else "en")  # not recorded
    return _differences(then, now)


def other_software(stored: dict[str, Any], current: dict[str, Any]) -> str:
    """The differences, in words. What only one of the runs needs is none."""
    then, now = stored["versions"], current["versions"]
    shared = [name for name in then if name in now and name != "python"]
    return _differences({name: then[name] for name in shared}, {name: now[name] for name in shared})


def _differences(stored: dict[str, Any], current: dict[str, Any]) -> str:
    return "; ".join(
        f"{key} was {stored.get(key)}, now {current.get(key)}"
        for key in stored | current
        if stored.get(key) != current.get(key)
    )
