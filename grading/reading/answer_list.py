"""A question's answers to look through, each with its score and who gave it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ...datasets.question import answer_key
from ...datasets.results import Origin, Scored
from ...datasets.scale import score_name
from ..scores import NO_MODEL
from ..store.project import Project


@dataclass
class ListedAnswer:
    """Identical answers that have the same score from the same origin, and the same comment."""

    positions: list[int]
    text: str
    scored: Scored
    is_mine: bool
    comment: str
    action: int  # that gave the grade, or 0


HIDDEN = Scored(None, origin=Origin.MODEL)  # even a flag could give the score away

FILTERS: dict[str, Callable[[ListedAnswer], bool]] = {
    "mine": lambda row: row.is_mine,
    "person": lambda row: row.scored.is_grade,
    "model": lambda row: row.scored.origin is Origin.MODEL,
    "unscored": lambda row: row.scored.origin is Origin.NONE,
    "flagged": lambda row: row.scored.is_flagged,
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
        key, comment = question.keys[at], comments.get(at, "")
        if scored.origin is Origin.MODEL and key in hidden:
            scored = HIDDEN
        elif scored == NO_MODEL:
            scored = Scored(None)
        is_given_here = scored.is_own and scored.origin is not Origin.FILE
        source = scored.grader if is_given_here else (scored.origin, scored.is_own)
        same = at if at in question.damaged else key, scored.score, source, comment
        if same not in rows:
            is_mine = is_given_here and scored.grader in ("", me)
            action = entries[at].action if at in entries else 0
            rows[same] = ListedAnswer([], question.texts[at], scored, is_mine, comment, action)
        rows[same].positions.append(at)
    return list(rows.values())


def with_score(rows: list[ListedAnswer], name: str) -> list[ListedAnswer]:
    return [r for r in rows if r.scored.score is not None and score_name(r.scored.score) == name]


def searched(rows: list[ListedAnswer], words: str, names: dict[int, str]) -> list[ListedAnswer]:
    """Those with every word in the answer, its comment or one of the `names`."""
    wanted = answer_key(words).casefold().split()

    def has_all(row: ListedAnswer) -> bool:
        parts = row.text, row.comment, *(names.get(at, "") for at in row.positions)
        text = answer_key(" ".join(parts)).casefold()
        return all(word in text for word in wanted)

    return list(filter(has_all, rows)) if wanted else rows
