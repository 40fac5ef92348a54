from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from cyclopts import Parameter

from ..support.errors import ShortscoreError
from .options import GradingOptions, Output

if TYPE_CHECKING:
    from rich.console import Console


@dataclass(frozen=True)
class Selection:
    """The sheet, and for each question the ids of the answers on it, most useful first."""

    sheet: Path
    ids: dict[str, list[str]]

    def show(self, console: Console) -> int:
        count = sum(map(len, self.ids.values()))
        console.print(f"{count:,} answers to grade: {self.sheet}", soft_wrap=True)
        console.print(
            "Fill in the scores, then give the sheet to `shortscore score` with --graded."
        )
        return 0


def select(
    file: Path,
    /,
    *,
    n: Annotated[int, Parameter(name=("-n", "--count"))],
    out: Output,
    seed: int = 0,
    **options: Unpack[GradingOptions],
) -> Selection:
    """Pick the answers to grade. With some scores present, pick the next batch.

    Args:
        file: The answers, as CSV, TSV, XLSX or JSON Lines.
        n: How many for each question.
        out: The sheet to write; .xlsx is the most pleasant to grade in.
        seed: Another seed gives another set. Default: 0.
    """
    from ..datasets.layouts.writing import check_output, write_grading_sheet
    from ..grading.selecting import MAX_PICKS, pick
    from ..support.notes import note
    from ..support.progress import progress
    from .own_answers import encoder_of, read_pools, refuse_to_lose_grades, sheets_of

    if not 1 <= n <= MAX_PICKS:
        raise ShortscoreError(f"-n must lie between 1 and {MAX_PICKS:,}.")
    check_output(out, [file, *sheets_of(options)])
    refuse_to_lose_grades(Path(out), None, options)
    answers, pools = read_pools(file, options)
    picks = {}
    with progress("Selecting", len(pools)) as advance:
        for pool in pools:
            picks[pool.id] = pick(pool, n, encoder_of(options), seed)
            advance(1)
    if not any(picks.values()):
        raise ShortscoreError(
            f"Every answer in {file} is graded, empty, or worded like a graded one: there is none "
            "to pick. Go on with `shortscore score`."
        )
    if short := [f"{p.name} has only {len(picks[p.id])}" for p in pools if len(picks[p.id]) < n]:
        more = f"; {len(short) - 5:,} more questions have fewer than {n}" if short[5:] else ""
        note(f"Different answers left to grade: {'; '.join(short[:5])}{more}.")
    write_grading_sheet(out, answers, picks)
    ids = {q.id: [q.ids[position] for position, _ in picks[q.id]] for q in answers.questions}
    return Selection(Path(out), ids)
