"""Heilman & Madnani's question for one of a user's: how many grades does a target need?"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..datasets.question import Question
from .agreement import FEWEST_GRADES, Agreement, Evidence, agreement_loss, interval, weigh_evidence
from .calibration import packaged
from .forecast import forecast, profile_of
from .training_set import TrainingSet, training_set, written_answers

SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)
SEARCHED = (*range(10, 100, 5), *range(100, 500, 10), *range(500, 3201, 50))
SHARES_OF_PILOT = (1 / 8, 1 / 4, 1 / 2)
SUBSAMPLES = 5


@dataclass(frozen=True)
class Point:
    size: int
    qwk: float
    low: float
    high: float


@dataclass(frozen=True)
class QuestionPlan:
    """`needed` is None where the target is out of reach; the bounds follow the 80% interval."""

    prompt: str
    answers: int
    graded: int
    basis: str  # pilot or prior
    curve: list[Point]
    forecast: list[Point]
    needed: int | None
    needed_at_best: int | None
    needed_at_worst: int | None


def plan_question(question: Question, target: float, encoder: str | None) -> QuestionPlan | None:
    """None where every answer is empty."""
    answers = written_answers(question)
    if not answers:
        return None
    graded = sum(answer.grade is not None for answer in answers)
    pilot, curve = (
        _pilot(training_set(question, encoder)) if graded >= FEWEST_GRADES else (None, [])
    )
    profile = profile_of([answer.text for answer in answers])

    @cache
    def at(size: int) -> Agreement:
        return forecast(profile, pilot, size, packaged())

    def needed(kappa: Callable[[Agreement], float]) -> int | None:
        # The forecast leans on other questions too, so it alone cannot say that these grades do.
        if pilot and min(kappa(at(graded)), kappa(_so_far(pilot))) >= target:
            return graded
        return next((n for n in SEARCHED if n > graded and kappa(at(n)) >= target), None)

    return QuestionPlan(
        question.id,
        len(answers),
        graded,
        "pilot" if pilot else "prior",
        curve,
        [_point(size, at(size)) for size in SIZES if size > graded],
        needed(lambda expected: expected.qwk),
        needed(lambda expected: expected.high),
        needed(lambda expected: expected.low),
    )


def _pilot(training: TrainingSet) -> tuple[Evidence | None, list[Point]]:
    """What all grades say, and the curve so far, from random parts of them."""
    count, random = len(training.graded), np.random.default_rng(0)
    whole = weigh_evidence(training.fit())
    if whole is None:
        return None, []
    curve = []
    for size in (round(share * count) for share in SHARES_OF_PILOT):
        draws = SUBSAMPLES if size < 500 else 1
        parts = [np.sort(random.permutation(count)[:size]) for _ in range(draws)]
        fits = map(training.fit, parts if size >= FEWEST_GRADES else ())
        if found := list(filter(None, map(weigh_evidence, fits))):
            typical = replace(found[0], kappa=float(np.mean([each.kappa for each in found])))
            curve.append(_point(size, _so_far(typical)))
    return whole, [*curve, _point(count, _so_far(whole))]


def _so_far(evidence: Evidence) -> Agreement:
    return interval(*agreement_loss(evidence, packaged()))


def _point(size: int, expected: Agreement) -> Point:
    return Point(size, expected.qwk, expected.low, expected.high)
