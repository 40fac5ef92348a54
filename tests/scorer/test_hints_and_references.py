from pathlib import Path

import numpy as np
import polars as pl
import pytest

import shortscore as library
from shortscore import Scorer, ShortscoreError, qwk

GRADED = 32
REFERENCE = "Metal is a better conductor than wood, so it carries heat away from your hand faster."


@pytest.fixture
def answers(sample):
    rows = [row for row in sample if row["prompt"] == "spoon" and row["text"].strip()]
    frame = pl.DataFrame(rows).unique("text", maintain_order=True).cast({"score": int})
    graded = pl.when(pl.int_range(pl.len()) < GRADED).then("score")
    return frame.with_columns(truth="score", score=graded)


def kappa(answers, **options):
    table = library.score(answers, **options).table[GRADED:]
    return qwk(table["truth"], table["predicted_score"])


def noisy(answers, sd):
    noise = np.random.default_rng(0).normal(0, sd, len(answers))
    return np.clip(np.rint(answers["truth"].to_numpy() + noise), 0, 2)


def test_the_grades_decide_what_a_hint_is_worth(answers):
    def with_hint(hints):
        return kappa(answers.with_columns(engine=hints), hint_column="engine")

    good, alone = noisy(answers, 0.4), kappa(answers)
    assert with_hint(good) >= max(alone, qwk(answers["truth"][GRADED:], good[GRADED:]))
    assert with_hint(100 - 50 * good) > alone
    assert with_hint(np.random.default_rng(1).permutation(good)) > alone - 0.02


def test_a_wild_or_missing_hint_spoils_no_other(answers):
    hints = list(map(str, noisy(answers, 0.4)))
    clean = kappa(answers.with_columns(engine=pl.Series(hints)), hint_column="engine")
    hints[3], hints[50], hints[51] = "9000", "I cannot grade this", ""
    damaged = answers.with_columns(engine=pl.Series(hints))
    assert kappa(damaged, hint_column="engine") > clean - 0.05
    assert "no score for 2 answers" in " ".join(library.score(damaged, hint_column="engine").notes)


def test_a_saved_model_keeps_its_clues_and_asks_for_its_hints(answers, tmp_path):
    frame = answers.with_columns(engine=noisy(answers, 0.4), reference=pl.lit(REFERENCE))
    library.train(frame, hint_column="engine", out=tmp_path / "model")
    saved = library.score(frame.drop("reference"), model=tmp_path / "model", hint_column="engine")
    assert saved.table.equals(library.score(frame, hint_column="engine").table.drop("reference"))
    with pytest.raises(ShortscoreError, match="--hint-column"):
        library.score(frame, model=tmp_path / "model")


def test_grades_are_no_hint(answers):
    with pytest.raises(ShortscoreError, match="perfect hint"):
        library.score(answers, hint_column="score")


@pytest.mark.parametrize("factor", [1, 50])
def test_without_grades_a_hint_gives_provisional_scores(answers, factor):
    frame = answers.drop("score").with_columns(engine=pl.col("truth") * factor)
    result = library.score(frame, hint_column="engine", scale="0,1,2")
    assert result.table["predicted_score"].to_list() == answers["truth"].to_list()
    assert result.table["needs_review"].all() and result.table["confidence"].is_null().all()
    assert result.questions[0].expected is None and "provisional" in " ".join(result.notes)
    with pytest.raises(ShortscoreError, match="no scores to learn from"):
        library.score(frame, hint_column="engine")


def test_without_grades_a_reference_gives_provisional_scores():
    texts = [REFERENCE.lower(), "metal is a better conductor than wood", "no idea"]
    frame = pl.DataFrame({"text": texts, "reference": REFERENCE})
    table = library.score(frame, scale=[0, 1, 2]).table
    assert table["predicted_score"].to_list() == [2, 1, 0] and table["needs_review"].all()
    scorer = Scorer(scale=[0, 1, 2], reference=REFERENCE).fit(texts, [None] * 3)
    assert scorer.predict(texts).tolist() == [2, 1, 0]


def test_a_reference_tells_answers_apart_that_the_grades_cannot():
    texts, grades = (
        ["it rains", "the wind blows", "photosynthesis", "respiration"],
        [1, 0, None, None],
    )
    for reference in texts[2:]:
        scorer = Scorer(reference=["it rains", reference]).fit(texts, grades)
        chances = dict(zip(texts, scorer.predict_proba(texts)[:, 1], strict=True))
        assert max(texts[2:], key=chances.get) == reference


def test_an_exports_hints_are_named_by_question(shortscore, tables):
    header = "Name,Response 1,Response 2,ai: Question 1,ai: Question 2\n"
    Path("in.csv").write_text(header + "a,hot,cold,1,0\nb,wet,dry,0,1\n")
    shortscore("score", "in.csv", "--hint-column=ai", "--scale=0,1", "-o", "out.csv")
    scores = [
        [row[f"predicted_score: Question {n}"] for n in (1, 2)] for row in tables[0]("out.csv")
    ]
    assert scores == [["1", "0"], ["0", "1"]]
