"""One question's model: training it, and what it says of new answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..datasets.question import Question
from ..datasets.scale import Scale
from ..features.encoders.embeddings import embed, split_option
from ..support.arrays import FloatArray, evenly_spaced
from ..support.errors import ShortscoreError
from ..support.notes import note
from .cautions import on_grades
from .expected_kappa import ExpectedKappa, estimate_agreement
from .finetuning.ensemble import FEWEST_GRADES, FineTuning
from .flags.flagger import Flagger, learn_flagger
from .process.covariates import Covariates
from .process.pool import FittedScorer
from .training_set import intact_answers, training_set, vectors_in_blocks

JUDGED_ANSWERS = 500
UNLIKE = "unlike any graded answer"


class ScoreChances(NamedTuple):
    """A row for each answer."""

    means: FloatArray  # unrounded, along the scale's positions
    chances: FloatArray  # of each level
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
    agreement: ExpectedKappa | None
    warnings: list[str]
    references: Sequence[str] = ()
    covariates: Covariates | None = None
    flagger: Flagger | None = None  # a model of format 1 has none, and goes by `unlike_below`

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

    @property
    def needs_hints(self) -> bool:
        return self.covariates is not None and self.covariates.has_hints

    def predict(self, texts: Sequence[str], hints: FloatArray | None = None) -> ScoreChances:
        process, parts, done = self.scorer.process, [np.empty((3, 0))], 0
        hints = np.full(len(texts), np.nan) if hints is None else hints
        for block in vectors_in_blocks(process.space, texts, self.encoder):
            if self.covariates:
                block = self.covariates.added_to(
                    block, process.space, hints[done : done + len(block)]
                )
            done += len(block)
            block, graded = process.space.related(block, process.graded)
            base = process.space.kernel(block, graded, process.settings.weights)
            nearest = process.space.cosines(block, graded).max(axis=1)
            parts.append(np.vstack([process.predict(block, base), nearest]))
        means, sds, likeness = np.hstack(parts)
        means = self.scorer.joined(means, texts)
        chances = self.scorer.probit.chances(means, sds)
        return ScoreChances(means, chances, likeness)

    def is_foreign(self, question: Question) -> bool:
        """Whether the answers as a whole are unlike those that this model learned from."""
        written = [answer.text for answer in intact_answers(question) if answer.text]
        some = [written[row] for row in evenly_spaced(len(written), JUDGED_ANSWERS)]
        levels = np.array(self.levels)
        flagger = self.flagger or learn_flagger(self.texts, levels, "", (), self.unlike_below)
        return flagger.is_foreign(some)

    def flags(self, texts: Sequence[str], predicted: ScoreChances) -> list[str]:
        """For each answer, why a person must read it however sure its score is, or else ""."""
        if len(set(self.levels)) == 1:
            return ["every grade is the same"] * len(texts)
        if self.flagger:
            return self.flagger.reasons(texts, predicted.chances, predicted.likeness)
        return [
            UNLIKE * is_unlike for is_unlike in (predicted.likeness < self.unlike_below).tolist()
        ]


def train_question(
    question: Question, encoder: str | None = None, to_finetune: str | None = None
) -> QuestionModel | None:
    """None where no written answer is graded. `to_finetune` names a pretrained model."""
    graded = {
        a.position: (a.text, a.grade) for a in intact_answers(question) if a.grade is not None
    }
    if not any(text for text, _ in graded.values()):
        return None
    training = training_set(question, encoder)
    pool_texts, scale = [answer.text for answer in training.answers], training.scale
    if to_finetune and len(training.graded) < FEWEST_GRADES:
        note(
            f"{question.name}: going on without fine-tuning, which needs {FEWEST_GRADES} graded "
            f"answers and has {len(training.graded)}."
        )
    fit = training.fit(finetuning=FineTuning(pool_texts, to_finetune) if to_finetune else None)
    levels = [scale.level(grade) for _, grade in graded.values()]
    learned = np.searchsorted(list(graded), [training.answers[r].position for r in training.graded])
    pool_levels, unlike_below = np.full(len(training.answers), -1), fit.scorer.unlike_below()
    pool_levels[training.graded] = training.levels
    confidence = fit.scorer.decide(fit.target_chances)[1]
    return QuestionModel(
        id=question.id,
        scale=scale,
        texts=[text for text, _ in graded.values()],
        levels=levels,
        learned=learned.tolist(),
        scorer=fit.scorer,
        encoder=encoder,
        unlike_below=unlike_below,
        confidence_percentiles=np.percentile(confidence, range(101)).tolist(),
        agreement=estimate_agreement(fit),
        warnings=list(on_grades(scale, levels)),
        references=question.references,
        covariates=training.pool.covariates,
        flagger=learn_flagger(
            pool_texts, pool_levels, question.wording, question.references, unlike_below
        ),
    )
