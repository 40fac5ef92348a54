"""Heilman & Madnani's question for one of a user's: how many grades does a target need?"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..backends.gp.scorer import fit_scorer
from ..support.arrays import IntArray
from .agreement import (
    FEWEST_GRADES,
    Agreement,
    Evidence,
    agreement_loss,
    interval,
    weigh_evidence,
)
from .calibration import packaged
from .forecast import forecast, profile_of
from .placing import Placed, place_pool
from .pools import QuestionPool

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


def plan_question(pool: QuestionPool, target: float, embeddings: str | None) -> QuestionPlan | None:
    """None where every answer is empty."""
    texts = list(filter(None, pool.texts))
    if not texts:
        return None
    graded = sum(
        bool(t) and score is not None for t, score in zip(pool.texts, pool.scores, strict=True)
    )
    placed = place_pool(pool, embeddings) if graded >= FEWEST_GRADES else None
    pilot, curve = _pilot(pool, placed) if placed else (None, [])
    profile = profile_of(texts)

    def at(size: int) -> Agreement:
        return forecast(profile, pilot, size, packaged())

    def needed(kappa: Callable[[Agreement], float]) -> int | None:
        # The forecast leans on other questions too, so it alone cannot say that these grades do.
        if pilot and min(kappa(at(graded)), kappa(_so_far(pilot))) >= target:
            return graded
        return next((n for n in SEARCHED if n > graded and kappa(at(n)) >= target), None)

    return QuestionPlan(
        pool.id,
        len(texts),
        graded,
        "pilot" if pilot else "prior",
        curve,
        [_point(size, at(size)) for size in SIZES if size > graded],
        needed(lambda expected: expected.qwk),
        needed(lambda expected: expected.high),
        needed(lambda expected: expected.low),
    )


def _pilot(pool: QuestionPool, placed: Placed) -> tuple[Evidence | None, list[Point]]:
    """What all grades say, and the curve so far, from random parts of them."""
    scale = pool.scale_of(pool.scores)
    scores = (pool.scores[row] for row in placed.rows[placed.graded])
    labels = np.array([scale.level(score) for score in scores if score is not None])

    def evidence(part: IntArray) -> Evidence | None:
        known = placed.space, placed.points, placed.graded[part], labels[part]
        return weigh_evidence(fit_scorer(*known, len(scale.values)))

    whole, random = evidence(np.arange(len(labels))), np.random.default_rng(0)
    if whole is None:
        return None, []
    curve = []
    for size in (round(share * len(labels)) for share in SHARES_OF_PILOT):
        draws = SUBSAMPLES if size < 500 else 1
        parts = [np.sort(random.permutation(len(labels))[:size]) for _ in range(draws)]
        if size >= FEWEST_GRADES and (found := list(filter(None, map(evidence, parts)))):
            typical = replace(found[0], kappa=float(np.mean([each.kappa for each in found])))
            curve.append(_point(size, _so_far(typical)))
    return whole, [*curve, _point(len(labels), _so_far(whole))]


def _so_far(evidence: Evidence) -> Agreement:
    return interval(*agreement_loss(evidence, packaged()))


def _point(size: int, expected: Agreement) -> Point:
    return Point(size, expected.qwk, expected.low, expected.high)
