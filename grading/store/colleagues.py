"""Takes the grades and comments of a colleague's sheet into a project."""

from collections.abc import Iterator

from ...datasets.question import Question
from ...datasets.rubric import Ticks
from ..file_scores import grades_in
from ..merging import Given, grade_at
from ..scores import resolve
from .disputes import rivals
from .key_points import grade_to_log
from .log import BESIDE, MERGED, append
from .project import Project
from .records import Comment


def take_in(project: Project, number: int, sheet: Question, grader: str) -> Iterator[str]:
    """Only what the grader has not said before. It yields what became of each grade and comment."""
    with project.using(writes=True) as (connection, state):
        question, said = state.question(number), state.log.from_sheets[number]
        entries = (entry for stack in state.log.not_undone[number].values() for entry in stack)
        others = {own.position for own in entries if (own.how, own.grader) != (MERGED, grader)}
        given = {at: own for at in range(len(sheet.ids)) if (own := grade_at(sheet, at))}
        for at, grade in given.items():
            alike, last = question.identical[at], said.get((grader, at))
            if grade.comment and _take_comment(project, number, [at, *alike], grade, grader):
                yield "comments"
            if last and last.score is not None and not grade.changes(Given(last.score, last.ticks)):
                yield "unchanged"
                continue
            own, differs = grade_at(question, at), rivals(question, alike, grade)
            is_corrected = own and at not in others
            adds = not own or (grade.changes(own) and not (own.ticks and own.ticks.is_overridden))
            counts = is_corrected or (adds and not differs)
            copies = [p for p in alike if p not in given and (grader, p) not in said]
            positions = [at, *copies] if counts and others.isdisjoint(alike) else [at]
            ticks = _completed(question, at, grade.ticks) if counts else grade.ticks
            grades = dict.fromkeys(positions, grade_to_log(question, grade.score, ticks))
            append(connection, MERGED if counts else BESIDE, grader, number, grades)
            plain = "agree" if own else "added"
            yield "corrected" if is_corrected else "differ" if differs else plain


def _completed(question: Question, at: int, ticks: Ticks | None) -> Ticks | None:
    """The answer keeps the ticks that a person gave it for key points which the sheet lacks."""
    if not (ticks and question.key_points and question.key_points.unjudged(ticks)):
        return ticks
    part = question.part(alike := question.identical[at])
    old = resolve(part, grades_in(part))[alike.index(at)].ticks
    return ticks.completed(old) if old else ticks


def _take_comment(
    project: Project, number: int, alike: list[int], grade: Given, grader: str
) -> bool:
    """For the first answer and its copies. It follows others' words, and replaces the grader's."""
    earlier = (own for own in project.records(Comment, number) if alike[0] in own.positions)
    last, text = {own.grader == grader: own.text for own in earlier}, grade.comment
    if is_new := not f"\n{last.get(True, '')}".endswith(f"\n{text}"):
        now, others = project.comments(number), last.get(False, "")
        alike = [at for at in alike if now.get(at) == now.get(alike[0])]
        project.comment(number, alike, others if text in others else f"{others}\n{text}", grader)
    return is_new
