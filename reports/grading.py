"""What train, score and plan print, and the same as rows for a DataFrame."""

from collections import defaultdict
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ..grading.agreement import Agreement
from ..grading.planning import SEARCHED, QuestionPlan
from ..grading.summary import QuestionSummary
from ..support.wording import kappa, shortened, some_of

NAMED = 10  # questions that share a warning
NAME_WIDTH = 24
BEYOND = f"over {SEARCHED[-1]:,}"
KAPPA = "Kappa is the agreement with your grading: 1 is perfect, and .70 is the usual bar."


def print_summaries(summaries: Sequence[QuestionSummary], console: Console) -> None:
    is_scored = any(summary.to_review is not None for summary in summaries)
    table = _table(
        "Answers", "Graded", "Expected kappa", "80% interval", *["To review"] * is_scored
    )
    for summary in summaries:
        counts = f"{summary.answers:,}", f"{summary.graded:,}"
        review = [f"{summary.to_review:,}"] if is_scored else []
        table.add_row(shortened(summary.prompt), *counts, *_expected(summary.expected), *review)
    console.print(table, KAPPA, *warnings_of(summaries), sep="\n")


def warnings_of(summaries: Sequence[QuestionSummary]) -> list[str]:
    """Each once, with the questions that it is about."""
    warned = defaultdict(list)
    for summary in summaries:
        for warning in summary.warnings:
            warned[warning].append(summary.prompt)
    return [f"Warning, {some_of(names, NAMED)}: {warning}" for warning, names in warned.items()]


def summary_records(summaries: Sequence[QuestionSummary]) -> list[dict[str, object]]:
    return [
        {"prompt": each.prompt, "answers": each.answers, "graded": each.graded}
        | {name: getattr(each.expected, name, None) for name in ("qwk", "low", "high")}
        for each in summaries
    ]


def print_plans(plans: Sequence[QuestionPlan], target: float, console: Console) -> None:
    table = _table("Answers", "Graded", "Kappa now", "Needed", "80% interval")
    table.title, table.title_justify = f"Grades needed for a kappa of {kappa(target, 2)}", "left"
    for plan in plans:
        now = kappa(plan.curve[-1].qwk, 2) if plan.curve else "unknown"
        counts = f"{plan.answers:,}", f"{plan.graded:,}"
        table.add_row(shortened(plan.prompt, NAME_WIDTH), *counts, now, *_needed(plan))
    remarks = [KAPPA]
    if any(plan.basis == "prior" for plan in plans):
        remarks.append(
            "Where it is unknown, the grades are too few or all the same, so the number needed "
            "is a guess from the answers' length and variety."
        )
    if any(p.curve and p.curve[-1].qwk >= target and p.needed != p.graded for p in plans):
        remarks.append("A kappa from so few grades may be luck, so more are needed to be sure.")
    if small := [plan.prompt for plan in plans if (plan.needed or 0) > plan.answers]:
        remarks.append(f"More grades are needed than there are answers: {some_of(small)}.")
    console.print(table, *remarks, "--json gives each question's curve and forecast.", sep="\n")


def plan_records(plans: Sequence[QuestionPlan]) -> list[dict[str, object]]:
    names = "prompt", "answers", "graded", "basis", "needed", "needed_at_best", "needed_at_worst"
    return [{name: getattr(plan, name) for name in names} for plan in plans]


def _needed(plan: QuestionPlan) -> tuple[str, str]:
    """A target is out of reach only where even the hopeful end of the interval misses it."""
    if plan.needed_at_best is None:
        return "out of reach", ""
    needed, worst = (f"{n:,}" if n else BEYOND for n in (plan.needed, plan.needed_at_worst))
    interval = "" if plan.needed_at_worst == plan.graded else f"{plan.needed_at_best:,} to {worst}"
    return "no more" if plan.needed == plan.graded else needed, interval


def _table(*numbers: str) -> Table:
    table = Table("Question", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for title in numbers:
        table.add_column(title, justify="right", no_wrap=True)
    return table


def _expected(expected: Agreement | None) -> tuple[str, str]:
    if expected is None:
        return "unknown", ""
    return kappa(expected.qwk, 2), f"{kappa(expected.low, 2)} to {kappa(expected.high, 2)}"
