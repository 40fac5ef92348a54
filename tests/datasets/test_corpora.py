import numpy as np
import pytest

from shortscore import fisher_mean, qwk


def test_asap(corpus):
    prompts = corpus("asap").prompts
    train = [1672, 1278, 1808, 1657, 1795, 1797, 1799, 1799, 1798, 1640]
    assert [len(p.train) for p in prompts] == train
    assert [len(p.test) for p in prompts] == [557, 426, 406, 295, 598, 599, 599, 599, 599, 546]
    assert sum(a.text == "#NAME?" for p in prompts for a in p.test) == 6
    raters = [
        qwk(*zip(*((a.score, *a.other_scores) for a in p.train), strict=True)) for p in prompts
    ]
    assert fisher_mean(raters) == pytest.approx(0.904, abs=0.001)


def test_powergrading(corpus):
    loaded = corpus("powergrading")
    assert [p.id for p in loaded.prompts] == [*"12345678", "20"]
    assert {(len(p.train), len(p.test), p.levels) for p in loaded.prompts} == {(486, 212, 2)}
    assert [p.id for p in loaded.excluded] == ["13"]


@pytest.mark.parametrize(
    ("name", "counts"),
    [("beetle", (47, 3941, 439)), ("scientsbank", (135, 4969, 540)), ("asap-de", (3, 603, 300))],
)
def test_other_corpora(corpus, name, counts):
    prompts = corpus(name).prompts
    train, test = (sum(len(getattr(p, part)) for p in prompts) for part in ("train", "test"))
    assert (len(prompts), train, test) == counts


def test_the_sample_has_short_and_long_answers_and_says_who_wrote_them(corpus):
    sample = corpus("sample")
    words = [np.mean([len(text.split()) for text in p.texts]) for p in sample.prompts]
    assert min(words) < 6 and max(words) > 25
    assert all(len(p.texts) >= 200 for p in sample.prompts)
    assert "Model-written and model-labelled" in sample.credit
