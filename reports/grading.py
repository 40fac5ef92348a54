"""What train, score and plan print."""

from collections import defaultdict
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ..grading.agreement import Agreement
from ..grading.outcomes import Outcome
from ..grading.planning import SEARCHED, Point, QuestionPlan
from ..support.wording import shortened

NAMED = 10  # questions that share a warning


def print_outcomes(outcomes: Sequence[Outcome], console: Console) -> None:
    is_scored = any(outcome.to_review is not None for outcome in outcomes)
    table = _table("Question", "Answers", "Graded", "Expected kappa", "80% interval")
    if is_scored:
        table.add_column("To review", justify="right")
    for outcome in outcomes:
        counts = f"{outcome.answers:,}", f"{outcome.graded:,}"
        review = [f"{outcome.to_review:,}"] if is_scored else []
        table.add_row(shortened(outcome.prompt), *counts, *_kappa(outcome.expected), *review)
    console.print(table)
    console.print(
        "Kappa is the agreement with your grading: 1 is perfect, and .70 is the usual bar."
    )
    warned = defaultdict(list)
    for outcome in outcomes:
        for warning in outcome.warnings:
            warned[warning].append(shortened(outcome.prompt))
    for warning, names in warned.items():
        more = f" and {len(names) - NAMED:,} more" if names[NAMED:] else ""
        console.print(f"Warning, {', '.join(names[:NAMED])}{more}: {warning}")


def print_plans(plans: Sequence[QuestionPlan], target: float, console: Console) -> None:
    for plan in plans:
        console.print(f"{shortened(plan.prompt)}: {_answer(plan, target)}", style="bold")
        if plan.basis == "prior":
            why = "The grades are too few or all the same" if plan.graded else "Nothing is graded"
            console.print(f"{why}, so this is a guess from the answers' length and variety.")
        table = _table("", "Graded", "Kappa", "80% interval")
        for label, points in (("so far", plan.curve), ("forecast", plan.forecast)):
            for position, point in enumerate(points):
                table.add_row("" if position else label, f"{point.size:,}", *_kappa(point))
        console.print(table)


def _answer(plan: QuestionPlan, target: float) -> str:
    goal = f"kappa {_decimal(target)}"
    if plan.needed is None:
        luck = f" With luck, {plan.needed_at_best:,} would do." if plan.needed_at_best else ""
        return f"{goal} is out of reach with up to {SEARCHED[-1]:,} grades.{luck}"
    most = f"{plan.needed_at_worst:,}" if plan.needed_at_worst else f"over {SEARCHED[-1]:,}"
    if plan.basis == "pilot" and plan.needed <= plan.graded:
        doubt = "" if plan.needed_at_worst == plan.needed else f" To be surer, it takes {most}."
        return f"the {plan.graded:,} grades probably reach {goal} already.{doubt}"
    beyond = f" The question has only {plan.answers:,}." if plan.needed > plan.answers else ""
    return f"{goal} needs about {plan.needed:,} grades ({plan.needed_at_best:,} to {most}).{beyond}"


def _table(first: str, *others: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, pad_edge=False)
    for title in others:
        table.add_column(title, justify="right")
    return table


def _kappa(expected: Agreement | Point | None) -> tuple[str, str]:
    if expected is None:
        return "unknown", ""
    return _decimal(expected.qwk), f"{_decimal(expected.low)} to {_decimal(expected.high)}"


def _decimal(value: float) -> str:
    return f"{value:.2f}".replace("0.", ".")
