"""A user's job, played through on a prompt's training answers, where the truth is known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shortscore import Prompt, qwk
from shortscore.datasets.corpus import scores_of
from shortscore.datasets.question import answer_key
from shortscore.features.groups.hashed_ngrams import all_runs
from shortscore.scorer.expected_kappa import KappaEvidence, weigh_evidence
from shortscore.scorer.planning import AnswerProfile, profile_of
from shortscore.scorer.process.pool import ScorerFit, learn_pool
from shortscore.scorer.process.space import Vectors
from shortscore.scorer.selection import select
from shortscore.scorer.slips import Spelling, common_words, predict_despite_slips
from shortscore.scorer.training_set import fit_once_each
from shortscore.support.arrays import BoolArray, FloatArray, IntArray
from shortscore.support.seeds import generator

HELD_OUT = 0.25
CURVE_SIZES = (25, 50, 100, 200, 400, 800)
LONE_PILOTS = (50, 100)
CLASS_SIZE = 250
CHOSEN_SIZES = (20, 40, 80)
FEWEST_LEFT = 40


@dataclass(frozen=True)
class Trial:
    """`kind` is chosen or random, or lone for a random pilot without the ungraded answers."""

    corpus: str
    prompt: str
    draw: int
    kind: str
    size: int
    profile: AnswerProfile
    evidence: KappaEvidence | None
    kappa_left: float | None = None  # on the pool's ungraded answers
    kappa_held_out: float | None = None
    confidence: FloatArray | None = None
    correct: BoolArray | None = None


class Played:
    """Some of a prompt's answers as a user's pool, and others held out."""

    def __init__(self, prompt: Prompt, pool: IntArray, held_out: IntArray) -> None:
        texts = [prompt.train[row].text for row in (*pool, *held_out)]
        keys = list(map(answer_key, texts))
        self.texts, self.held_out_texts = keys[: len(pool)], keys[len(pool) :]
        self.common = common_words(self.texts)
        self.positions = np.arange(prompt.levels, dtype=float)
        self.scores, self.truth = (scores_of(prompt.train)[rows] for rows in (pool, held_out))
        self.pool, self.held_out = learn_pool(all_runs(texts), [], len(pool), many_fits=True)

    def fit(self, rows: IntArray) -> ScorerFit:
        return fit_once_each(self.pool, self.texts, rows, self.scores[rows], self.positions)

    def on_the_rest(self, fit: ScorerFit, rows: IntArray) -> tuple[float, FloatArray, BoolArray]:
        truth = np.delete(self.scores, rows)
        rest = np.delete(np.arange(len(self.texts)), rows)
        texts = [self.texts[row] for row in rest]
        levels, confidence = self.decide(fit, self.pool.vectors[rest], texts)
        return qwk(truth, levels), confidence, levels == truth

    def decide(
        self, fit: ScorerFit, vectors: Vectors, texts: list[str]
    ) -> tuple[IntArray, FloatArray]:
        spelling = Spelling(self.common, [self.texts[row] for row in fit.rows])
        predicted = predict_despite_slips(fit.scorer, spelling, None, vectors, texts)
        return fit.scorer.decide(predicted.chances)

    def chosen(self, count: int, random: np.random.Generator) -> IntArray:
        return select(self.pool, np.zeros(0, dtype=int), count, random)


def simulate(corpus: str, prompt: Prompt, draw: int, with_curve: bool) -> list[Trial]:
    random = generator("simulation", corpus, prompt.id, draw)
    order = random.permutation(len(prompt.train))
    trials = list(_chosen_trials(corpus, prompt, draw, order, random))
    return trials + list(_curve_trials(corpus, prompt, draw, order)) if with_curve else trials


def _chosen_trials(
    corpus: str, prompt: Prompt, draw: int, order: IntArray, random: np.random.Generator
) -> Iterator[Trial]:
    played = Played(prompt, order[:CLASS_SIZE], order[:0])
    picks, profile = played.chosen(max(CHOSEN_SIZES), random), profile_of(played.texts)
    for size in CHOSEN_SIZES:
        if size <= min(len(picks), len(played.texts) - FEWEST_LEFT):
            fit = played.fit(picks[:size])
            kappa, confidence, correct = played.on_the_rest(fit, picks[:size])
            names = corpus, prompt.id, draw, "chosen", size
            yield Trial(*names, profile, weigh_evidence(fit), kappa, None, confidence, correct)


def _curve_trials(corpus: str, prompt: Prompt, draw: int, order: IntArray) -> Iterator[Trial]:
    pool, held_out = np.split(order, [round((1 - HELD_OUT) * len(order))])
    played = Played(prompt, pool, held_out)
    profile = profile_of(played.texts)
    for size in (size for size in CURVE_SIZES if size <= len(pool)):
        rows = np.arange(size)  # the pool is shuffled already
        fit = played.fit(rows)
        predicted = played.decide(fit, played.held_out, played.held_out_texts)[0]
        left = played.on_the_rest(fit, rows)[0] if len(pool) - size >= FEWEST_LEFT else None
        names = corpus, prompt.id, draw, "random", size
        yield Trial(*names, profile, weigh_evidence(fit), left, qwk(played.truth, predicted))
    for size in LONE_PILOTS:
        fit = Played(prompt, pool[:size], pool[:0]).fit(np.arange(size))
        yield Trial(corpus, prompt.id, draw, "lone", size, profile, weigh_evidence(fit))
