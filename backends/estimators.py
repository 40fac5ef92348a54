"""What the backends for scikit-learn's estimators share: finding, making and seeding one."""

import ast
import importlib
import pkgutil
import re
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags

from ..support.errors import ShortscoreError


def is_estimator(value: object) -> bool:
    return hasattr(value, "fit") and hasattr(value, "predict")


def estimator_type(estimator: object) -> str | None:
    """`classifier`, `regressor`, or None for one that does not say."""
    try:
        kind: str | None = get_tags(estimator).estimator_type
    except AttributeError:
        return None
    return kind


def find(specification: str) -> tuple[Any, str, str]:
    """What `IMPORT.PATH[:options]` names, or None; then the path and the options."""
    path, options = re.findall(r"([\w.]*)[\s:,]*(.*)", specification)[0]
    if not all(map(str.isidentifier, path.split("."))):
        return None, path, options
    importlib.invalidate_caches()
    folder = str(Path.cwd())
    if folder not in sys.path and PathFinder.find_spec(path.partition(".")[0], [folder]):
        sys.path.append(folder)
    for name in (path, f"sklearn.{path}"):
        try:
            importlib.import_module(name.rpartition(".")[0] or name)
        except Exception as error:  # the user's module may fail in any way
            is_absent = isinstance(error, ModuleNotFoundError) and name.startswith(str(error.name))
            if not is_absent:
                raise ShortscoreError(
                    f"Importing {path} failed: {type(error).__name__}: {error}. Mend that first."
                ) from error
        with suppress(ImportError, AttributeError):
            return pkgutil.resolve_name(name), path, options
    return None, path, options


def make(found: Any, path: str, options: str, example: str) -> Any:
    """From a class or a function with the options as its keywords, or from an instance."""
    try:
        keywords = _parse_options(options)
        if isinstance(found, type) or not is_estimator(found):
            return clone(found(**keywords), safe=False)
        made = clone(found, safe=False)
        return made.set_params(**keywords) if keywords else made
    except Exception as error:  # the user's code may fail in any way
        raise ShortscoreError(
            f"{path} cannot be made with the options '{options}': {error}. "
            f"Write them as in {example}."
        ) from error


def parameters_of(estimator: Any) -> dict[str, Any]:
    """Those of nested steps too."""
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def seeded(template: Any, seed: int) -> Any:
    """A copy in which every `random_state` that was left open is the seed."""
    model = clone(template, safe=False)
    seeds = {
        name: seed
        for name, value in parameters_of(model).items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return model.set_params(**seeds) if seeds else model


def _parse_options(text: str) -> dict[str, object]:
    """Python literals, with or without brackets around them all; a bare word is a string."""
    call = ast.parse(f"f{text}" if text.startswith("(") else f"f({text})", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("each option is name=value")
    words = {"true": True, "false": False, "none": None}
    return {
        str(option.arg): words.get(option.value.id, option.value.id)
        if isinstance(option.value, ast.Name)
        else ast.literal_eval(option.value)
        for option in call.keywords
    }
