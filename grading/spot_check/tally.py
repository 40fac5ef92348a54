"""What a spot check has shown so far. It is a reading of the log of grades."""

from dataclasses import dataclass

from ...datasets.scale import Score
from ..project import How, Project
from .stored import Check

BLIND: How = "spot check"


@dataclass(frozen=True)
class Tally:
    """The draws are of students' answers, so identical ones count each by itself."""

    check: Check
    drawn: int  # the start of the random order, up to the first answer that nobody has graded
    misses: frozenset[int]  # the positions of those drawn whose frozen score was wrong
    blind: int  # gradings in the check itself; the other draws were copies, or graded elsewhere

    @property
    def position(self) -> int | None:
        """Of the next answer to check. None once all are drawn."""
        order = self.check.start.order
        return order[self.drawn].position if self.drawn < len(order) else None


def tally(project: Project, number: int, check: Check) -> Tally:
    """An answer that is graded outside the check keeps its place, and counts when that comes.

    A blind grade that differed is a miss for good, so that seeing the result and then undoing the
    grade, or agreeing with the model, gains nothing.
    """
    history, keys = project.history(number), project.question(number).keys
    frozen = {keys[each.position]: each.score for each in check.start.order}
    grades: dict[int, Score | None] = {}
    missed, blind = set[str](), set[str]()
    for entry in history:
        key = keys[entry.position]
        if key not in frozen or (check.ended is not None and entry.action > check.ended):
            continue
        grades[entry.position] = entry.score
        is_its_own = entry.action > check.start.revision and entry.action not in check.slips
        if entry.how == BLIND and is_its_own:
            blind.add(key)
            if entry.score != frozen[key]:
                missed.add(key)
    given = [(keys[at], grade) for at, grade in grades.items() if grade is not None]
    known = blind | {key for key, _ in given}
    missed |= {key for key, grade in given if grade != frozen[key]}
    order = [each.position for each in check.start.order]
    drawn = next((place for place, at in enumerate(order) if keys[at] not in known), len(order))
    return Tally(
        check, drawn, frozenset(at for at in order[:drawn] if keys[at] in missed), len(blind)
    )
