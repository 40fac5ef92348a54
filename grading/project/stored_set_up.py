"""The set-up, field by field. These names are in the file: never change one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...datasets.scale import Scale
from .settings import QuestionSettings, SetUp


class StoredScale(Struct):
    values: Annotated[tuple[float | str, ...], Meta(min_length=1)]
    has_true_bottom: bool


class StoredSettings(Struct):
    id: str
    wording: str
    scale: StoredScale | None
    points_possible: float | None
    references: tuple[str, ...]
    use: Literal["grade", "keep", "skip"]
    zeros: Literal["graded", "ungraded"] | None
    rubric: str


class StoredSetUp(Struct):
    questions: list[StoredSettings]
    columns: dict[str, str]
    hint_column: str | None
    attempt: Literal["last", "first", "best"]
    watch_words: tuple[str, ...]
    is_confirmed: bool
    encoding: str | None
    first_late_row: int | None


def to_stored(set_up: SetUp) -> StoredSetUp:
    return StoredSetUp(
        questions=list(map(_stored_settings, set_up.questions)),
        columns=set_up.columns,
        hint_column=set_up.hint_column,
        attempt=set_up.attempt,
        watch_words=set_up.watch_words,
        is_confirmed=set_up.is_confirmed,
        encoding=set_up.encoding,
        first_late_row=set_up.first_late_row,
    )


def from_stored(stored: StoredSetUp) -> SetUp:
    return SetUp(
        questions=tuple(map(_settings, stored.questions)),
        columns=stored.columns,
        hint_column=stored.hint_column,
        attempt=stored.attempt,
        watch_words=stored.watch_words,
        is_confirmed=stored.is_confirmed,
        encoding=stored.encoding,
        first_late_row=stored.first_late_row,
    )


def _stored_settings(settings: QuestionSettings) -> StoredSettings:
    scale = settings.scale
    return StoredSettings(
        id=settings.id,
        wording=settings.wording,
        scale=StoredScale(scale.values, scale.has_true_bottom) if scale else None,
        points_possible=settings.points_possible,
        references=settings.references,
        use=settings.use,
        zeros=settings.zeros,
        rubric=settings.rubric,
    )


def _settings(stored: StoredSettings) -> QuestionSettings:
    scale = stored.scale
    return QuestionSettings(
        id=stored.id,
        wording=stored.wording,
        scale=Scale(scale.values, scale.has_true_bottom) if scale else None,
        points_possible=stored.points_possible,
        references=stored.references,
        use=stored.use,
        zeros=stored.zeros,
        rubric=stored.rubric,
    )
