"""Kappa when a human rescores the test answers that the model is least sure of."""

import numpy as np

from shortscore import Corpus, Prompt, fisher_mean, qwk
from shortscore.datasets.corpus import scores_of
from shortscore.datasets.question import Question, answer_key
from shortscore.datasets.scale import Scale, Score
from shortscore.grading.model import train_question
from shortscore.support.arrays import FloatArray
from studies.kappas import Kappas
from studies.systems import PLAIN

SHARES = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
GRADED = {"asap": 64, "asap-de": 64}
GRADED_ELSEWHERE = 16


def review_curves(corpus: Corpus, kappas: Kappas) -> dict[str, list[float]]:
    """Least sure first, and in a random order, after the first sample that coverage chose."""
    size = GRADED.get(corpus.name, GRADED_ELSEWHERE)
    fits = kappas.fits(corpus.name, PLAIN["coverage"], size).filter(repeat=0)
    samples = dict(fits["prompt", "sample"].rows())
    groups = [_scored(prompt, samples[prompt.id]) for prompt in corpus.prompts]
    groups = [np.hstack(groups)] if corpus.pooled else groups
    random = np.random.default_rng(0)

    def kappa(group: FloatArray, order: FloatArray, share: float) -> float:
        truth, predicted, _ = group
        reviewed = order.argsort(kind="stable").argsort() < share * len(truth)
        return qwk(truth, np.where(reviewed, truth, predicted))

    def at_random(group: FloatArray, share: float) -> float:
        return float(
            np.mean([kappa(group, random.random(len(group[0])), share) for _ in range(20)])
        )

    return {
        "least sure first": [
            fisher_mean([kappa(g, g[2], share) for g in groups]) for share in SHARES
        ],
        "at random": [fisher_mean([at_random(g, share) for g in groups]) for share in SHARES],
    }


def _scored(prompt: Prompt, sample: list[int]) -> FloatArray:
    """Three rows: the human scores, the model's, and its confidence."""
    scores: list[Score | None] = [None] * len(prompt.train)
    for row in sample:
        scores[row] = float(prompt.train[row].score)
    texts = list(map(answer_key, prompt.texts))
    ids, scale = [answer.id for answer in prompt.train], Scale.declared(range(prompt.levels))
    model = train_question(
        Question(prompt.id, ids, texts[: len(ids)], scores, declared_scale=scale)
    )
    if model is None:
        raise ValueError(f"the sample of {prompt.id} holds only empty answers")
    _, levels, confidence, _ = model.predict(texts[len(scores) :])
    return np.array([scores_of(prompt.test), np.array(model.scale.values)[levels], confidence])
