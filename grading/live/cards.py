"""An answer as it is put before a person, with those that could take the same grade."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ...datasets.scale import Score
from .answers import Progress
from .differences import Span, differences

MOST_CLOSE = 12  # more than these would be graded unread
MOST_COMMENTS = 8
SIMILAR = 0.5  # the cosine of their words, from which answers may want the same comment or regrade


@dataclass(frozen=True)
class Close:
    positions: list[int]
    text: str
    differences: list[Span]  # from the card's answer


@dataclass(frozen=True)
class Card:
    positions: list[int]  # the answer, then its identical copies
    text: str
    close: list[Close]
    reason: str  # why it is flagged, or ""
    suggestion: Score | None


def compared(progress: Progress, position: int, rows: list[int]) -> list[Close]:
    texts = progress.question.texts
    return [
        Close(group, texts[group[0]], differences(texts[position], texts[group[0]]))
        for group in map(progress.answers.positions, rows[:MOST_CLOSE])
    ]


def offered_comments(progress: Progress, position: int, comments: Mapping[int, str]) -> list[str]:
    """Those written for similar answers, nearest first, and then the most used."""
    answers = progress.answers
    uses = dict.fromkeys((int(answers.rows[at]), text) for at, text in comments.items() if text)
    if not uses:
        return []
    cosines = answers.likeness.cosines(answers.rows[position])
    nearest = sorted(
        (use for use in uses if cosines[use[0]] >= SIMILAR), key=lambda use: -cosines[use[0]]
    )
    most_used = Counter(text for _, text in uses).most_common()
    offered = dict.fromkeys([*(text for _, text in nearest), *(text for text, _ in most_used)])
    return list(offered)[:MOST_COMMENTS]
