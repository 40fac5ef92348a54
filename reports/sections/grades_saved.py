"""The grades that one system saves against another, in words."""

from ...harness.comparison.bootstrap import LEVEL
from ...harness.comparison.comparison import Comparison
from ...harness.comparison.grades_saved import FEWER, MORE, Match
from ...harness.statistics.fits import WHOLE_POOL
from ...support.wording import counted

METHOD = (
    "Baseline needs: the grades with which the baseline does as well, interpolated on its curve "
    "and never beyond it, on the prompts that have this size. Saved: those, less the grades spent."
)


def savings(comparison: Comparison) -> list[str]:
    """Against the system named first: the best other at its middle size, and any without grades."""
    baseline, *others = comparison.systems
    chosen = [(s, 0) for s in others if comparison.has(s, 0)]
    for leader in [system for system in comparison.ranking if system != baseline][:1]:
        sizes = [step for step in comparison.shared_steps if 0 < step < WHOLE_POOL]
        if sizes and comparison.identical_share(leader, baseline) < 1:
            chosen.insert(0, (leader, sizes[(len(sizes) - 1) // 2]))
    return [
        _sentence(system, baseline, match)
        for system, step in chosen
        if (match := comparison.match(system, baseline, step)) and match.fewest < match.most
    ]


def _sentence(system: str, baseline: str, match: Match) -> str:
    spent = counted(round(match.spent), "grade") if match.spent else "no grades"
    text = f"To match {system} with {spent}, {baseline} needs {needed(match, match.needed)}"
    if match.low != match.high:
        text += f" ({LEVEL:.0%} interval {interval(match)})"
    if match.saved is None or not (saved := round(match.needed) - round(match.spent)):
        return f"{text}."
    if match.low is None or match.high is None or match.low <= match.spent <= match.high:
        return f"{text}, so neither clearly saves grades."
    return f"{text}, so {system} {f'saves {saved:,}' if saved > 0 else f'costs {-saved:,} more'}."


def needed(match: Match, grades: float) -> str:
    if grades == MORE:
        return f"more than {match.most:,.0f}"
    return f"{match.fewest:,.0f} or fewer" if grades == FEWER else f"{grades:,.0f}"


def interval(match: Match) -> str | None:
    if match.low is None or match.high is None:
        return None
    return " to ".join(dict.fromkeys(needed(match, end) for end in (match.low, match.high)))
