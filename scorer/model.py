"""One question's model: training it, and what it says of new answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..datasets.question import Question, answer_key
from ..datasets.rubric import Rubric
from ..datasets.scale import Scale
from ..features.encoders.embeddings import embed, split_option
from ..support.arrays import FloatArray
from ..support.messages import ShortscoreError, counted, note
from .cautions import on_grades, on_ticks
from .expected_kappa import ExpectedKappa, estimate_agreement
from .finetuning.ensemble import NOT_FINETUNED, FineTuning
from .flags.flagger import UNLIKE, Flagger, learn_flagger, unseen_by_model
from .key_points import TickModel, learn_ticks
from .process.covariates import Covariates
from .process.levels import ScoreChances
from .process.pool import FittedScorer
from .slips import Spelling, common_words, predict_despite_slips
from .training_set import intact_answers, training_set, vectors_in_blocks, written_answers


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
    wording: str = ""
    covariates: Covariates | None = None
    flagger: Flagger | None = None  # a model of format 1 has none, and goes by `unlike_below`
    spelling: Spelling | None = None  # from format 3
    points: TickModel | None = None  # it gives the scores, and `scorer` only tells what is alike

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

    def under(self, rubric: Rubric, numbers: Mapping[int, int | None]) -> "QuestionModel":
        """With other key points or worths, and nothing fitted. `numbers` pairs old with new."""
        if not self.points:
            return self
        points = self.points.under(rubric, numbers)
        pairs = zip(points.ticks, (float(self.scale.values[at]) for at in self.levels), strict=True)
        now = [rubric.worth(own, t) for t, own in pairs]
        scale = rubric.scale(now)
        return replace(self, points=points, scale=scale, levels=list(map(scale.level, now)))

    @property
    def question(self) -> Question:
        """What it knows of the question that it learned."""
        return learned_question(self.id, self.wording, self.scale)

    @cached_property
    def places_by_key(self) -> dict[str, list[int]]:
        """Where each graded answer stands in `texts`, once for each of its grades."""
        found: dict[str, list[int]] = {}
        for at, text in enumerate(self.texts):
            found.setdefault(answer_key(text), []).append(at)
        return found

    @property
    def needs_hints(self) -> bool:
        return self.covariates is not None and self.covariates.has_hints

    def predict(
        self, texts: Sequence[str], hints: FloatArray | None = None, *, for_flags: bool = True
    ) -> ScoreChances:
        space, levels = self.scorer.process.space, len(self.scale.values)
        hints = np.full(len(texts), np.nan) if hints is None else hints
        parts = [] if len(texts) else [ScoreChances.plain(np.zeros(0), np.zeros((0, levels)))]
        for block, vectors in vectors_in_blocks(space, texts, self.encoder):
            if self.covariates:
                vectors = self.covariates.added_to(vectors, space, hints[block])
            if self.points:  # every point needs the same products
                vectors = space.related(vectors, self.scorer.process.graded)[0]
            given = self.spelling, self.covariates, vectors, texts[block]
            parts.append(predict_despite_slips(self.scorer, *given, with_likeness=for_flags))
            if points := self.points:
                wholes = points.count, *(own.whole for own in points.scorers)
                read = [predict_despite_slips(own, *given) if own else None for own in wholes]
                parts[-1] = points.predict(texts[block], read, parts[-1], self.scale)
        return ScoreChances(*map(np.concatenate, zip(*parts, strict=True)))

    def is_foreign(self, question: Question) -> bool:
        """Whether the answers as a whole are unlike those that this model learned from."""
        levels = np.array(self.levels)
        flagger = self.flagger or learn_flagger(self.texts, levels, "", (), self.unlike_below)
        return flagger.is_foreign([answer.text for answer in written_answers(question)])

    def flags(self, texts: Sequence[str], predicted: ScoreChances) -> list[str]:
        """For each answer, why a person must read it however sure its score is, or else ""."""
        if len({self.levels[at] for at in self.learned}) == 1:
            return ["every grade is the same"] * len(texts)
        if self.flagger:
            return self.flagger.reasons(texts, predicted)
        pairs = zip(texts, predicted.likeness.tolist(), strict=True)
        return [
            unseen_by_model(text, like) or UNLIKE * (like < self.unlike_below)
            for text, like in pairs
        ]


def learned_question(id: str, wording: str, scale: Scale) -> Question:
    examples = [("", score) for score in scale.values]
    return Question(id, [], [], [], examples=examples, wording=wording, declared_scale=scale)


def train_question(
    question: Question, encoder: str | None = None, to_finetune: str | None = None
) -> QuestionModel | None:
    """None where no written answer is graded. `to_finetune` names a pretrained model."""
    graded = [(a.text, a.grade) for a in intact_answers(question) if a.grade is not None]
    if not any(text for text, _ in graded):
        return None
    training = training_set(question, encoder)
    rubric = question.key_points if question.ticks or question.example_ticks else None
    if rubric and to_finetune:
        note(f"{question.name} has key points, which are learned without fine-tuning.")
        to_finetune = None
    pool_texts, scale = training.texts, training.scale
    fit = training.fit(finetuning=FineTuning(pool_texts, to_finetune) if to_finetune else None)
    if to_finetune and not fit.scorer.encoders:
        note(f"{question.name} has {counted(len(fit.rows), 'grade')}. {NOT_FINETUNED}")
    taught = [scale.level(grade) for _, grade in graded]
    # They are not learned from, but an identical answer still gets that grade.
    corrected = [(question.keys[at], question.grades[at]) for at in question.corrections]
    graded += [(text, grade) for text, grade in corrected if grade is not None]
    texts, levels = [text for text, _ in graded], [scale.level(grade) for _, grade in graded]
    places = {pair: at for at, pair in reversed(list(enumerate(zip(texts, levels, strict=True))))}
    learned = [places[pool_texts[r], level] for r, level in zip(fit.rows, fit.levels, strict=True)]
    ticks = list(map(question.ticks_by_grade().get, graded))
    points = learn_ticks(rubric, fit.scorer.process, texts, ticks, learned) if rubric else None
    learned_texts = [pool_texts[row] for row in fit.rows]
    flagger = fit.flagger(pool_texts, question.wording, question.references)
    confidence = fit.scorer.decide(fit.target_chances)[1]
    return QuestionModel(
        id=question.id,
        scale=scale,
        texts=texts,
        levels=levels,
        learned=learned,
        scorer=fit.scorer,
        encoder=encoder,
        unlike_below=flagger.unlike_below,
        confidence_percentiles=np.percentile(confidence, range(101)).tolist(),
        agreement=None if points else estimate_agreement(fit),
        warnings=[*on_grades(scale, taught, by_ticks=bool(points)), *on_ticks(question, points)],
        references=question.references,
        wording=question.wording,
        covariates=training.pool.covariates,
        flagger=flagger,
        spelling=Spelling(common_words(pool_texts), [*learned_texts, *question.references]),
        points=points,
    )
