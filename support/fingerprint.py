"""A digest of what an object does: its parameters, its source files, and libraries' versions.

It is the same in every process while none of these changes. Run folders store these digests, so
those of plain values and of libraries' objects must stay as they are.
"""

import ast
import copyreg
import hashlib
import re
import sys
import sysconfig
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import metadata, util
from importlib.machinery import PathFinder
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .own_code import code_digest

PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))

_LOADED_AT = time.time()


class Fingerprint:
    """`user_modules` are those whose code went into `digest`.

    Code from a notebook or a prompt has no file. Its `digest` is random, so it counts as changed.
    """

    def __init__(self, value: object) -> None:
        self.user_modules: set[str] = set()
        self.has_source = True
        self._seen: dict[int, tuple[object, str]] = {}  # holds each object, so that no id is reused
        self._files: dict[str, str] = {}  # the user's, each with its digest
        try:
            self.digest = self._of(value)
        except (RecursionError, SyntaxError, ValueError):  # too deep, or its files are unreadable
            self.has_source = False
        if not self.has_source:
            self.digest = uuid.uuid4().hex
        elif self._files:
            self.digest = self._of([self.digest, set(self._files.values())])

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
        if isinstance(value, ModuleType):
            if not (version := self._library(value.__name__)):
                self._add_loaded(vars(value))
            return [version]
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

    def _function(self, function: FunctionType) -> Iterable[object]:
        held, code, names = [], function.__code__, function.__globals__
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not filled yet
                held.append(cell.cell_contents)
        if version := self._library(names.get("__name__", "")):
            return [(version, function.__qualname__, held)]  # a decorator holds the user's one
        # A dataclass's methods are made from a string, as its file says.
        self.has_source &= code.co_filename in (names.get("__file__"), "<string>")
        self._add_loaded(names)
        place = repr([*code.co_positions()])  # one line may have two lambdas
        return function.__qualname__, place, function.__defaults__, function.__kwdefaults__, held

    def _add_loaded(self, names: Mapping[str, Any]) -> None:
        """A module's file, and the global values that its functions read."""
        path = names.get("__file__")
        if f"{path} values" in self._files or (not path and "__path__" in names):
            return  # it is counted already, or is a folder without code
        if not path or not _is_as_loaded(Path(path), names.get("__cached__")):
            self.has_source = False
            return
        self._files[f"{path} values"] = ""  # they may lead back here
        tree = self._add_file(path, names.get("__package__"))
        functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda))
        read = {n.id for each in functions for n in ast.walk(each) if isinstance(n, ast.Name)}
        values = {name: names[name] for name in sorted(read & names.keys() - {"__file__"})}
        self._files[f"{path} values"] = self._of(values)

    def _add_file(self, path: str, package: str | None) -> ast.Module:
        """With all that it imports, inside functions too. Nothing is run."""
        source = Path(path).read_bytes()
        tree, versions = ast.parse(source if path.endswith(".py") else ""), set()
        self._files[path] = ""  # two files may import each other
        for top, *inner in _imports(tree, package):
            spec = util.find_spec(top) if top != "__main__" else None
            if spec and (top == "shortscore" or _is_installed(top, spec.origin)):
                versions.add(top if top == "shortscore" else _version(top))
                continue
            while spec:
                if spec.has_location and spec.origin not in self._files:
                    self._add_file(str(spec.origin), spec.parent)
                folders = spec.submodule_search_locations if inner else None
                if not folders:
                    break
                spec = PathFinder.find_spec(f"{spec.name}.{inner.pop(0)}", folders)
        self._files[path] = self._of([source, versions])
        return tree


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


def _is_as_loaded(source: Path, compiled: str | None) -> bool:
    """A file that was edited since its import is not the code that runs."""
    loaded_at = Path(compiled).stat().st_mtime if compiled and Path(compiled).exists() else None
    return source.is_file() and source.stat().st_mtime <= (loaded_at or _LOADED_AT)


def _imports(tree: ast.Module, package: str | None) -> Iterator[list[str]]:
    """Each full name, in its parts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # a script has no package to be relative to
                module = util.resolve_name("." * node.level + (node.module or ""), package)
                yield from ([*module.split("."), alias.name] for alias in node.names)


def _library_version(module: str) -> str | None:
    """None for the user's own code, which includes a package installed as editable."""
    top = module.partition(".")[0]
    if top == "shortscore":  # its version would change with every commit, or, if editable, never
        return f"{top} {code_digest(module)}"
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
