"""One question's model: training it, and what it says of new answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..backends.gp.scorer import FittedScorer
from ..datasets.question import Question
from ..datasets.scale import Scale
from ..features.encoders.embeddings import embed, split_option
from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError
from .agreement import Agreement, estimate_agreement
from .cautions import on_grades
from .training_set import intact_answers, points_in_blocks, training_set

UNLIKE_SHARE = 0.5  # of the similarity that a graded answer typically has to its nearest other
UNLIKE_AT_MOST = 0.2


class Predictions(NamedTuple):
    """A row for each answer."""

    chances: FloatArray  # of each level
    levels: IntArray
    confidence: FloatArray  # the chance that a grader gives that level
    likeness: FloatArray  # to the nearest graded answer


@dataclass(frozen=True)
class QuestionModel:
    """`texts` and `levels` are the graded answers; those in `learned` are the scorer's."""

    id: str
    scale: Scale
    texts: list[str]
    levels: list[int]
    learned: list[int]
    scorer: FittedScorer
    encoder: str | None
    unlike_below: float
    confidence_percentiles: list[float]
    agreement: Agreement | None
    warnings: list[str]

    def with_encoder(self, encoder: str) -> "QuestionModel":
        """For an encoder that has moved: it must give the vectors that the model learned from."""
        name, option = split_option(encoder)
        encoder = name + (option or split_option(self.encoder or "")[1])
        vectors = self.scorer.process.graded.dense
        probe = embed([self.texts[self.learned[0]]], encoder)[0] if vectors else None
        if probe is None or probe.shape != vectors[0][0].shape or probe @ vectors[0][0] < 0.99:
            raise ShortscoreError(
                f"The model was trained with {self.encoder or 'no embeddings'}, and {encoder} "
                "is something else. Train it again, or give the right --embeddings, or none."
            )
        return replace(self, encoder=encoder)

    def predict(self, texts: Sequence[str]) -> Predictions:
        process, parts = self.scorer.process, [np.empty((3, 0))]
        for block in points_in_blocks(process.space, texts, self.encoder):
            block, graded = process.space.related(block, process.graded)
            base = process.space.kernel(block, graded, process.settings.weights)
            nearest = process.space.cosines(block, graded).max(axis=1)
            parts.append(np.vstack([process.predict(block, base), nearest]))
        means, sds, likeness = np.hstack(parts)
        chances = self.scorer.cuts.chances(means, sds)
        return Predictions(chances, *self.scorer.decide(chances), likeness)


def train_question(question: Question, encoder: str | None = None) -> QuestionModel | None:
    """None where no written answer is graded."""
    graded = {
        a.position: (a.text, a.grade) for a in intact_answers(question) if a.grade is not None
    }
    if not any(text for text, _ in graded.values()):
        return None
    training = training_set(question, encoder)
    fit, scale = training.fit(), training.scale
    levels = [scale.level(grade) for _, grade in graded.values()]
    learned = np.searchsorted(list(graded), [training.answers[r].position for r in training.graded])
    some = fit.scorer.process.graded[:: max(1, len(learned) // 1000)]
    likeness = training.pool.space.cosines(some, some) - np.eye(len(some))
    confidence = fit.scorer.decide(fit.target_chances)[1]
    return QuestionModel(
        id=question.id,
        scale=scale,
        texts=[text for text, _ in graded.values()],
        levels=levels,
        learned=learned.tolist(),
        scorer=fit.scorer,
        encoder=encoder,
        unlike_below=min(UNLIKE_SHARE * float(np.median(likeness.max(axis=1))), UNLIKE_AT_MOST),
        confidence_percentiles=np.percentile(confidence, range(101)).tolist(),
        agreement=estimate_agreement(fit),
        warnings=list(on_grades(scale, levels)),
    )
