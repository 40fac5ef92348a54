"""Numbers and lists as they are written in sentences and tables."""

from collections.abc import Iterable, Sequence

MISSING = "–"


def kappa(value: float, digits: int = 3) -> str:
    """As the papers print it: no leading zero."""
    digits_only = f"{abs(value):.{digits}f}".removeprefix("0")
    return f"-{digits_only}" if round(value, digits) < 0 else digits_only


def gap(value: float) -> str:
    text = kappa(value)
    return text if text.startswith("-") else f"+{text}"


def share(value: float) -> str:
    """A percentage that reads 100% only when it is."""
    if 0.99 <= value < 1:
        return f"{min(value, 0.9999):.2%}"
    return f"{value:.0%}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{2 if seconds < 0.001 else 1}f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.1f} min"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(values: Iterable[int]) -> str:
    """'3–4', or '3' where all are the same."""
    ordered = sorted(values)
    return f"{ordered[0]:,}" if ordered[0] == ordered[-1] else f"{ordered[0]:,}–{ordered[-1]:,}"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def above_or_below(difference: float) -> str:
    """'.012 above', to be followed by what it is compared with."""
    if round(difference, 3) == 0:
        return "level with"
    return f"{kappa(abs(difference))} {'above' if difference > 0 else 'below'}"


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 3] + "..."


def some_of(names: Sequence[str], at_most: int = 5) -> str:
    """'a, b and 3 more', each name shortened."""
    more = f" and {len(names) - at_most:,} more" if len(names) > at_most else ""
    return ", ".join(map(shortened, names[:at_most])) + more
