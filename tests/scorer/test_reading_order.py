"""The order in which a class is read, worked out by hand."""

import numpy as np

from shortscore.features.groups.hashed_ngrams import all_runs
from shortscore.scorer.process.pool import learn_pool
from shortscore.scorer.reading_order import covering_rows, reading_order

COPIES = np.array([1, 2, 1, 0, 3])
CONFIDENCE = np.array([0.6, 0.7, 0.9, 0.1, 0.99])
NO_FLAGS, NO_ROWS = np.zeros(5, bool), np.zeros(0, int)


def test_a_frequent_answer_is_read_before_a_slightly_less_sure_one():
    assert reading_order(COPIES, NO_FLAGS, CONFIDENCE, NO_ROWS).tolist() == [1, 0, 2, 4]


def test_flagged_answers_come_first_unless_they_were_read():
    flagged = np.array([False, False, True, True, True])
    assert reading_order(COPIES, flagged, CONFIDENCE, NO_ROWS).tolist() == [2, 4, 1, 0]


def test_without_a_model_the_covering_answers_lead_and_then_the_most_frequent():
    assert reading_order(COPIES, NO_FLAGS, None, np.array([2, 3, 0])).tolist() == [2, 0, 4, 1]


def test_the_covering_answers_are_neither_read_nor_worded_like_another():
    texts = ["ant", "bee", "Bee!", "cat", "dog", "dog"]
    pool, _ = learn_pool(all_runs(texts), [], len(texts))
    assert sorted(covering_rows(pool, texts, np.array([5]))) == [0, 1, 3]
    first, *others = covering_rows(pool, texts, NO_ROWS)
    assert (first, sorted(others)) == (4, [0, 1, 3])
