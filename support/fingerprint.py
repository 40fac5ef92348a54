"""A digest of what an object does: its state, the user's code behind it, and libraries' versions.

It is the same in every process while none of these changes, and cannot be turned back into code.
"""

import copyreg
import dis
import hashlib
import importlib
import re
import sys
import sysconfig
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib import metadata, util
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))


class Fingerprint:
    """`user_modules` are those whose code went into `digest`."""

    def __init__(self, value: object) -> None:
        self.user_modules: set[str] = set()
        self._seen: dict[int, tuple[object, str]] = {}  # holds each object, so that no id is reused
        try:
            self.digest = self._of(value)
        except RecursionError:  # too deep to read, so it must count as changed
            self.digest = uuid.uuid4().hex

    def _of(self, value: Any) -> str:
        if type(value) in PLAIN:
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "itself"
            parts = [self._of(part) for part in self._parts(value)]
            text = repr(sorted(parts) if type(value) in (set, frozenset) else parts)
            self._seen[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[object]:
        kind = type(value)
        if kind in (list, tuple, set, frozenset, dict):
            return [kind.__name__, *(value.items() if kind is dict else value)]
        if isinstance(value, set | frozenset):
            return kind, set(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):  # without line numbers, so that comments do not count
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, ModuleType):
            return self._module(value, [name for name in vars(value) if not name.startswith("__")])
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, cached_property):
            return [value.func]
        if hasattr(kind, "__func__") and hasattr(value, "__func__"):
            return value.__func__, getattr(value, "__self__", None)
        if callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            return kind, value.__wrapped__
        if hasattr(kind, "detach") and hasattr(kind, "numpy"):  # a tensor's pickle holds addresses
            return [value.detach().cpu().double().numpy()]
        if kind is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        return kind, *_state(value)

    def _library(self, module: str) -> str | None:
        if (version := _library_version(module)) is None:
            self.user_modules.add(module)
        return version

    def _class(self, kind: type) -> Iterable[object]:
        if version := self._library(kind.__module__):
            return version, kind.__qualname__
        members = {
            name: member
            for name, member in sorted(vars(kind).items())
            if not name.startswith(("__", "_abc_")) or not name.endswith(("__", "_impl"))
            or isinstance(member, FunctionType)
        }  # fmt: skip
        return kind.__name__, kind.__bases__, members

    def _module(self, module: ModuleType, names: list[str]) -> Iterator[object]:
        if version := self._library(module.__name__):
            yield version
            return
        for name in filter(vars(module).__contains__, names):
            member = vars(module)[name]
            if isinstance(member, ModuleType) and member.__name__ == f"{module.__name__}.{name}":
                yield from self._module(member, names)
            else:
                yield name, member

    def _function(self, function: FunctionType) -> Iterator[object]:
        used = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not filled yet
                used.append(cell.cell_contents)
        if version := self._library(function.__globals__.get("__name__", "")):
            yield version, function.__qualname__, used  # a decorator holds the user's function
            return
        yield function.__code__, function.__defaults__, function.__kwdefaults__
        steps = list(_instructions(function.__code__))
        for step in steps:
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                used.append(function.__globals__.get(step.argval))
            elif step.opname == "IMPORT_NAME":
                used += _imported(step.argval, function.__globals__.get("__package__"))
        names = [step.argval for step in steps if step.opcode in dis.hasname]
        for each in used:
            yield list(self._module(each, names)) if isinstance(each, ModuleType) else each


def _state(value: object) -> list[object]:
    """What pickling would keep. Of a lock or a connection, what it prints, without addresses."""
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        return [getattr(value, "__dict__", None) or re.sub(r"0x[0-9a-fA-F]+", "", repr(value))]
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _imported(name: str, package: str | None) -> list[object]:
    """What an import inside a function may mean. A library is not imported, only named."""
    found: list[object] = []
    for full in (name, f"{package}.{name}".rstrip(".")) if package else (name,):
        with suppress(Exception):  # the function may well catch that failure itself
            top = full.partition(".")[0]
            spec = util.find_spec(top)
            is_library = spec is not None and _is_installed(top, spec.origin)
            found.append(_version(top) if is_library else importlib.import_module(full))
    return found


def _library_version(module: str) -> str | None:
    """None for the user's own code, which includes a package installed as editable."""
    top = module.partition(".")[0]
    if top == "shortscore":  # a run records its version anyway
        return top
    paths = (getattr(sys.modules.get(name), "__file__", None) for name in (module, top))
    path = next(filter(None, paths), None)
    if top == "__main__" or not _is_installed(top, path):
        return None
    return f"{module} {_version(top)} {'' if top in sys.stdlib_module_names else _source(path)}"


def _is_installed(top: str, path: str | None) -> bool:
    if path in (None, "built-in", "frozen"):
        return top in sys.stdlib_module_names
    file = Path(str(path))
    in_packages = bool({"site-packages", "dist-packages"} & set(file.parts))
    return in_packages or file.is_relative_to(sysconfig.get_path("stdlib"))


@cache
def _version(top: str) -> str:
    if top in sys.stdlib_module_names:
        return top
    with suppress(metadata.PackageNotFoundError):
        return metadata.version("scikit-learn" if top == "sklearn" else top)
    return " ".join(sorted(map(metadata.version, metadata.packages_distributions().get(top, ()))))


@cache
def _source(path: str) -> str:
    """A plug-in is often edited and installed again under the same version."""
    with suppress(OSError):
        if path.endswith(".py"):
            return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return ""
