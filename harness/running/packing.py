"""Sending a run's backends to its workers, with the user's code that they need."""

import pickle
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cloudpickle

from ...backends.lineup import Lineup
from ...support.errors import ShortscoreError

BY_IMPORT_PATH = ("text:", "sklearn:")
CURE = "Run with one job (--jobs 1), or define it in a module that the workers can import."


def packed(lineup: Lineup, user_modules: Collection[str]) -> bytes:
    """Their code goes along, since a worker may lack a module, or hold it as it was before."""
    made = {
        name: lineup.create(name)
        for name, given in lineup.given.items()
        if isinstance(given, str) and given.startswith(BY_IMPORT_PATH)
    }
    lineup = replace(lineup, given={**lineup.given, **made})
    names = set(user_modules) - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        with suppress(Exception):  # a module that holds a lock, say, can still go by its name
            return bytes(cloudpickle.dumps(lineup))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(lineup))
    except Exception as error:
        raise ShortscoreError(f"A backend cannot be sent to a worker: {error}. {CURE}") from error


def unpacked(value: object) -> Any:
    """Bytes were packed by this run's own main process, and are never read from a file."""
    try:
        return pickle.loads(value) if isinstance(value, bytes) else value
    except (AttributeError, ImportError) as error:
        raise ShortscoreError(f"A worker cannot load a backend: {error}. {CURE}") from error
