"""The check's decision, on made-up times."""

import itertools
import random
from contextlib import contextmanager

import pytest


@pytest.fixture
def check(script):
    return script("speed_check")


def processes(*pairs, load=lambda: 1):
    """Each pair holds, for both commits, the seconds of each work. An unknown work fails."""
    remaining = iter(pairs)

    def side(seconds):
        return lambda work: (lambda own: lambda: [own * load()])(seconds[work])

    return contextmanager(lambda: (yield tuple(map(side, next(remaining)))))


def verdicts(outcomes):
    return {work: outcome.verdict for work, outcome in outcomes.items()}


@pytest.mark.parametrize("seed", range(10))
def test_on_a_noisy_machine_only_the_slowed_backend_fails(check, seed):
    draw = random.Random(seed)

    def load():  # one turn in ten takes three times as long
        return draw.uniform(0.9, 1.1) * (3 if draw.random() < 0.1 else 1)

    before, after = {"smo": 1, "svr": 2, "gp": 4}, {"smo": 1, "svr": 3, "gp": 2}
    outcomes = check.decide(list(before), processes(*[(before, after)] * 2, load=load))
    assert verdicts(outcomes) == {"smo": "ok", "svr": "SLOWER", "gp": "ok"}
    assert check.exit_status(outcomes) == 1


def test_the_ratio_is_the_working_trees_time_over_the_commits(check):
    outcomes = check.decide(["smo"], processes(*[({"smo": 2}, {"smo": 3})] * 2))
    assert outcomes == {"smo": ("SLOWER", 1.5, "")}


def test_a_load_that_keeps_growing_is_shared_by_both_commits(check):
    calls, same = itertools.count(), {"smo": 1}
    outcomes = check.decide(["smo"], processes((same, same), load=lambda: 1.3 ** next(calls)))
    assert check.exit_status(outcomes) == 0


@pytest.mark.parametrize("slowed", [(1.5, 1.1), (1, 1.5)], ids=["blurred by Java", "asleep"])
def test_a_slowdown_on_either_clock_counts(check, slowed):
    assert check.ratio_in_turns(lambda: (1, 1), lambda: slowed) == 1.5


def test_one_slow_process_is_not_a_slow_commit(check):
    outcomes = check.decide(["smo"], processes(({"smo": 1}, {"smo": 2}), ({"smo": 1}, {"smo": 1})))
    assert outcomes == {"smo": ("ok", 1, "")}


@pytest.mark.parametrize(
    ("before", "after", "verdict", "status"),
    [
        ({"smo": 1}, {"smo": 1, "new": 1}, "not compared", 0),
        ({}, {"smo": 1, "new": 1}, "not compared", 2),
        ({"smo": 1, "new": 1}, {"smo": 1}, "FAILS", 1),
    ],
)
def test_work_that_one_side_cannot_do_is_named(check, before, after, verdict, status):
    outcomes = check.decide(["smo", "new"], processes((before, after)))
    assert (outcomes["new"].verdict, check.exit_status(outcomes)) == (verdict, status)
    assert "KeyError" in outcomes["new"].reason
