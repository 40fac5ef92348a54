from pathlib import Path

from .runs import Run, write_report


def report(folder: Path, /) -> Run:
    """Write a run's report again from its stored fits.

    Args:
        folder: The run's folder.
    """
    return write_report(Path(folder))
