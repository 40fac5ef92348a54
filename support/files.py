"""Where the cache lies, and writes that never leave half a file or lose a person's work."""

import filecmp
import glob
import hashlib
import io
import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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


def cache_folder(name: str) -> Path:
    """A folder under `SHORTSCORE_CACHE`, or under the user's cache where that is unset."""
    root = os.environ.get("SHORTSCORE_CACHE") or platformdirs.user_cache_dir("shortscore")
    folder = Path(root).expanduser() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def sha256_of(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def is_project(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == PROJECT_SUFFIX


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
        _record_of(digest).touch()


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
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    try:
        old = target.stat() if target.exists() else None
        if old:
            draft.touch(OWNER_ONLY, exist_ok=False)
        yield draft
        _finish(draft, old)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def _followed(path: Path) -> Path:
    """A link stays a link: the file that it points to is written."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _finish(file: Path, old: os.stat_result | None) -> None:
    """Get the file onto the disk, and open it to those who could read the old one."""
    with file.open("r+b") as written:
        os.fsync(written.fileno())
    if old is None:
        return
    mode = stat.S_IMODE(old.st_mode)
    if file.stat().st_gid != old.st_gid:
        try:
            shutil.chown(file, group=old.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG
    with suppress(OSError):  # memory sticks and some shared drives have no modes
        file.chmod(mode)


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
        _finish(kept, path.stat())
    except BaseException:
        kept.unlink()
        raise
    return kept
