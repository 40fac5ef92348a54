"""From the backends that a user lists, as names or as objects, to a line-up of named ones."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from ..support.errors import ShortscoreError
from ..support.fingerprint import Fingerprint
from ..support.registry import distinct
from .lineup import Lineup

MAX_NAME_LENGTH = 56
_LLM_ADDRESS = re.compile(r",\s*url\s*=[^,]*")


def lineup_of(backends: Any, llm_url: str | None) -> Lineup:
    """From a list, one object, or a mapping from the names wanted. A repeated one counts once."""
    if isinstance(backends, Mapping):
        if not all(isinstance(name, str) and name.strip() for name in backends):
            raise ShortscoreError("In a dict of backends, each key is a name: a non-empty string.")
        return Lineup({name: _as_backend(each) for name, each in backends.items()}, llm_url)
    given: dict[str, Any] = {}
    for each in backends if isinstance(backends, list | tuple) else [backends]:
        backend = _as_backend(each)
        stem = name = _catalog_name(backend) if isinstance(each, str) else _object_name(each)
        number = 1
        while name in given and Fingerprint(given[name]).digest != Fingerprint(backend).digest:
            number += 1
            name = f"{stem}-{number}"
        given[name] = backend
    return Lineup(given, llm_url)


def _as_backend(given: Any) -> Any:
    if isinstance(given, str):
        return distinct([given])[0]
    if isinstance(given, type):
        raise TypeError(f"A backend is an object, not a class: write {given.__name__}().")
    if hasattr(given, "prepare") or hasattr(given, "prepare_text"):
        return given
    from .estimators import is_estimator  # scikit-learn takes a while to load
    from .text_estimator import TextEstimator

    if not is_estimator(given):
        raise TypeError(
            "A backend is a name, an estimator with fit and predict, a Backend or a TextBackend, "
            f"not {type(given).__name__}."
        )
    return TextEstimator(given)


def _catalog_name(name: str) -> str:
    return _LLM_ADDRESS.sub("", name) if name.startswith("llm:") else name


def _object_name(given: Any) -> str:
    """Such as TfidfVectorizer+Ridge(alpha=10). It does not depend on the other backends."""
    pairs = getattr(given, "steps", None) if hasattr(given, "named_steps") else [("", given)]
    steps = [step for _, step in pairs or () if step not in (None, "passthrough")]
    full = "+".join(map(_with_parameters, steps))
    if len(full) <= MAX_NAME_LENGTH:
        return full
    classes = "+".join(type(step).__name__ for step in steps)
    return f"{classes[-MAX_NAME_LENGTH:]}-{Fingerprint([full]).digest[:4]}"


def _with_parameters(step: Any) -> str:
    """Those that differ from their defaults. A user's text is left out, as it may be a key."""
    is_library = type(step).__module__.startswith(("sklearn.", "shortscore."))
    shown = []
    for name, parameter in inspect.signature(type(step).__init__).parameters.items():
        value = getattr(step, name, parameter.default)
        if value is parameter.default or repr(value) == repr(parameter.default):
            continue
        if hasattr(value, "fit"):
            shown.append(_object_name(value))
        elif inspect.isfunction(value):
            shown.append(value.__name__.strip("<>"))
        elif re.fullmatch(r"[-+\d.e(), \[\]]+|True|False|None", repr(value)):
            shown.append(f"{name}={value}".replace(" ", ""))
        elif isinstance(value, str) and (is_library or len(value) <= 16):
            shown.append(f"{name}={value}")
    return type(step).__name__ + (f"({','.join(shown)})" if shown else "")
