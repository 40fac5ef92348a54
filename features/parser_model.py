"""Finding spaCy's English model, and installing it into the cache on first use."""

import asyncio
import importlib.util
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from ..support.errors import ShortscoreError
from ..support.files import cache_folder
from ..support.notes import status

MODEL = "en_core_web_sm"
VERSION = "3.8.0"
# The model is not a Python distribution that pip could resolve, so it comes as a conda package.
CHANNEL = "conda-forge"
PACKAGE = f"spacy-model-{MODEL}"
TIMEOUT_SECONDS = 300


def model_folder() -> Path:
    """An installed model's folder, or else the cached one's. Its name holds the version."""
    installed = importlib.util.find_spec(MODEL)
    if installed and installed.origin:
        return max(Path(installed.origin).parent.glob(f"{MODEL}-*"))
    folder = cache_folder("models") / f"{MODEL}-{VERSION}"
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            _install(folder)
    return folder


def discard_cached_model() -> None:
    shutil.rmtree(cache_folder("models") / f"{MODEL}-{VERSION}", ignore_errors=True)


def _install(folder: Path) -> None:
    status(f"Installing the parser {MODEL} {VERSION} from {CHANNEL}, once...")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        try:
            download = asyncio.wait_for(_download(Path(scratch)), TIMEOUT_SECONDS)
            with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread has a loop already
                thread.submit(asyncio.run, download).result()
        except Exception as error:  # rattler's exceptions share no base class
            raise ShortscoreError(
                f"The parser {MODEL} is not installed, and fetching it from {CHANNEL} failed "
                f"({str(error) or type(error).__name__}). Check the network and the room in the "
                "cache, or install it with "
                f"`python -m spacy download {MODEL}`."
            ) from error
        (Path(scratch) / "package" / "site-packages" / MODEL / folder.name).rename(folder)


async def _download(scratch: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    found = await gateway.query([CHANNEL], ["noarch"], [f"{PACKAGE} =={VERSION}"], recursive=False)
    record = max(found[0], key=lambda candidate: candidate.build_number)
    await download_and_extract(rattler.Client(), record.url, scratch / "package", record.sha256)
