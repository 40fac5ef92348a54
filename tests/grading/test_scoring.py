from pathlib import Path

import numpy as np
import pytest

from shortscore import Documents
from shortscore.backends.base import ScoringTask
from shortscore.backends.catalog import BACKENDS
from shortscore.datasets.question import Question, answer_key
from shortscore.features.presets import build_matrices
from shortscore.scorer.model import train_question


def answer(text, score="", prompt="spoon"):
    return {"id": "x", "prompt": prompt, "text": text, "score": score}


def test_human_scores_stand_and_identical_answers_agree(scored, spoon):
    disputed = [answer("it is hot", score) for score in ("0", "2", "2", "")]
    new = [answer("metal conducts the heat"), answer(" metal  conducts the heat")]
    rows, _ = scored([*disputed, *new, *spoon])
    assert [row["predicted_score"] for row in rows[:4]] == ["0", "2", "2", "2"]
    assert all("graded differently" in row["review_reason"] for row in rows[:4])
    assert list(rows[4].values())[3:] == list(rows[5].values())[3:]
    assert [dict(list(row.items())[:4]) for row in rows[6:]] == spoon
    assert all(row["predicted_score"] == row["score"] for row in rows if row["score"])


def test_empty_and_strange_answers(scored, spoon):
    rows, _ = scored([answer(""), answer("zxqv 9917 qqq"), *spoon])
    assert (rows[0]["predicted_score"], rows[0]["needs_review"]) == ("0", "false")
    assert rows[1]["predicted_score"] == "0"


@pytest.mark.parametrize(
    "names", [("-1", "0", "1"), ("0", "0.5", "1"), ("incorrect", "partially correct", "correct")]
)
def test_a_scale_is_only_a_naming_of_levels(scored, spoon, names):
    renamed = dict(zip("012", names, strict=True))
    plain, _ = scored(spoon)
    rows, _ = scored([row | {"score": renamed.get(row["score"], "")} for row in spoon])
    assert [r["predicted_score"] for r in rows] == [renamed[r["predicted_score"]] for r in plain]


def test_a_language_without_spaces(scored):
    endings = ["", "了", "啊", "吧", "的", "呢"]
    right = [answer(f"植物需要阳光{ending}", "1") for ending in endings]
    wrong = [answer(f"我不知道答案{ending}", "0") for ending in endings]
    rows, _ = scored(
        [answer("因为需要阳光"), answer("真的不知道"), *right, *wrong], "--language=zh"
    )
    assert [row["predicted_score"] for row in rows[:2]] == ["1", "0"]


def test_warnings_and_questions_that_cannot_be_learned(scored):
    gap = [answer("yes", "3"), answer("no", "0"), answer("maybe")]
    same = [answer("a", "1", "same"), answer("b", "", "same"), answer("c", "", "ungraded")]
    rows, printed = scored(gap + same)
    assert "Too few grades" in printed and "no graded answer has 1, 2" in printed
    assert [(row["predicted_score"], row["needs_review"]) for row in rows[4:]] == [
        ("1", "true"),
        ("", "true"),
    ]


@pytest.mark.parametrize(("share", "fewest", "most"), [(0, 0, 0), (0.2, 28, 36), (0.5, 72, 84)])
def test_the_share_to_review(scored, spoon, share, fewest, most):
    rows, _ = scored(spoon, f"--review={share}")
    doubted = [float(r["confidence"]) for r in rows if r["review_reason"] == "among the least sure"]
    as_unsure = [row for row in rows if float(row["confidence"]) <= max(doubted, default=-1)]
    assert fewest <= len(as_unsure) <= most  # a few of them show another reason
    assert all(row["review_reason"] for row in as_unsure)


def test_scores_are_those_that_the_harness_measures(spoon):
    texts = [answer_key(row["text"]) for row in spoon if row["text"].strip()]
    scores = [float(row["score"]) for row in spoon[:60] if row["text"].strip()]
    question = Question("spoon", [""] * 150, texts[:150], scores + [None] * (150 - len(scores)))
    matrix = build_matrices(Documents(texts, 150), ["hashed"])["hashed"]
    task = ScoringTask("", "", (), texts[:150], texts[150:], ["0", "1", "2"], matrix=matrix)
    learner = BACKENDS.create("gp").prepare_text(task)
    measured = learner.fit_predict(np.arange(len(scores)), np.array(scores, dtype=int)).scores
    model = train_question(question)
    assert model.scorer.decide(model.predict(texts[150:]).chances)[0].tolist() == measured.tolist()


def test_a_sheet_with_its_own_score_column_and_other_answers(shortscore, spoon, tables):
    read, write = tables
    write("new.csv", [{"text": row["text"]} for row in spoon[60:]])
    write("old.csv", [{"text": row["text"], "mine": row["score"]} for row in spoon[:60]])
    shortscore("score", "new.csv", "--graded=old.csv", "--score-column=mine", "-o", "out.csv")
    assert {row["predicted_score"] for row in read("out.csv")} == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score graded.csv -o graded.csv", "overwrite the input"),
        ("score blank.csv --graded other.csv -o o.csv", "other questions"),
        ("score blank.csv -o o.csv", "no scores to learn from"),
        ("score graded.csv --graded blank.csv -o o.csv", "has no scores"),
        ("score blank.csv --model graded.csv -o o.csv", "use --graded"),
        ("score blank.csv --model nothing -o o.csv", "There is no model"),
        ("score graded.csv -o o.csv --review 20", "from 0 to 1"),
        ("select blank.csv -n 0 -o o.csv", "-n must"),
        ("select other.csv -n 5 -o o.csv", "none to pick"),
        ("train graded.csv -o graded.csv", "overwrite the input"),
        ("plan graded.csv --target 70", "such as 0.70"),
    ],
)
def test_refusals_change_no_file(shortscore, spoon, tables, command, message):
    write = tables[1]
    write("graded.csv", spoon)
    write("blank.csv", [row | {"score": ""} for row in spoon])
    write("other.csv", [answer("a", "1", "fork")])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in shortscore(*command.split(), status=2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_select_takes_each_text_once_and_counts_its_copies(shortscore, tables):
    read, write = tables
    texts = ["Heat it."] * 5 + ["heat it"] * 2 + ["stir"] * 3 + ["", "=1+1"]
    write("in.csv", [{"text": text} for text in texts])
    assert "has only 3." in shortscore("select", "in.csv", "-n", 5, "-o", "o.csv").err
    picked = {row["text"]: row["stands_for"] for row in read("o.csv")}
    assert picked == {"Heat it.": "7", "stir": "3", "'=1+1": "1"}


def test_select_passes_over_a_question_with_nothing_left(shortscore, tables):
    read, write = tables
    done = [answer("hot", "1"), answer("cold", "0"), answer("Hot.")]
    write("in.csv", [*done, answer("stir", "", "fork")])
    shortscore("select", "in.csv", "-n", 2, "-o", "o.csv")
    assert [row["text"] for row in read("o.csv")] == ["stir"]
    write("in.csv", done)
    assert "none to pick" in shortscore("select", "in.csv", "-n", 2, "-o", "o.csv", status=2).err


def test_a_question_that_the_saved_model_lacks(shortscore, scored):
    rows = [answer("hot", "1"), answer("cold", "0")]
    scored(rows)
    shortscore("train", "in.csv", "-o", "quiz.model")
    rows, printed = scored(
        [*rows, answer("a", "1", "fork"), answer("b", "", "fork")], "--model=quiz.model"
    )
    assert "fork: The saved model lacks this question" in printed
    assert [row["predicted_score"] for row in rows[2:]] == ["1", ""]


def test_a_fine_scale_gets_one_warning(scored):
    rows = [answer(f"answer {n}", str(n)) for n in (0, 23, 40, 61, 85, 100)]
    _, printed = scored([*rows, answer("another", "")], "--scale=0-100")
    assert "The scale has 101 levels" in printed and "is missing" not in printed


def test_a_warning_for_many_questions_is_printed_once(scored):
    _, printed = scored(
        [answer(*own, f"q{n}") for n in range(12) for own in [("hot", "1"), ("cold", "")]]
    )
    assert printed.count("Too few grades") == 1 and "q9 and 2 more" in printed
