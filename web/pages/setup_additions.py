"""Late submissions, and an earlier class's grades. Each is first told, and then done."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...grading.store.earlier_class import EarlierGrades, forget_earlier, start_from
from ...grading.store.late import NewerExport, Submission, add_late
from ...grading.store.project import Project
from ...support.files import PROJECT_SUFFIX, is_project
from ...support.messages import ShortscoreError, counted, shortened, some_of
from ..context import workspace
from ..opening import uploaded


def late_words(
    project: Project, found: NewerExport, *, is_done: bool, with_changed: bool
) -> list[str]:
    noun = "submission" if found.newer.layout.system else "answer"
    add, said = "Added" if is_done else "To add", []

    def some(rows: list[Submission]) -> str:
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
    if found.rescored:
        said.append(
            f"The file has other scores for {found.rescored:,} of those. They are not read."
        )
    if found.missing:
        said.append(f"Left alone: {counted(found.missing, noun)} that the file no longer has.")
    if others := [id for id in found.newer.places if id not in found.names.values()]:
        said.append(f"Not added, since the project has no such question: {some_of(others)}.")
    if lacking := [own.title for own in project.options.questions if own.id not in found.names]:
        said.append(f"The file lacks {some_of(lacking)}, so no late answer is added there.")
    return [*said, "No grade was changed."] if is_done else said


def earlier_class_words(found: EarlierGrades, *, is_done: bool) -> list[str]:
    take = "taken" if is_done else "to take"
    said = [
        f"“{shortened(id)}”: {counted(count, 'graded answer')} {take}"
        + (", with the key points." if id in found.with_key_points else ".")
        for id, count in found.taken.items()
    ]
    said += [f"“{shortened(id)}” gets nothing: {why}." for id, why in found.unmatched.items()]
    if found.unused:
        said.append(
            f"Not used from the earlier class: {some_of(found.unused)}. To pair two questions, "
            "give them the same wording and save the set-up."
        )
    return said


Told = dict[str, object]


async def late(request: Request) -> Response:
    opened, asked = workspace(request), request.query_params
    project, keep, with_changed = opened.project, "keep" in asked, "changed" in asked

    def work(path: Path) -> Told:
        if not project.is_set_up:
            raise ShortscoreError("Save the set-up first.")
        with nullcontext() if keep else project.rehearsal():
            found = add_late(project, path, with_changed=with_changed)
        if keep:
            opened.notes = ()  # they pointed these answers out
        return {
            "said": late_words(project, found, is_done=keep, with_changed=with_changed),
            "can_keep": bool(found.new or found.further or (found.changed and with_changed)),
            "has_changed": bool(found.changed),
        }

    return await _with_upload(request, work)


async def earlier(request: Request) -> Response:
    project, keep = workspace(request).project, "keep" in request.query_params

    def work(path: Path) -> Told:
        if not is_project(path):
            raise ShortscoreError(
                f"Choose the earlier class's project: a file ending in {PROJECT_SUFFIX}."
            )
        with Project.open(path) as other:
            found = start_from(project, other, keep=keep)
        return {"said": earlier_class_words(found, is_done=keep), "can_keep": bool(found.taken)}

    return await _with_upload(request, work)


def forget(request: Request) -> Response:
    forget_earlier(workspace(request).project)
    return JSONResponse({"said": ["The earlier class's grades are no longer used."]})


async def _with_upload(request: Request, work: Callable[[Path], Told]) -> Response:
    async with uploaded(request) as path:
        return JSONResponse(await run_in_threadpool(work, path))


routes = [
    Route("/setup/late", late, methods=["POST"]),
    Route("/setup/earlier", earlier, methods=["POST"]),
    Route("/setup/earlier/forget", forget, methods=["POST"]),
]
