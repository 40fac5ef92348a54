import json

import pytest


@pytest.fixture
def plan(shortscore, tables):
    def run(rows, target):
        tables[1]("in.csv", rows)
        (question,) = json.loads(shortscore("plan", "in.csv", "--target", target, "--json").out)[
            "questions"
        ]
        return question

    return run


def test_a_pilot_gives_a_curve_a_rising_forecast_and_the_size_needed(plan, spoon):
    first = plan(spoon, 0.7)
    assert first["basis"] == "pilot" and first["curve"][-1]["size"] == first["graded"]
    kappas = [point["qwk"] for point in first["forecast"]]
    assert kappas == sorted(set(kappas))
    assert all(point["low"] < point["qwk"] < point["high"] for point in first["forecast"])
    at_400 = next(point["qwk"] for point in first["forecast"] if point["size"] == 400)
    again = plan(spoon, at_400)
    assert 380 <= again["needed"] <= 400 and again["needed_at_best"] < again["needed"]


def test_without_grades_the_interval_is_wider(plan, spoon):
    def width(question):
        return next(p["high"] - p["low"] for p in question["forecast"] if p["size"] == 100)

    prior = plan([row | {"score": ""} for row in spoon], 0.7)
    assert (prior["basis"], prior["curve"]) == ("prior", [])
    assert width(prior) > width(plan(spoon, 0.7))


def test_random_grades_put_a_target_out_of_reach(plan, shortscore, spoon):
    noise = [row | {"score": str(number * 7 % 11 % 3)} for number, row in enumerate(spoon)]
    question = plan(noise, 0.8)
    assert question["needed"] is None and question["curve"][-1]["qwk"] < 0.3
    assert "out of reach" in shortscore("plan", "in.csv", "--target=0.99").out


def test_a_target_that_luck_may_reach_is_not_called_out_of_reach(plan, shortscore, spoon):
    target = plan(spoon, 0.7)["forecast"][-1]["qwk"] + 0.01
    question = plan(spoon, target)
    assert question["needed"] is None and question["needed_at_best"]
    printed = shortscore("plan", "in.csv", "--target", target).out
    assert "out of reach" not in printed
    assert f"{question['needed_at_best']:,} to over 3,200" in printed


def test_many_questions_take_a_line_each(shortscore, tables):
    tables[1]("in.csv", [{"prompt": f"q{n}", "text": "it is hot"} for n in range(87)])
    assert len(shortscore("plan", "in.csv").out.splitlines()) < 87 + 15


def test_grades_that_fall_short_are_not_said_to_be_enough(plan):
    rows = [{"text": sign, "score": n % 2} for n, sign in enumerate("?!😀👍👎🤷🎉+=%")]
    question = plan(rows, 0.6)
    assert question["curve"][-1]["qwk"] < 0.6 and question["needed"] > question["graded"]
