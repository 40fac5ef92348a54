"""A colleague's help: their filled sheets, taken into a project."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

from rich.console import Console

from ..support.messages import ShortscoreError
from . import arguments
from .calls import Result, command


@dataclass(frozen=True)
class Merged(Result):
    """What became of the sheets' rows; and the answers that wait, which are also the `table`."""

    counts: dict[str, int]
    waiting: list[dict[str, str]]

    def as_dict(self) -> dict[str, object]:
        return asdict(self)

    def show(self, console: Console) -> int:
        console.print(", ".join(f"{kind}: {count:,}" for kind, count in self.counts.items()))
        for own in self.waiting:
            console.print("{prompt:.30}, {id} waits: {reason}.".format_map(own), soft_wrap=True)
        return 0


@command
def merge(
    project: arguments.File,
    sheets: arguments.Source | Sequence[arguments.Source],
    /,
    *,
    grader: str,
    reworded: arguments.Reworded = None,
) -> Merged:
    """Take a colleague's grades into a project. Where one differs, the total waits for you.

    Args:
        project: The project, NAME.shortscore. Its page may be open meanwhile.
        sheets: Filled sheets from `select`, with any comments in a column named comment.
        grader: Who filled them in. A corrected sheet under the same name brings only its changes.
    """
    from ..formats.answers.graded_sheets import read_graded
    from ..formats.answers.reading import ReadOptions
    from ..formats.tables.frames import records_frame
    from ..grading.merging import merge_grades
    from ..grading.store.colleagues import take_in
    from ..grading.store.project import Project, read_project
    from .inputs import as_list

    if not (grader := " ".join(grader.split())):
        raise ShortscoreError("Give --grader the name of the person who filled in the sheet.")
    counts = Counter(added=0, corrected=0, agree=0, differ=0, unchanged=0, comments=0)
    with Project.open(project) as opened:
        set_up, file = opened.set_up_revision, read_project(opened.path)
        read = read_graded(file, as_list(sheets), ReadOptions(), reworded=reworded, is_merged=True)
        blank = [q.changed(grades=[None] * len(q.ids), ticks={}) for q in file.questions]
        given = merge_grades((file.name, blank), read[1])
        with opened.together():
            if opened.set_up_revision != set_up:
                raise ShortscoreError("The set-up was changed meanwhile. Run this command again.")
            for number, sheet in zip(opened.numbers("grade"), given, strict=True):
                counts.update(take_in(opened, number, sheet, grader))
        waiting = [
            {"prompt": q.id, "id": q.ids[at], "text": q.texts[at], "reason": reason}
            for q in opened.file().questions
            for at, reason in q.disputes.items()
        ]
    table = partial(records_frame, waiting, next(iter(as_list(sheets)), None))
    return Merged(dict(counts), waiting, _make_table=table)
