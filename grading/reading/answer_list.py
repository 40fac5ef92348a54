"""A question's answers to look through, each with its score and who gave it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from ...datasets.question import answer_key
from ...datasets.results import PERSON, Scored
from ...datasets.scale import Score, score_name
from ..scoring import NO_MODEL
from ..store.log import EXPORT, LogEntry
from ..store.project import Project

# "copy": the grade of an identical answer, in another attempt or an earlier class.
Source = Literal["you", "colleague", "file", "copy", "model", "empty", "hidden", "none"]


@dataclass
class ListedAnswer:
    """Identical answers that have the same score from the same source, and the same comment."""

    positions: list[int]
    text: str
    score: Score | None
    source: Source
    grader: str
    comment: str
    flag: str
    action: int  # that gave the grade, or 0

    @property
    def is_a_persons(self) -> bool:
        return self.source in ("you", "colleague", "file", "copy")


FILTERS: dict[str, Callable[[ListedAnswer], bool]] = {
    "mine": lambda row: row.source == "you",
    "person": lambda row: row.is_a_persons,
    "model": lambda row: row.source in ("model", "hidden"),
    "unscored": lambda row: row.source == "none",
    "flagged": lambda row: bool(row.flag),
    "commented": lambda row: bool(row.comment),
}
ORDERS: dict[str, Callable[[ListedAnswer], int | str]] = {
    "latest": lambda row: -row.action,
    "frequent": lambda row: -len(row.positions),
    "text": lambda row: row.text.strip().casefold(),
    "file": lambda row: row.positions[0],
}


def student_names(project: Project, number: int) -> dict[int, str]:
    """By position."""
    return {
        attempt[number]: student.name
        for student in project.students()
        for attempt in student.attempts
        if number in attempt
    }


def rows_of(
    project: Project, number: int, scores: Sequence[Scored], hidden: Collection[str] = ()
) -> list[ListedAnswer]:
    """Of the attempts that count. The model's score is withheld where the key is `hidden`."""
    question, me = project.question(number), project.grader
    entries, comments = project.in_force(number), project.comments(number)
    rows: dict[object, ListedAnswer] = {}
    for at, (scored, counts) in enumerate(zip(scores, project.counted(number), strict=False)):
        if not counts:
            continue
        key, entry, comment = question.keys[at], entries.get(at), comments.get(at, "")
        source = _source(scored, entry, me, is_empty=not key, is_hidden=key in hidden)
        score = entry.score if entry else None if source == "hidden" else scored.score
        grader, action = (entry.grader, entry.action) if entry else ("", 0)
        same = at if at in question.damaged else key, score, source, grader, comment
        if same not in rows:
            # Some flags are raised only where the model gave credit, and so would give it away.
            flag = "" if source == "hidden" or scored == NO_MODEL else scored.review_reason
            rows[same] = ListedAnswer(
                [], question.texts[at], score, source, grader, comment, flag, action
            )
        rows[same].positions.append(at)
    return list(rows.values())


def with_score(rows: list[ListedAnswer], name: str) -> list[ListedAnswer]:
    return [row for row in rows if row.score is not None and score_name(row.score) == name]


def searched(rows: list[ListedAnswer], words: str, names: dict[int, str]) -> list[ListedAnswer]:
    """Those with every word in the answer, its comment or one of the `names`."""
    wanted = answer_key(words).casefold().split()

    def has_all(row: ListedAnswer) -> bool:
        parts = row.text, row.comment, *(names.get(at, "") for at in row.positions)
        text = answer_key(" ".join(parts)).casefold()
        return all(word in text for word in wanted)

    return list(filter(has_all, rows)) if wanted else rows


def _source(
    scored: Scored, entry: LogEntry | None, me: str, *, is_empty: bool, is_hidden: bool
) -> Source:
    if entry:
        return "file" if entry.how == EXPORT else "you" if entry.grader in ("", me) else "colleague"
    if scored.score is None:
        return "none"
    if scored.scored_by == PERSON:
        return "copy"
    return "empty" if is_empty else "hidden" if is_hidden else "model"
