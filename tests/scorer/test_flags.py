"""What `score` sends to a person, and what it says of the rest."""

from pathlib import Path

import polars as pl
import pytest

import shortscore as library
from shortscore.scorer.flag_rule import IN_DOUBT


@pytest.fixture
def answers(spoon):
    return pl.DataFrame(spoon)


@pytest.mark.parametrize("max_wrong", [0.02, 0.05, 0.1])
def test_just_enough_is_flagged_for_the_share_that_may_be_wrong(answers, max_wrong):
    result = library.score(answers, max_wrong=max_wrong)
    table, allowed = result.table, max_wrong * len(answers)
    wrong = (1 - table.filter(~pl.col("needs_review"))["confidence"]).sum()
    assert allowed - 1.5 < wrong <= allowed + 0.1
    assert result.questions[0].probably_wrong == pytest.approx(wrong, abs=0.15)


def test_with_no_flag_five_in_a_hundred_may_be_wrong(answers):
    table = library.score(answers).table
    assert table.equals(library.score(answers, max_wrong=0.05).table)
    assert table.equals(library.score(answers, max_wrong=0.05, review=0.01).table)
    assert not table.equals(library.score(answers, review=0.2).table)


def test_a_score_that_is_more_likely_wrong_than_right_is_flagged(answers):
    table = library.score(answers, max_wrong=0.9).table
    doubted = table.filter(review_reason=IN_DOUBT)["confidence"]
    assert doubted.max() <= 0.5 <= table.filter(~pl.col("needs_review"))["confidence"].min()


@pytest.mark.parametrize(("grades", "is_all_flagged"), [(3, True), (7, True), (8, False)])
@pytest.mark.parametrize("saved", [False, True])
def test_with_too_few_grades_everything_is_flagged(grades, is_all_flagged, saved):
    texts = [f"{('it is magic', 'metal conducts heat')[n % 2]} {n}" for n in range(40)]
    scores = [n % 2 if n < grades else None for n in range(40)]
    answers = pl.DataFrame({"text": texts, "score": scores})
    table = library.score(answers, model=library.train(answers) if saved else None).table
    assert table["needs_review"][grades:].all() == is_all_flagged
    assert not table["needs_review"][:grades].any()


def test_a_share_that_may_be_wrong_is_no_percentage(shortscore, tables, spoon):
    tables[1]("in.csv", spoon)
    assert "0.05" in shortscore("score", "in.csv", "--max-wrong=5", "-o", "o.csv", status=2).err


def test_watched_words_flag_an_answer_and_leave_its_score(scored, spoon):
    rows = [spoon[0] | {"text": "metal conducts heat. I am Scared at home", "score": ""}, *spoon]
    Path("words.txt").write_text("bullied\nscared\n")
    plain, watched = scored(rows)[0], scored(rows, "--watch=@words.txt", "--watch=unsafe")[0]
    assert "scared" in watched[0]["review_reason"].lower() and watched[1:] == plain[1:]
    assert watched[0]["predicted_score"] == plain[0]["predicted_score"]


@pytest.mark.parametrize("model", ["new.model", Path(__file__).parents[1] / "released/quiz.model"])
def test_answers_to_another_question_are_named_first_and_get_no_kappa(
    shortscore, tables, sample, model
):
    dissolve = [row for row in sample if row["prompt"] == "dissolve"]
    tables[1]("old.csv", dissolve[:80])
    shortscore("train", "old.csv", "-o", "new.model")
    for prompt, is_foreign in [("spoon", True), ("dissolve", False)]:
        texts = [row["text"] for row in sample if row["prompt"] == prompt][100:]
        tables[1]("in.csv", [{"prompt": "dissolve", "text": text} for text in texts])
        printed = shortscore("score", "in.csv", "--model", model, "-o", "o.csv").out
        assert printed.startswith("Warning, dissolve: These answers are unlike") == is_foreign
        summary = library.score("in.csv", model=model).questions[0]
        assert (summary.expected is None) == is_foreign


def test_what_the_model_cannot_see_is_flagged():
    loop = "for x in xs:\n    t += x\n{}print(t)"
    graded = [loop.format(""), *(f"no idea {n}" for n in range(10))]
    texts = [*graded, loop.format("    "), "no idea [picture 0badf00d]", loop.format("")]
    answers = pl.DataFrame({"text": texts, "score": [2, *[0] * 10, None, None, None]})
    indented, picture, copy = library.score(answers).table["review_reason"][-3:]
    assert "indented otherwise" in indented and "a picture" in picture and not copy
