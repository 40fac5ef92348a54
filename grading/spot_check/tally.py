"""What a spot check has shown so far. It is a reading of the log of grades."""

from dataclasses import dataclass
from functools import cached_property

from ...datasets.scale import Score
from ...evaluation.upper_bound import draws_needed, most_wrong
from ..project import How, Project
from .stored import Check

BLIND: How = "spot check"


@dataclass(frozen=True)
class Tally:
    """Counts are of students' answers, so identical ones count each by itself."""

    check: Check
    drawn: int  # the start of the random order, up to the first answer without a grade
    wrong: int  # of those drawn
    blind: int  # gradings in the check itself; the rest were copies, or graded elsewhere
    corrected: int  # wrong scores that a person has replaced, drawn or not
    unread: int  # frozen scores that still stand

    @property
    def population(self) -> int:
        return len(self.check.start.order)

    @property
    def position(self) -> int | None:
        """Of the next answer to check. None once all are drawn."""
        return self.check.start.order[self.drawn].position if self.unread else None

    @property
    def turn(self) -> str:
        """Names the next answer without saying whose it is."""
        return f"{self.check.index}-{self.drawn}"

    @cached_property
    def most_left(self) -> int:
        """The bound on the wrong scores that still stand."""
        most = most_wrong(self.population, self.drawn, self.wrong, self.check.start.risk)
        # To have corrected more than the bound shows that the sample was lucky: take no credit.
        return min(most - (self.corrected if self.corrected <= most else self.wrong), self.unread)

    def more_needed(self, allowed: int) -> int:
        """The further draws that bring the bound down to `allowed`, if none of them is wrong."""
        allowed += self.corrected - self.wrong
        needed = draws_needed(self.population, self.wrong, allowed, self.check.start.risk)
        return min(max(needed - self.drawn, 0), self.unread)


def tally(project: Project, number: int, check: Check) -> Tally:
    """An answer that is graded outside the check keeps its place, and counts when that comes.

    A blind grade that differed counts as a miss for good, so that seeing the result and then
    agreeing with the model gains nothing.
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
    graded = {key for key, _ in given}
    missed |= {key for key, grade in given if grade != frozen[key]}
    order = [keys[each.position] for each in check.start.order]
    drawn = next((place for place, key in enumerate(order) if key not in graded), len(order))
    return Tally(
        check,
        drawn,
        wrong=sum(key in missed for key in order[:drawn]),
        blind=len(blind.intersection(order[:drawn])),
        corrected=sum(key in missed and key in graded for key in order),
        unread=sum(key not in graded for key in order),
    )
