"""A grade on its way between the server and the grading widget, static/scale.js."""

from zlib import crc32

from ..datasets.rubric import Rubric, Ticks
from ..datasets.scale import Score, score_name, typed_number
from ..datasets.score_values import meant
from ..grading.store.settings import QuestionSettings
from ..support.messages import ShortscoreError, shortened


def read_grade(
    settings: QuestionSettings, name: str | None, made: frozenset[int] | None, shown: int
) -> tuple[Score | None, Ticks | None]:
    """`made` has the numbers of the ticked key points, and `shown` is their rubric's `stamp`.

    A score goes by its `name`, so that a tab with an older scale cannot give another. Beside ticks
    it overrides their sum. With neither, the grade is cleared.
    """
    if name is None and made is None:
        return None, None
    if shown != stamp(rubric := settings.key_points):
        raise ShortscoreError("The key points were changed in another window. Reload this page.")
    if rubric and made is not None and made <= rubric.numbers:
        ticks = Ticks(made, rubric.numbers, name is not None)
        return rubric.total(ticks) if name is None else _override(name), ticks
    if rubric or made is not None:
        raise ShortscoreError("These ticks do not fit the key points. Reload this page.")
    if not settings.scale or name not in (names := _scale_names(settings)):
        raise ShortscoreError(f"The scale has no '{name}' any more. Reload this page.")
    return settings.scale.values[names.index(name)], None


def _override(name: str) -> float:
    if (number := typed_number(name)) is None:
        raise ShortscoreError(f"'{shortened(name)}' is no score. Type a number.")
    return number


def stamp(rubric: Rubric | None) -> int:
    """It changes with any word or worth, so that no tab grades by key points that are gone."""
    return crc32(repr(rubric).encode()) if rubric else 0


def _scale_names(settings: QuestionSettings) -> list[str]:
    return list(map(score_name, settings.scale.values)) if settings.scale else []


def choices(settings: QuestionSettings) -> object:
    """What the widget offers: the key points, or else the scale."""
    if not (rubric := settings.key_points):
        return _scale_names(settings)
    return {
        "points": [{"number": p.number, "text": p.text, "points": meant(p.points)} for p in rubric],
        "full": meant(rubric.full_score),
        "only_deducts": rubric.only_deducts,
        "stamp": stamp(rubric),
    }


def ticks_json(ticks: Ticks | None) -> object:
    return ticks and ticks._asdict() | {"made": sorted(ticks.made), "judged": sorted(ticks.judged)}


def ticks_in_words(ticks: Ticks | None, rubric: Rubric | None) -> str:
    if not (ticks and rubric):
        return ""
    made = [f"✓ {shortened(point.text)}" for point in rubric if point.number in ticks.made]
    overridden = ["A person overrode the sum"] * ticks.is_overridden
    return " · ".join([*(made or ["No key point is ticked"]), *overridden])
