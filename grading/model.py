"""One question's model: training it, and what it says of new answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..backends.gp.scorer import Scorer, fit_scorer
from ..datasets.scale import Scale
from ..features.embeddings import embed
from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError
from .agreement import Agreement, estimate_agreement
from .placing import place_in_blocks, place_pool
from .pools import QuestionPool

UNLIKE_SHARE = 0.5  # of the similarity that a graded answer typically has to its nearest other
UNLIKE_AT_MOST = 0.2
FEW_GRADES, FEW_OF_A_SCORE = 30, 3
FINE_SCALE = 25  # levels; with more, no sample of grades has them all


@dataclass(frozen=True)
class QuestionModel:
    """`texts` and `levels` are the graded answers; those in `learned` are the scorer's."""

    id: str
    scale: Scale
    texts: list[str]
    levels: list[int]
    learned: list[int]
    scorer: Scorer
    embeddings: str | None
    unlike_below: float
    confidence_percentiles: list[float]
    agreement: Agreement | None
    warnings: list[str]

    def with_encoder(self, encoder: str) -> "QuestionModel":
        """For an encoder that has moved: it must give the vectors that the model learned from."""
        vectors = self.scorer.process.graded.dense
        probe = embed([self.texts[self.learned[0]]], encoder)[0] if vectors else None
        if probe is None or probe.shape != vectors[0][0].shape or probe @ vectors[0][0] < 0.99:
            raise ShortscoreError(
                f"The model was trained with {self.embeddings or 'no embeddings'}, and {encoder} "
                "is something else. Train it again, or give the right --embeddings, or none."
            )
        return replace(self, embeddings=encoder)

    def predict(self, texts: Sequence[str]) -> tuple[IntArray, FloatArray, FloatArray]:
        """Each answer's level, the chance that a grader agrees, and its likeness to any graded."""
        process, parts = self.scorer.process, [np.empty((3, 0))]
        for block in place_in_blocks(process.space, texts, self.embeddings):
            block, graded = process.space.related(block, process.graded)
            base = process.space.kernel(block, graded, process.settings.weights)
            chances = self.scorer.cuts.chances(*process.predict(block, base))
            nearest = process.space.cosines(block, graded).max(axis=1)
            parts.append(np.array([*decide(self.scorer, chances), nearest]))
        levels, confidence, likeness = np.hstack(parts)
        return levels.astype(int), confidence, likeness


def decide(scorer: Scorer, chances: FloatArray) -> tuple[IntArray, FloatArray]:
    levels = scorer.decision.scores(chances)
    # Few grades cannot rule out a score that none of them has.
    ceiling = 1 - 1 / (len(scorer.process.labels) + 2)
    return levels, np.minimum(chances[np.arange(len(levels)), levels], ceiling)


def train_question(pool: QuestionPool, embeddings: str | None) -> QuestionModel | None:
    """None where no written answer is graded."""
    graded = {row: score for row, score in enumerate(pool.scores) if score is not None}
    placed = place_pool(pool, embeddings) if any(pool.texts[row] for row in graded) else None
    if placed is None:
        return None
    scale = pool.scale_of(list(graded.values()))
    levels = np.array([scale.level(score) for score in graded.values()])
    learned = np.searchsorted(list(graded), placed.rows[placed.graded])
    fit = fit_scorer(placed.space, placed.points, placed.graded, levels[learned], len(scale.values))

    some = fit.scorer.process.graded[:: max(1, len(learned) // 1000)]
    likeness = placed.space.cosines(some, some) - np.eye(len(some))
    confidence = decide(fit.scorer, fit.target_chances)[1]
    return QuestionModel(
        id=pool.id,
        scale=scale,
        texts=[pool.texts[row] for row in graded],
        levels=levels.tolist(),
        learned=learned.tolist(),
        scorer=fit.scorer,
        embeddings=embeddings,
        unlike_below=min(UNLIKE_SHARE * float(np.median(likeness.max(axis=1))), UNLIKE_AT_MOST),
        confidence_percentiles=np.percentile(confidence, range(101)).tolist(),
        agreement=estimate_agreement(fit),
        warnings=_warnings(scale, levels),
    )


def _warnings(scale: Scale, levels: IntArray) -> list[str]:
    counts, warnings = np.bincount(levels, minlength=len(scale.values)), []
    if len(levels) < FEW_GRADES:
        warnings.append(f"Too few grades to rely on: {len(levels)}. Grade {FEW_GRADES} or more.")
    if len(counts) == 1:
        return [*warnings, f"Every grade is {scale.name(0)}, so no other score can be given."]

    def names(which: IntArray) -> str:
        return ", ".join(map(scale.name, which[:8])) + (" and more" if len(which) > 8 else "")

    if len(counts) > FINE_SCALE:
        warnings.append(
            f"The scale has {len(counts)} levels, and the grades use {np.count_nonzero(counts)}. "
            "Confidence is the chance of the very same score, so it is low throughout."
        )
    else:
        if len(missing := np.flatnonzero(counts == 0)):
            warnings.append(f"A score level is missing: no graded answer has {names(missing)}.")
        if len(rare := np.flatnonzero((counts > 0) & (counts < FEW_OF_A_SCORE))):
            warnings.append(f"Fewer than {FEW_OF_A_SCORE} graded answers have {names(rare)}.")
    if not isinstance(lowest := scale.values[0], str) and lowest > 0:
        warnings.append(f"No graded answer has less than {scale.name(0)}, so none is given less.")
    return warnings
