from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from shortscore import Block, Draw, FeatureMatrix, Grader, Pool, Sample, ShortscoreError
from shortscore.harness.fitting import Batch, Fitter
from shortscore.harness.strategies import base
from shortscore.harness.strategies.catalog import STRATEGIES

# Four clusters of five identical answers, with purities 1, .8, .6 and .4.
SCORES = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 0, 1, 2, 0, 0, 1, 1])


def choose(name, scores=SCORES):
    words = sparse.csr_array(np.eye(4, dtype=np.int8)[[*np.repeat(range(4), 5), 0]])
    pool = Pool(20, 3, {"zesch": FeatureMatrix([Block("words", list("abcd"), words)], 20)})
    grader = Grader(scores)
    sample = STRATEGIES.create(name).choose(pool, Draw(4, 0, 0, np.random.default_rng(0)), grader)
    assert sample.cost == grader.decisions == 4
    labels = "".join(map(str, sample.labels))
    return sample.rows.tolist(), labels, grader.human_labels(sample.rows, sample.labels)


@pytest.mark.parametrize(
    ("name", "rows", "labels", "human_labels"),
    [
        ("centroids", [0, 5, 10, 15], "0022", 4),
        ("centroids-code", [0, 5, 10, 15], "0022", 4),
        ("clusters", range(20), "00000000002222222222", 4),
        ("clusters-code", range(20), "00000111112222200000", 0),
        ("pure-clusters", range(15), "000001111122222", 0),
        ("pure-clusters:purity=0.3", range(20), "00000111112222200000", 0),
        ("pure-clusters-code", range(20), "00000111112222220011", 5),
    ],
)
def test_cluster_strategies_on_a_worked_example(name, rows, labels, human_labels):
    assert choose(name) == (list(rows), labels, human_labels)


def test_pure_clusters_stop_at_the_threshold_once_every_score_is_there():
    assert choose("pure-clusters", SCORES % 2)[0] == list(range(15))
    assert choose("pure-clusters:purity=0.9", np.minimum(SCORES, 1))[0][:5] == list(range(5))
    assert len(choose("pure-clusters:purity=1", np.repeat([0, 1, 0, 1], 5))[0]) == 20


def test_samples_with_every_class_are_equally_likely():
    grader, random = Grader(np.array([0, 0, 0, 1, 1])), np.random.default_rng(0)
    counts = Counter(tuple(grader.draw_with_every_class(3, random)) for _ in range(2700))
    assert len(counts) == 9 and (0, 1, 2) not in counts
    assert all(240 < count < 360 for count in counts.values())


def test_a_sample_smaller_than_the_scale_is_refused():
    with pytest.raises(ShortscoreError, match="all 3 scores"):
        Grader(SCORES).draw_with_every_class(2, np.random.default_rng(0))


def test_a_sample_depends_on_its_name_alone(problem):
    def rows(seed, *draws):
        fitter = Fitter(problem("sample", "spoon"), seed)
        return [fitter.sample("random", 16, repeat)[0].rows.tolist() for repeat in draws]

    assert rows(0, 0, 1)[1] == rows(0, 1)[0]
    assert rows(0, 0) != rows(0, 1) and rows(0, 0) != rows(1, 0)
    assert len(set(rows(0, 0)[0])) == 16


def test_a_strategy_cannot_claim_less_grading_than_it_asked_for(problem, monkeypatch):
    def greedy(self, pool, draw, grader):
        rows = np.arange(pool.size)
        return Sample(rows, grader.grade(rows), draw.size)

    monkeypatch.setattr(base.Random, "choose", greedy)
    batch = Batch("curve", "sample", "spoon", "zesch", "smo", "random", 8, [0], 1)
    (fit,) = Fitter(problem("sample", "spoon"), 0).run([batch]).to_dicts()
    assert fit["qwk"] is None and "154 grading decisions" in fit["error"]
