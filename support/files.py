"""Where the cache lies, and writes that never leave half a file or lose a person's work.

Nearly all that shortscore writes holds students' text, names or scores, so it is all private.
"""

import filecmp
import glob
import hashlib
import io
import json
import os
import platform
import re
import shutil
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from .messages import ShortscoreError, note

if TYPE_CHECKING:
    import polars as pl

UNFINISHED_SUFFIX = ".unfinished"
PROJECT_SUFFIX = ".shortscore"
OWNER_ONLY = 0o600
DOWNLOADS = ("corpora", "models")  # the folders of the cache that hold nothing of the user's
DRAFT = re.compile(
    rf"\..*\.(?P<machine>\w{{8}})-(?P<process>\d{{1,9}})-\w{{8}}\{UNFINISHED_SUFFIX}"
)
LONGEST_WRITE = 24 * 3600  # seconds


def cache_folder(name: str) -> Path:
    """A folder under `SHORTSCORE_CACHE`, or under the user's cache where that is unset."""
    root = os.environ.get("SHORTSCORE_CACHE") or platformdirs.user_cache_dir("shortscore")
    folder = Path(root).expanduser() / name
    with suppress(OSError):  # a read-only cache fails only those who must write to it
        folder.mkdir(parents=True, exist_ok=True)
    if name not in DOWNLOADS:
        make_private(folder)
    return folder


def make_private(path: Path) -> None:
    """Close a file or folder of ours to all but its owner."""
    with suppress(OSError):  # memory sticks and some shared drives have no modes
        path.chmod(path.stat().st_mode & stat.S_IRWXU)


def sha256_of(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def is_project(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == PROJECT_SUFFIX


def is_arff(source: object) -> bool:
    """By its name, as in Weka and DKPro TC. So is a folder that holds such a file."""
    if not isinstance(source, str | os.PathLike):
        return False
    path = Path(source)
    names = (file.name for file in (path.iterdir() if path.is_dir() else [path]))
    return any(n.lower().removesuffix(".gz").endswith((".arff", "featurefile.txt")) for n in names)


def refuse_to_overwrite(path: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Refuse, before any work, an output that cannot be a file or is one of the input files."""
    path = Path(path)
    if path.is_dir():
        raise ShortscoreError(f"{path} is a folder. Give -o the name of a file.")
    if is_project(path) or is_project(os.path.realpath(path)):
        raise ShortscoreError(f"{path} names a project, which is never replaced. Give another -o.")
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and Path(source).is_file()
        if is_file and path.exists() and path.samefile(str(source)):
            raise ShortscoreError(f"{path} would overwrite the input {source}. Give another -o.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise ShortscoreError(f"{nearest} is a file, so {path} cannot lie in it. Give another -o.")


def write_output(path: Path, content: bytes) -> None:
    """Write where the user said. What was there is kept, unless it is our own unedited output."""
    if path.exists() and not path.is_file():  # a pipe or a device has nothing to lose
        path.write_bytes(content)
        return
    digest = hashlib.sha256(content).hexdigest()
    with replacing(path) as draft:
        draft.write_bytes(content)
        kept = _keep(_followed(path)) if _may_hold_work(path, digest) else None
    if kept:
        note(
            f"{path} was there already, and may hold changes or work of your own. "
            f"The old file is kept as {kept}."
        )
    with suppress(OSError):  # without the record, the next write only keeps a copy
        _record_of(digest).touch(OWNER_ONLY)


def write_bytes(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file whole."""
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def write_parquet(path: Path, table: "pl.DataFrame") -> None:
    content = io.BytesIO()
    table.write_parquet(content)
    write_bytes(path, content.getvalue())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it becomes `path` only if the block ends without an error."""
    target = _followed(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_in(target.parent, target.name)
    try:
        draft.touch(OWNER_ONLY, exist_ok=False)
        yield draft
        _sync(draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def draft_in(folder: Path, name: str) -> Path:
    """A free name for a file or folder. If this process is killed, the next one here clears it."""
    clear_drafts(folder.absolute())
    writer = f"{_this_machine()}-{os.getpid()}-{os.urandom(4).hex()}"
    return folder / f".{name[:50]}.{writer}{UNFINISHED_SUFFIX}"


def _this_machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


@cache  # a run writes thousands of files into one folder
def clear_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{UNFINISHED_SUFFIX}"):
        with suppress(OSError):  # another user's, or cleared meanwhile
            if _is_abandoned(draft):
                (shutil.rmtree if draft.is_dir() else os.unlink)(draft)


def _is_abandoned(draft: Path) -> bool:
    """Where its writer cannot be asked after, as on another machine, only its age tells."""
    if not (name := DRAFT.fullmatch(draft.name)):
        return False
    if os.name != "posix" or name["machine"] != _this_machine():
        return time.time() - draft.stat().st_mtime > LONGEST_WRITE
    try:
        os.kill(int(name["process"]), 0)  # sends nothing
    except ProcessLookupError:
        return True
    return False


def _followed(path: Path) -> Path:
    """A link stays a link: the file that it points to is written."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _sync(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def _record_of(digest: str) -> Path:
    """An empty file, which shows that shortscore once wrote content with this SHA-256."""
    return cache_folder("outputs") / digest


def _may_hold_work(path: Path, new_digest: str) -> bool:
    if not path.exists() or not path.stat().st_size:
        return False
    digest = sha256_of(path)
    with suppress(OSError):
        return digest != new_digest and not _record_of(digest).exists()
    return True


def _keep(path: Path) -> Path:
    """A copy named as in `scored.kept-1.csv`: an identical earlier one, or else a new one."""
    for earlier in path.parent.glob(f"{glob.escape(path.stem)}.kept-*{glob.escape(path.suffix)}"):
        with suppress(OSError):
            if not earlier.is_symlink() and filecmp.cmp(path, earlier, shallow=False):
                return earlier
    for number in count(1):
        kept = path.with_stem(f"{path.stem}.kept-{number}")
        with suppress(FileExistsError):
            kept.touch(OWNER_ONLY, exist_ok=False)
            break
    try:
        shutil.copyfile(path, kept)
        _sync(kept)
    except BaseException:
        kept.unlink()
        raise
    return kept
