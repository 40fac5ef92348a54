from pathlib import Path

from .arguments import File
from .checking import checked
from .results import with_notes
from .runs import Run, report_on


@checked
@with_notes
def report(folder: File, /, *, metric: str | None = None) -> Run:
    """Write a run's report again from its stored fits.

    Args:
        folder: The run's folder.
        metric: The measure to lead with: qwk, accuracy, macro-f1, weighted-f1, rmse or pearson.
            By default, the one that the run was made with.
    """
    return report_on(Path(folder), metric=metric)
