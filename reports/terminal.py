"""A run's outcome in the terminal. Every string goes in as Text, so that none is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from ..harness.analysis.claims import Claim, Verdict
from ..harness.analysis.exhibits import Answer, Table
from ..harness.analysis.summary import Summary
from .cells import format_rows

VERDICT_STYLES: dict[Verdict, str] = {
    "reproduced": "bold blue",
    "differs": "bold yellow",
    "not testable": "dim",
    "not run": "dim",
}
WIDEST_LABEL = 21
GUTTER = 2


def print_summary(summary: Summary, console: Console) -> None:
    console.print(Text(summary.title, style="bold"))
    console.print(Text(summary.subtitle, style="dim"))
    if summary.claims:
        _print_claims(summary, console)
    else:
        for answer in summary.answers:
            _print_answer(answer, console)
        for table in summary.overview:
            _print_table(table, console)
        console.print()
        signatures = dict.fromkeys(table.signature for table in summary.overview)
        for signature in signatures:
            if all(signature != answer.signature for answer in summary.answers):
                _print_signature(signature, console)
    for warning in summary.warnings:
        console.print(Text(warning, style="yellow"))
    if failures := summary.tables.get("failed-fits"):
        console.print(Text(f"The most frequent cause: {failures.rows[0][-1]}", style="yellow"))


def _print_answer(answer: Answer, console: Console) -> None:
    console.print(Text(f"\n{answer.title}", style="bold"))
    console.print(Text(answer.text))
    console.print(Text(answer.basis, style="dim"))
    _print_signature(answer.signature, console)


def _print_signature(signature: str, console: Console) -> None:
    console.print(Text(signature, style="dim"), soft_wrap=True)  # one line, to be copied


def _print_claims(summary: Summary, console: Console) -> None:
    console.print(_claims_table(summary.claims))
    for finding in summary.findings:
        console.print(Text(finding), end="\n\n")
    counts = (f"{verdict}: {count}" for verdict, count in summary.tally.items())
    console.print(Text(" · ".join(counts), style="bold"))
    _print_signature(summary.signature, console)


def _claims_table(claims: list[Claim]) -> RichTable:
    """One wide column of running text takes far fewer lines than three narrow ones."""
    table = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, padding=0, expand=True)
    table.add_column("Claim", no_wrap=True)
    table.add_column("Published → measured (rule)", overflow="fold", ratio=1)
    table.add_column("Verdict", no_wrap=True)
    for claim in claims:
        table.add_row(
            Text(claim.id, style="bold"),
            Text.assemble(
                f"{claim.topic}{f', {claim.reading}' if claim.reading else ''}: {claim.published}",
                (f" → {claim.measured}" if claim.measured else "", "bold"),
                (f" (Rule: {claim.rule})", "dim"),
            ),
            Text.assemble(
                (claim.verdict, VERDICT_STYLES[claim.verdict]),
                ("\nprovisional" if claim.provisional else "", "dim"),
            ),
        )
    return table


def _print_table(table: Table, console: Console) -> None:
    console.print(Text(f"\n{table.title}", style="bold"))
    rows = format_rows(table)
    for chosen in _columns_that_fit(table, rows, console.width):
        part = RichTable(box=None, pad_edge=False, header_style="underline")
        for column in (table.columns[index] for index in chosen):
            if column.kind == "text":
                part.add_column(Text(column.title), max_width=WIDEST_LABEL, overflow="fold")
            else:
                part.add_column(Text(column.title), justify="right", no_wrap=True)
        for row in rows:
            part.add_row(*(Text(row[index]) for index in chosen))
        console.print(part)
    for note in table.notes:
        console.print(Text(note, style="dim"))


def _columns_that_fit(table: Table, rows: list[list[str]], width: int) -> Iterator[list[int]]:
    """Split a wide table into parts that each repeat the labels, so that no number is cut."""
    widths = [
        min(WIDEST_LABEL, max(map(cell_len, [column.title, *cells]))) + GUTTER
        for column, *cells in zip(table.columns, *rows, strict=True)
    ]
    labels = [index for index, column in enumerate(table.columns) if column.kind == "text"]
    numbers: list[int] = []
    for index in (index for index in range(len(widths)) if index not in labels):
        if numbers and sum(widths[i] for i in [*labels, *numbers, index]) - GUTTER > width:
            yield labels + numbers
            numbers = []
        numbers.append(index)
    yield labels + numbers
