"""A digest of one of shortscore's own modules, with all of the others that it uses."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The folders import each other relatively. Parsing their files in full would slow every run.
IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
DATA = ("*.json", "*.toml", "templates/*")


@cache
def code_digest(module: str) -> str:
    """It is the same in a checkout and in an installation, with any kind of line end."""
    found: set[Path] = set()
    waiting = [ROOT / f"{module.partition('.')[2].replace('.', '/')}.py"]
    while waiting:
        if (path := waiting.pop()) not in found and path.is_file():
            found.add(path)
            waiting += _imported_by(path)
    folders = {path.parent for path in found}
    found |= {path for folder in folders for pattern in DATA for path in folder.glob(pattern)}
    return hashlib.sha256("".join(sorted(map(_text, found))).encode()).hexdigest()


def _imported_by(path: Path) -> Iterator[Path]:
    """From a folder, modules are imported. From a module, anything is."""
    for dots, module, names in IMPORT.findall(_text(path)):
        source = path.parents[len(dots) - 1].joinpath(*module.split("."))
        if source.is_dir():
            yield from (source / f"{name}.py" for name in re.findall(r"\w+", names))
        else:
            yield source.with_suffix(".py")


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
