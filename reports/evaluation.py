"""An evaluation in the terminal. Every string goes in as Text, so that none is read as markup."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..evaluation import thresholds
from ..evaluation.confusion import Confusion
from ..evaluation.figures import Figures
from ..evaluation.summary import Summary
from ..support import wording
from .renderers.cells import MISSING

FLAG = "!"
MOST_GROUPS = 40
MOST_MATRICES = 6
LONGEST_NAME = 48
LONGEST_SCORE = 18
GUTTER = 2
LIMITS = (
    f"QWK and r of at least {wording.kappa(thresholds.LEAST_QWK, 2)}, "
    f"|SMD| of at most {wording.kappa(thresholds.MOST_SMD, 2)}, "
    f"a drop of at most {wording.kappa(thresholds.MOST_DROP, 2)}"
)
FLAG_NAMES = {
    "qwk": "QWK",
    "pearson": "r",
    "smd": "SMD",
    "qwk_drop": "the drop in QWK",
    "pearson_drop": "the drop in r",
}


def print_evaluation(summary: Summary, console: Console) -> None:
    human, system = (_name(summary.columns[role] or "") for role in ("human", "system"))
    rows = wording.counted(summary.overall.n, "row")
    console.print(Text(f"'{system}' against '{human}', {rows}", style="bold"))
    console.print(Text(_verdict(summary)), Text(), _overall_table(summary.overall), sep="\n")
    if len(summary.questions) > 1:
        if summary.mean_question_qwk is not None:
            mean = wording.kappa(summary.mean_question_qwk)
            console.print(Text(f"\nFisher mean of the questions' QWK: {mean}"))
        _print_groups(summary.columns["prompt"] or "question", summary.questions, console)
    for column, groups in summary.subgroups.items():
        _print_groups(column, groups, console)
    _print_matrices(summary, console)
    console.print(Text(f"\n{FLAG} misses a customary threshold: {LIMITS}.", style="dim"))
    for note in summary.notes:
        console.print(Text(_printable(note), style="yellow"))


def _verdict(summary: Summary) -> str:
    overall = summary.overall
    missed = ", ".join(FLAG_NAMES[flag] for flag in overall.flags)
    parts = [f"Flagged over all rows: {missed or 'nothing'}."]
    subgroups = [figures for groups in summary.subgroups.values() for figures in groups.values()]
    for noun, groups in (("Questions", [*summary.questions.values()]), ("Subgroups", subgroups)):
        if len(groups) > 1:
            flagged = sum(bool(figures.flags) for figures in groups)
            parts.append(f"{noun} flagged: {flagged:,} of {len(groups):,}.")
    return " ".join(parts)


def _overall_table(figures: Figures) -> Table:
    humans, flags = figures.human_human, figures.flags
    system = {"Rows": _count(figures.n), "QWK": _figure(figures.qwk, "qwk" in flags)}
    system["  95% interval"] = _interval(figures)
    if figures.qwk_rounded != figures.qwk:
        system["  of rounded scores"] = _figure(figures.qwk_rounded)
    system |= {
        "Kappa": _figure(figures.kappa),
        "Exact agreement": _share(figures.exact),
        "Adjacent (within 1)": _share(figures.adjacent),
        "Pearson's r": _figure(figures.pearson, "pearson" in flags),
        "SMD": _figure(figures.smd, "smd" in flags, signed=True),
    }
    columns = {"system-human": system}
    if humans:
        system["PRMSE"] = _figure(humans.prmse)
        columns["human-human"] = {
            "Rows": _count(humans.n),
            "QWK": _figure(humans.qwk),
            "Kappa": _figure(humans.kappa),
            "Exact agreement": _share(humans.exact),
            "Adjacent (within 1)": _share(humans.adjacent),
            "Pearson's r": _figure(humans.pearson),
            "SMD": _figure(humans.smd, signed=True),
        }
        columns["drop"] = {
            "QWK": _figure(humans.qwk_drop, "qwk_drop" in flags),
            "Pearson's r": _figure(humans.pearson_drop, "pearson_drop" in flags),
        }
    table = _table(list(columns))
    for label in system:
        table.add_row(Text(label), *(cells.get(label, Text()) for cells in columns.values()))
    return table


def _print_groups(column: str, groups: Mapping[str, Figures], console: Console) -> None:
    title = f"By {_name(column)}"
    shown = list(groups.items())
    if len(shown) > MOST_GROUPS:
        shown = sorted(shown, key=lambda group: group[1].qwk)[:MOST_GROUPS]
        title += f": the {MOST_GROUPS} of {len(groups):,} with the lowest QWK (--json has all)"
    system = _table(["rows", "QWK", "95% interval", "kappa", "exact", "adj.", "r", "SMD"])
    second = _table(["rows", "QWK", "exact", "r", "QWK drop", "r drop", "PRMSE"])
    for name, figures in shown:
        flags = figures.flags
        system.add_row(
            Text(_name(name)),
            _count(figures.n),
            _figure(figures.qwk, "qwk" in flags),
            _interval(figures),
            _figure(figures.kappa),
            _share(figures.exact),
            _share(figures.adjacent),
            _figure(figures.pearson, "pearson" in flags),
            _figure(figures.smd, "smd" in flags, signed=True),
        )
        if humans := figures.human_human:
            second.add_row(
                Text(_name(name)),
                _count(humans.n),
                _figure(humans.qwk),
                _share(humans.exact),
                _figure(humans.pearson),
                _figure(humans.qwk_drop, "qwk_drop" in flags),
                _figure(humans.pearson_drop, "pearson_drop" in flags),
                _figure(humans.prmse),
            )
    console.print(Text(f"\n{title}", style="bold"), system)
    if second.row_count:
        title = f"By {_name(column)}: human-human agreement, and the system against it"
        console.print(Text(f"\n{title}", style="bold"), second)


def _print_matrices(summary: Summary, console: Console) -> None:
    if summary.scales_differ and len(summary.questions) <= MOST_MATRICES:
        for name, figures in summary.questions.items():
            _print_matrix(f"Confusion matrix for {_name(name)}", figures.confusion, console)
    else:
        _print_matrix("Confusion matrix", summary.overall.confusion, console)


def _print_matrix(title: str, matrix: Confusion | None, console: Console) -> None:
    if matrix is None:
        return
    console.print(Text(f"\n{title} (human down, system across)", style="bold"))
    names = [_name(score, LONGEST_SCORE) for score in matrix.scores]
    cells = [[f"{count:,}" for count in row] for row in matrix.counts]
    widths = [max(map(cell_len, column)) + GUTTER for column in zip(names, *cells, strict=True)]
    if max(map(cell_len, names)) + sum(widths) > console.width:
        console.print(Text(f"Its {len(names)} scores are too wide to show here; --json has it."))
        return
    table = _table(names)
    for index, (name, row) in enumerate(zip(names, cells, strict=True)):
        styles = ("bold" if column == index else "" for column in range(len(row)))
        table.add_row(Text(name), *map(Text, row, styles))
    console.print(table)


def _table(titles: Sequence[str]) -> Table:
    """Names may wrap, so that numbers never have to."""
    table = Table(box=None, pad_edge=False, padding=(0, 0, 0, GUTTER), header_style="dim")
    table.add_column(overflow="fold")
    for title in titles:
        table.add_column(Text(title), justify="right", no_wrap=True)
    return table


def _figure(value: float | None, flagged: bool = False, *, signed: bool = False) -> Text:
    text = MISSING if value is None else (wording.gap if signed else wording.kappa)(value)
    return Text(FLAG + text, style="bold yellow") if flagged else Text(text)


def _interval(figures: Figures) -> Text:
    interval = figures.qwk_interval
    if interval is None:
        return Text(MISSING)
    return Text(f"{wording.kappa(interval.low)} to {wording.kappa(interval.high)}")


def _share(value: float) -> Text:
    return Text(f"{min(value, 0.999):.1%}" if value < 1 else "100%")


def _count(number: int) -> Text:
    return Text(f"{number:,}")


def _name(text: str, longest: int = LONGEST_NAME) -> str:
    text = _printable(text)
    if len(text) <= longest:
        return text
    end = longest // 3  # questions often differ only in their last words
    return f"{text[: longest - end - 1]}…{text[-end:]}"


def _printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)
