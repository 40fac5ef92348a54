"""A report's answer in the terminal. Every string goes in as Text, so that none is markup."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from ...harness.papers.claims import JudgedClaim, Verdict
from ...support.messages import printable
from ..document import Conclusion, Report, ReportTable, Verdicts
from .tables import format_rows

VERDICT_STYLES: dict[Verdict, str] = {
    "reproduced": "bold blue",
    "differs": "bold yellow",
    "not testable": "dim",
    "not run": "dim",
}
SHORT_VALUES = 24  # letters: longer values are left to the report, unless the claim differs
WIDEST_LABEL = 27
GUTTER = 2


def print_report(report: Report, console: Console) -> None:
    console.print(_text(report.title, "bold"), _text(report.subtitle, "dim"), sep="\n")
    basis = ""
    for block in report.brief:
        console.print()
        if isinstance(block, str):
            console.print(_text(block))
            continue
        if isinstance(block, Conclusion):
            console.print(_text(block.title, "bold"), _text(block.text), sep="\n")
            if block.basis != basis:  # strategies often rest on the same
                console.print(_text(basis := block.basis, "dim"))
        elif isinstance(block, Verdicts):
            _print_verdicts(block.claims, console)
        elif isinstance(block, ReportTable):
            print_table(block, console)
        if block.signature:
            console.print(_text(block.signature, "dim"), soft_wrap=True)  # one line, to be copied
    console.print()
    for warning in report.warnings:
        console.print(_text(warning, "yellow"))
    if failures := report.tables.get("failed-fits"):
        console.print(_text(f"The most frequent cause: {failures.rows[0][-1]}", "yellow"))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _print_verdicts(claims: list[JudgedClaim], console: Console) -> None:
    console.print(_text(Verdicts(claims).summary, "bold"))
    table = RichTable(box=None, pad_edge=False, header_style="underline")
    table.add_column("Claim", no_wrap=True)
    table.add_column("Verdict", no_wrap=True)
    table.add_column("Topic: published → measured", overflow="fold")
    for claim in claims:
        values = f"{claim.published} → {claim.measured}"
        is_told = claim.measured and (claim.verdict == "differs" or len(values) <= SHORT_VALUES)
        table.add_row(
            _text(claim.label),
            _text(claim.verdict + "*" * claim.provisional, VERDICT_STYLES[claim.verdict]),
            _text(f"{claim.topic}: {values}" if is_told else claim.topic),
        )
    console.print(table)
    if any(claim.provisional for claim in claims):
        console.print(_text("* provisional", "dim"))


def print_table(table: ReportTable, console: Console) -> None:
    console.print(_text(table.title, "bold"))
    rows = format_rows(table)
    for chosen in _columns_that_fit(table, rows, console.width):
        part = RichTable(box=None, pad_edge=False, header_style="underline")
        for column in (table.columns[index] for index in chosen):
            if column.kind == "text":
                part.add_column(_text(column.title), max_width=WIDEST_LABEL, overflow="fold")
            else:
                part.add_column(_text(column.title), justify="right", no_wrap=True)
        for row in rows:
            part.add_row(*(_text(row[index]) for index in chosen))
        console.print(part)
    for note in table.notes:
        console.print(_text(note, "dim"))


def _columns_that_fit(table: ReportTable, rows: list[list[str]], width: int) -> Iterator[list[int]]:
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
