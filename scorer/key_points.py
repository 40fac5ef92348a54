"""A scorer for each key point. docs/researchers/key-points.md has the method.

A saved model holds only the ticks, and learns from them again: a new method needs a new format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..datasets.rubric import Rubric, Ticks
from ..datasets.scale import Scale
from ..support.arrays import FloatArray, IntArray
from ..support.threads import threads_for
from .process.levels import ScoreChances
from .process.pool import AnswerPool, FittedScorer
from .process.process import Process
from .sentences import Sentences, SentenceScorer, sentences_of
from .tick_totals import total_chances

MOST_ANSWERS, MOST_SENTENCES = 2000, 1500  # to learn from, since each point has fits of its own
SEVERAL_SENTENCES = 1.5  # in an answer, on average; with fewer, answers are read only as a whole
NESTED = 0.9  # of the ticks' variance; where their count explains as much, they build on each other


class PointScorer(NamedTuple):
    made: IntArray  # 1 or 0, for each answer that was judged
    whole: FittedScorer | None = None  # None while nobody has made the point, or everybody
    by_sentence: SentenceScorer | None = None
    by_count: FloatArray | None = None  # the share who make it, for each count of ticks


@dataclass(frozen=True)
class TickModel:
    rubric: Rubric
    ticks: Sequence[Ticks | None]  # for each of the model's graded answers
    scorers: Sequence[PointScorer]  # in the rubric's order
    sentences: Sentences | None
    count: FittedScorer | None = None  # of an answer's ticks, where the points are nested

    def predict(
        self, texts: Sequence[str], read: list[ScoreChances | None], old: ScoreChances, scale: Scale
    ) -> ScoreChances:
        """`read` is what `count` and each point's `whole` say. Of `old`, the likeness is kept."""
        sentences = self.sentences and Sentences(texts, self.sentences.space, self.sentences)
        ticks, is_respelt = np.empty((len(texts), len(self.scorers))), np.zeros(len(texts), bool)
        for column, whole, own in zip(ticks.T, read[1:], self.scorers, strict=True):
            column[:] = (own.made.sum() + 0.5) / (len(own.made) + 1)
            if whole:
                is_respelt |= whole.is_respelt
                joint = whole.chances[:, 1]
                if sentences and own.by_sentence:
                    joint = sentences.chances(own.by_sentence, joint)
                if read[0] and own.by_count is not None:
                    joint = (joint + read[0].chances @ own.by_count) / 2
                doubt = 1 / (len(own.made) + 2) / len(self.scorers)  # few ticks rule nothing out
                column[:] = joint + doubt * (1 - 2 * joint)
        chances = np.zeros((len(texts), len(scale.values)))
        for total, chance in total_chances(self.rubric, ticks).items():
            chances[:, scale.level(total)] += chance
        means = chances @ scale.positions
        return old._replace(means=means, chances=chances, is_respelt=is_respelt, ticks=ticks)

    def under(self, rubric: Rubric, numbers: Mapping[int, int | None]) -> "TickModel":
        known = {numbers[p.number]: own for p, own in zip(self.rubric, self.scorers, strict=True)}
        scorers = [known.get(point.number, PointScorer(np.zeros(0, int))) for point in rubric]
        ticks = [own and own.renumbered(numbers) for own in self.ticks]
        return replace(self, rubric=rubric, ticks=ticks, scorers=scorers)

    def proposed(self, tick_chances: FloatArray) -> list[Ticks]:
        """The likelier side of each point. One that nobody has judged stays unjudged."""
        numbers = [point.number for point in self.rubric]
        judged = frozenset(compress(numbers, (len(own.made) for own in self.scorers)))
        return [Ticks(frozenset(compress(numbers, own)), judged) for own in tick_chances > 0.5]


def learn_ticks(
    rubric: Rubric, process: Process, texts: list[str], ticks: list[Ticks | None], known: list[int]
) -> TickModel:
    """`process` has placed the graded answers at the positions `known`."""
    given = {row: own for row, at in enumerate(known) if (own := ticks[at])}
    shuffled = np.random.default_rng(0).permutation(np.array([*given], int)).tolist()
    rows = sorted(shuffled, key=lambda row: len(rubric.unjudged(given[row])))[:MOST_ANSWERS]
    graded = process.space.related(process.graded, process.graded)[0][np.array(rows, int)]
    texts = [texts[known[row]] for row in rows]
    graded = replace(graded, covariates=np.nan_to_num(graded.covariates))  # as they are saved
    counts = np.array([len(sentences_of(text)) for text in texts])
    split = (counts.cumsum() <= MOST_SENTENCES).sum()
    is_split = split and counts.mean() >= SEVERAL_SENTENCES
    sentences, scorers = Sentences(texts[:split], process.space, None) if is_split else None, []
    for point in rubric:
        judged = np.flatnonzero([point.number in given[row].judged for row in rows])
        made = np.array([point.number in given[rows[at]].made for at in judged], int)
        whole, by_sentence, early = None, None, judged < split
        if len(set(made)) > 1:
            pool = AnswerPool(process.space, graded[judged])
            fit = pool.fit(np.arange(len(made)), made, positions=np.arange(2.0))
            whole, unseen = fit.scorer, fit.graded_chances[early, 1]
        if sentences and len(set(made[early])) > 1:
            with threads_for(len(sentences.answers)):
                by_sentence = sentences.learn(judged[early], made[early], unseen)
        scorers.append(PointScorer(made, whole, by_sentence))
    model = TickModel(rubric, ticks, scorers, sentences)
    is_complete = all(len(own.made) == len(rows) for own in scorers)
    return _with_count(model, AnswerPool(process.space, graded)) if is_complete else model


def _with_count(model: TickModel, pool: AnswerPool) -> TickModel:
    """Nested points share their evidence, which a scorer for each cannot use."""
    made = np.array([own.made for own in model.scorers])
    counts, levels = np.unique(made.sum(axis=0), return_inverse=True)
    shares = np.array([np.bincount(levels, own) for own in made]) / np.bincount(levels)
    if len(counts) < 3 or shares[:, levels].var(1).sum() < NESTED * made.var(1).sum():
        return model
    scorers = [own._replace(by_count=each) for own, each in zip(model.scorers, shares, strict=True)]
    fit = pool.fit(np.arange(len(levels)), levels, positions=counts.astype(float))
    return replace(model, scorers=scorers, count=fit.scorer)
