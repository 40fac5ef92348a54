from pathlib import Path

from .arguments import File
from .checking import checked
from .results import with_notes
from .runs import Run, write_report


@checked
@with_notes
def report(folder: File, /) -> Run:
    """Write a run's report again from its stored fits.

    Args:
        folder: The run's folder.
    """
    return write_report(Path(folder))
