"""Most tests stand in an encoder for which a text's cosine to the reference "1" is its number."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from shortscore import ShortscoreError
from shortscore.backends import nearest_answer
from shortscore.backends.base import ScoringTask
from shortscore.datasets.corpus import Answer, Prompt

NONE = np.array([], dtype=int)
TASK = ScoringTask("c", "own", [], [], [], ["0", "1"], references=["1"])


@pytest.fixture
def encoded(monkeypatch):
    """Every text that was encoded, as often as it was."""
    seen = []

    def embed(texts, model):
        seen.extend(texts)
        cosines = np.array([float(text) for text in texts])
        return np.column_stack([cosines, np.sqrt(1 - cosines**2)])

    monkeypatch.setattr(nearest_answer, "embed", embed)
    monkeypatch.setattr(nearest_answer, "model_version", lambda model: str(id(seen)))
    yield seen
    nearest_answer._likeness.cache_clear()


def other(scores, names=("0", "1"), **options):
    answers = [Answer(str(text), str(text), score) for text, score in scores.items()]
    return Prompt("other", answers, [], names, **{"references": ["1"]} | options)


def predict(test, rows=NONE, labels=NONE, **changes):
    task = replace(TASK, test=[str(text) for text in test], **changes)
    learner = nearest_answer.NearestAnswer().prepare_text(task)
    return learner.fit_predict(np.array(rows), np.array(labels)).scores.tolist()


def test_only_graded_answers_are_neighbours(encoded):
    pool = ["0.1", "0.5", "0.9"]
    assert predict([0.0, 0.45, 0.7] * 400, [2, 0], [3, 1], pool=pool) == [1, 1, 3] * 400


def test_the_threshold_lies_between_the_others_wrong_and_right_answers(encoded):
    others = [other({0.1: 0, 0.2: 0, 0.6: 0}), other({0.8: 1})]
    assert predict([0.69, 0.71], others=others) == [0, 1]


def test_the_nearest_reference_counts(encoded):
    others = [other({0.6: 0, 0.8: 1})]
    assert predict([0.05], others=others, references=["1", "0"]) == [1]


def test_scales_of_other_lengths_are_stretched(encoded):
    binary = [other({0.1: 0, 0.3: 0, 0.5: 1, 0.7: 1})]  # thresholds at .2, .4 and .6
    assert predict([0.19, 0.21, 0.41, 0.61], others=binary, score_names="0123") == [0, 1, 2, 3]
    longer = [other({0.1: 0, 0.2: 1, 0.3: 1, 0.9: 3}, names="0123")]
    assert predict([0.59, 0.61], others=longer) == [0, 1]


def test_a_level_that_no_other_answer_got_is_not_given(encoded):
    others = [other({0.4: 1, 0.6: 2}, names="0123")]
    assert predict([0.0, 1.0], others=others, score_names="0123") == [1, 2]


def test_unordered_labels_are_matched_by_name_and_ranked_by_likeness(encoded):
    names = ["right", "off", "wrong", "foreign"]
    others = [other({0.9: 0, 0.1: 1, 0.5: 2, 0.55: 3}, names, ordered=False)]
    own = {"score_names": ["wrong", "unseen", "right", "off"], "ordered": False}
    assert predict([0.29, 0.31, 0.69, 0.71], others=others, **own) == [3, 0, 0, 2]


def test_the_others_answers_are_compared_once_for_all_prompts(encoded):
    for test in (0.3, 0.4):
        predict([test], others=[other({0.1: 0, 0.8: 1})])
    assert encoded.count("0.8") == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"references": [], "others": [other({0.1: 0})]}, "needs a reference answer"),
        ({}, "no such other"),
        ({"others": [other({0.1: 0}, references=[])]}, "no such other"),
        ({"others": [other({0.1: 0}, ordered=False)]}, "ordered scores"),
        ({"others": [other({0.1: 0}, names="ab")], "ordered": False}, "the same labels"),
    ],
)
def test_without_grades_what_is_missing_is_named(encoded, changes, message):
    with pytest.raises(ShortscoreError, match=message):
        predict([0.5], **changes)


def test_the_fingerprint_follows_a_named_models_version(monkeypatch):
    backend, found = nearest_answer.NearestAnswer("mine"), set()
    for version in "12":
        monkeypatch.setattr(nearest_answer, "model_version", {"mine": version}.get)
        found.add(backend.pretrained_fingerprint("en"))
    assert len(found) == 2


def test_the_real_encoder_goes_by_meaning(embeddings_extra):
    pool = ["The metal conducts heat.", "I have no idea."]
    test = ["Not sure, sorry", "Warmth travels through steel."]
    assert predict(test, [0, 1], [1, 0], pool=pool) == [0, 1]


def test_a_curve_from_no_grades_in_workers(embeddings_extra, shortscore):
    options = ["--backend=nearest-answer", "--sizes=0,8", "--repeats=1", "--jobs=2", "--out=run"]
    shortscore("curve", "sample", *options)
    kappas = dict(pl.read_csv("run/results.csv").group_by("size").agg(pl.mean("qwk")).rows())
    assert kappas.keys() == {0, 8}
    assert min(kappas.values()) > 0.1
