"""What a newer export or an earlier class brings, in sentences."""

from ..grading.project import Project
from ..grading.project.earlier_class import Inheritance
from ..grading.project.newer_export import Comparison, Row
from ..support.wording import counted, shortened, some_of


def late_words(
    project: Project, found: Comparison, *, is_done: bool, with_changed: bool
) -> list[str]:
    noun = "submission" if found.newer.layout.system else "answer"
    add, said = "Added" if is_done else "To add", []

    def some(rows: list[Row]) -> str:
        ids = list(dict.fromkeys(row.id for row in rows if row.id))
        return counted(len(rows), noun) + (f" (id {some_of(ids, 10)})" if ids else "")

    counts = f"In this project, a student's {project.options.attempt} attempt counts."
    if not found.same and not is_done:
        said.append("None of the project's answers is in this file. Is it the same quiz and class?")
    if found.new:
        said.append(f"{add}: {some(found.new)} from new students.")
    if found.further:
        said.append(f"{add}: {some(found.further)} from students who are here already. {counts}")
    if found.changed and with_changed:
        said.append(f"{add} as further attempts: {some(found.changed)} with other text. {counts}")
    elif found.changed:
        said.append(f"Changed in the file, and kept here as before: {some(found.changed)}.")
    if not (found.new or found.further or found.changed):
        said.append("There is nothing new to add.")
    if found.same:
        said.append(f"Left alone: {counted(found.same, noun)} that the project has already.")
    if found.remarked:
        said.append(f"The file has other marks for {found.remarked:,} of those. They are not read.")
    if found.missing:
        said.append(f"Left alone: {counted(found.missing, noun)} that the file no longer has.")
    if others := [id for id in found.newer.places if id not in found.names.values()]:
        said.append(f"Not added, since the project has no such question: {some_of(others)}.")
    if lacking := [own.id for own in project.options.questions if own.id not in found.names]:
        said.append(f"The file lacks {some_of(lacking)}, so no late answer is added there.")
    return [*said, "No grade was changed."] if is_done else said


def inheritance_words(found: Inheritance, *, is_done: bool) -> list[str]:
    take = "taken" if is_done else "to take"
    said = [
        f"“{shortened(id)}”: {counted(count, 'graded answer')} {take}."
        for id, count in found.taken.items()
    ]
    said += [f"“{shortened(id)}” gets nothing: {why}." for id, why in found.unmatched.items()]
    if found.unused:
        said.append(
            f"Not used from the earlier class: {some_of(found.unused)}. To pair two questions, "
            "give them the same wording and save the set-up."
        )
    return said
