from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..support.files import is_project, refuse_to_overwrite, write_output
from ..support.messages import ShortscoreError, note
from . import arguments
from .calls import Result, command

if TYPE_CHECKING:
    from rich.console import Console

    from ..datasets.results import Totals
    from ..grading.totals import ClassTotals

FROZEN_OR_PRESENT = {"frozen_scores", "present_scores"}


@dataclass(frozen=True)
class HandedOut(Result):
    """`table` says what became of each student, and `file` is the file that was written."""

    file: Path | None
    _summary: str

    def show(self, console: Console) -> int:
        console.print(self._summary, soft_wrap=True)
        return 0


@command
def gradebook(
    file: arguments.File | arguments.DataFrame,
    /,
    *,
    into: arguments.File,
    column: str | None = None,
    out: arguments.Output = None,
    overwrite: bool = False,
    keep_grades: bool = False,
    rescale: bool = False,
    unscaled: bool = False,
    out_of: float | None = None,
    partial_totals: bool = False,
    letters: bool = False,
    match_names: bool = False,
    match: str | None = None,
    include_waiting: bool = False,
    include_incomplete: bool = False,
    encoding: arguments.Encoding = None,
    **flags: Unpack[arguments.TotalsFlags],
) -> HandedOut:
    """Fill each student's total into a gradebook from Canvas, Moodle, Blackboard or Brightspace.

    Args:
        file: A project, or a file that `shortscore score` wrote.
        into: The gradebook, as it was downloaded. It is not changed.
        column: Its column for these totals. Needed where it has several.
        out: The file to write and upload: the gradebook, with the totals in it.
        overwrite: Replace other grades that the column holds.
        keep_grades: Keep other grades that the column holds, and fill in the rest.
        rescale: Scale the totals to the column's points possible.
        unscaled: Write the totals as they are, though the points possible differ or are unknown.
        out_of: The column's points possible, where the gradebook does not say, as in Moodle.
        partial_totals: Write totals that lack the scores of some questions.
        letters: Write scores that are letters, or points into a column that shows letters.
        match_names: Go by a unique full name where no identifier matches.
        match: Two columns that mean the same, yours and the gradebook's, as in id=Username.
        include_waiting: Also write totals with a score that is flagged or held back.
        include_incomplete: Also write totals that lack a score, counting it as 0.
        encoding: The encoding of the gradebook, if it is not UTF-8, UTF-16 or Windows-1252.
    """
    from ..formats.gradebooks.filling import fill
    from ..formats.gradebooks.gradebook import TEXT_FILES, paired, read_gradebook
    from ..formats.tables.frames import records_frame
    from ..reports import gradebooks as words

    if rescale and unscaled:
        raise ShortscoreError("Give --rescale or --unscaled, and not both.")
    if overwrite and keep_grades:
        raise ShortscoreError("Give --overwrite or --keep-grades, and not both.")
    if path := None if out is None else Path(out):
        refuse_to_overwrite(path, [file, into, flags.get("questions")])
        if path.suffix.lower() not in TEXT_FILES:
            raise ShortscoreError(
                f"A gradebook is uploaded as text. End -o in one of: {', '.join(TEXT_FILES)}."
            )
    book = read_gradebook(into, encoding)
    target = book.column(column)
    totals: Totals = totals_of(file, flags)
    if match is not None:
        own, sign, theirs = match.partition("=")
        if not sign:
            raise ShortscoreError("Give --match two columns, as in --match id=Username.")
        totals = paired(totals, own, theirs, book.identifier_columns)
    answers = {
        "overwrite": overwrite,
        "keep_grades": keep_grades,
        "rescale": rescale,
        "unscaled": unscaled,
        "partial_totals": partial_totals,
        "letters": letters,
        "match_names": match_names,
        "include_waiting": include_waiting,
        "include_incomplete": include_incomplete,
    } | {key: flags.get(key) for key in FROZEN_OR_PRESENT}
    filled = fill(book, totals, target, [key for key in answers if answers[key]], out_of=out_of)
    words.refuse_if_nobody_matches(filled, book, totals)
    if filled.content is None:
        raise ShortscoreError(words.questions(filled, target, out_of))
    for line in (*words.left_out(filled), *words.last_look(filled, totals)):
        note(line)
    if filled.having("waiting"):
        note_why_they_wait(file, flags)
    if path:
        write_output(path, filled.content)
    table = partial(records_frame, words.records(filled, totals), file)
    return HandedOut(path, words.summary(filled, book, target, path), _make_table=table)


def totals_of(source: object, flags: Mapping[str, Any]) -> ClassTotals:
    """Of a project or a scored file, read as the `TotalsFlags` say."""
    from ..formats.answers.reading import ReadOptions
    from ..grading.handing_out import totals_to_hand_out
    from ..grading.scored_file import scored_totals
    from ..grading.store.project import Project
    from ..grading.students import Attempt, Told

    given = {name for name, value in flags.items() if value is not None and value is not False}
    if given >= FROZEN_OR_PRESENT:
        raise ShortscoreError("Give --frozen-scores or --present-scores, and not both.")
    if not isinstance(source, str | PathLike) or not is_project(source):
        options, told = ReadOptions.of(flags), Told(flags.get("order"), flags.get("namesakes"))
        attempt: Attempt = flags.get("attempt") or "last"
        has_read = "read_flagged" in given
        return scored_totals(source, options, attempt, told, has_read, flags.get("reworded"))
    if "read_flagged" in given:
        raise ShortscoreError(
            "A project knows which answers were read. Read the flagged ones on its page, and leave "
            "out --read-flagged."
        )
    if given - FROZEN_OR_PRESENT:
        raise ShortscoreError(
            "A project keeps its own columns, scales and attempts. Change them on its Set-up "
            "page, and leave out those flags."
        )
    with Project.open(source) as project:
        return totals_to_hand_out(project, present="present_scores" in given)


def note_why_they_wait(source: object, flags: Mapping[str, Any]) -> None:
    if is_project(source):
        note("To see why they wait, run `shortscore grade` on the project, and open Finish.")
    elif not flags.get("read_flagged"):
        note("If you have read the flagged rows and typed your corrections, give --read-flagged.")
