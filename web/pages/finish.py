"""What is still open, the freezing of the scores, what changed since, the record and downloads."""

from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...datasets.results import Origin
from ...formats.tables.writing import sheet_bytes
from ...grading.audit.checks import being_checked
from ...grading.audit.freezing import (
    blinded,
    can_rescore,
    freeze_scores,
    frozen_and_current,
    last_freeze,
)
from ...grading.audit.record import record_of
from ...grading.downloads import scored_copy, totals_sheet
from ...grading.project_scores import project_totals
from ...grading.reading.progress import Progress
from ...grading.store.log import now
from ...grading.store.settings import QuestionSettings
from ...grading.totals import ClassScores
from ...support.messages import ShortscoreError
from ..context import Workspace, paged, render, set_up_workspace, workspace


def record(request: Request) -> Response:
    opened = set_up_workspace(request)
    return render(request, "record.html", record=record_of(opened.project, opened.queue), now=now())


FORMATS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class FinishRow(NamedTuple):
    number: int
    settings: QuestionSettings
    answers: int
    by_model: int
    unscored: int
    progress: Progress | None  # where the question is graded here


class Freezing(msgspec.Struct):
    seen: int
    rescore: bool = False


def page(request: Request) -> Response:
    opened, rescore = set_up_workspace(request), "rescore" in request.query_params
    project = opened.project
    frozen, present = found = frozen_and_current(project, opened.queue, rescore=rescore)
    results = found.blinded(blind := being_checked(project))
    totals = project_totals(project, results.to_hand_out)
    return render(
        request,
        "finish.html",
        rows=[_row(opened, number, present, rescore) for number in present.questions],
        frozen=frozen,
        seen=present.revision,
        totals=totals,
        held_back=sum(map(totals.holds_back, totals.students)),
        differences=paged(request, results.differences()),
        students=project.students(),
        being_checked=blind,
        rescore=rescore,
        can_rescore=frozen and can_rescore(project, present),
    )


def freeze(request: Request) -> Response:
    opened = workspace(request)
    asked = msgspec.convert(dict(request.query_params), Freezing, strict=False)
    freeze_scores(opened.project, opened.queue, asked.seen, rescore=asked.rescore)
    return JSONResponse({})


def download(request: Request) -> Response:
    """Always of the frozen scores, and named after the moment at which they were frozen."""
    project, (kind, extension) = set_up_workspace(request).project, request.path_params.values()
    if kind not in ("totals", "scored") or extension not in FORMATS:
        raise HTTPException(404)
    if not (frozen := last_freeze(project)):
        raise ShortscoreError("Freeze the scores under Finish before you download them.")
    scores = blinded(frozen.scores, being_checked(project))
    if kind == "totals":
        all_totals = "all" in request.query_params
        sheet = totals_sheet(project, scores, all_totals=all_totals)
    else:
        sheet = scored_copy(project, scores)
    time = datetime.fromisoformat(frozen.time).astimezone()
    name = quote(f"{project.name} {kind} {time:%Y-%m-%d %H.%M}.{extension}", errors="replace")
    return Response(
        sheet_bytes(sheet, f".{extension}"),
        headers={"Content-Disposition": f"attachment; filename*=utf-8''{name}"},
        media_type=FORMATS[extension],
    )


def _row(opened: Workspace, number: int, scores: ClassScores, rescore: bool) -> FinishRow:
    own, settings = scores.counted(number), opened.project.settings(number)
    return FinishRow(
        number,
        settings,
        answers=len(own),
        by_model=sum(given.origin == Origin.MODEL for given in own),
        unscored=sum(given.score is None for given in own),
        progress=opened.queue.progress(number, rescore=rescore)
        if settings.use == "grade"
        else None,
    )


routes = [
    Route("/record", record),
    Route("/finish", page),
    Route("/finish/freeze", freeze, methods=["POST"]),
    Route("/finish/download/{kind}.{extension}", download),
]
