import pytest

from shortscore import Answer, Corpus, Prompt
from shortscore.harness.papers.catalog import PAPERS, plan_papers
from shortscore.harness.papers.paper import BUDGETS, DEFAULT_BACKENDS

POOLS = {"asap": 1672, "powergrading": 486, "asap-de": 201}


def fits(budget):
    def corpus(name):
        answers = [Answer("1", "text", 0)] * POOLS[name]
        return Corpus(name, [Prompt(id, answers, answers, "01") for id in ("1", "3", "6")])

    by_paper = {name: list(map(corpus, paper.corpora)) for name, paper in PAPERS.items()}
    batches = plan_papers(by_paper, DEFAULT_BACKENDS, BUDGETS[budget])
    return {batch.key: list(batch.repeats) for batch in batches}


@pytest.mark.parametrize(("smaller", "larger"), [("quick", "standard"), ("standard", "paper")])
def test_a_budget_runs_the_first_repeats_of_one_list(smaller, larger):
    whole = fits(larger)
    assert all(repeats == whole[key][: len(repeats)] for key, repeats in fits(smaller).items())


def test_the_paper_budget_runs_the_same_fits_on_every_backend():
    whole = fits("paper")
    lists = [
        {key[:4] + key[5:]: repeats for key, repeats in whole.items() if key[4] == backend}
        for backend in DEFAULT_BACKENDS
    ]
    assert all(other == lists[0] for other in lists)


def test_the_standard_budget():
    standard = fits("standard")

    def counts(protocol, dataset, backend, strategy):
        start = (protocol, dataset, "1", protocol, backend, strategy)
        return {key[-1]: len(repeats) for key, repeats in standard.items() if key[:-1] == start}

    doublings = [8, 16, 32, 64, 128, 256, 512, 1024]
    assert counts("zesch", "asap", "smo", "random-all-classes") == dict.fromkeys(doublings, 1000)
    assert counts("zesch", "powergrading", "smo", "random") == dict.fromkeys(doublings[:6], 500)
    assert counts("zesch", "asap", "weka-smo", "all") == {1672: 1}
    assert list(counts("zesch", "asap", "weka-smo", "random-all-classes")) == doublings
    hundreds = [100, 200, 400, 800, 1600]
    assert counts("heilman-madnani", "asap", "svr", "random") == dict.fromkeys(hundreds, 20)
    assert list(counts("heilman-madnani", "asap", "linear-svc", "random")) == hundreds
