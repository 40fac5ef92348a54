"""The page, `score` and `review` are one scorer, and learn from a reading only once."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import shortscore
from shortscore import Answer, Corpus, Prompt
from shortscore.datasets.question import Question
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.project_scores import class_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.project import Project
from shortscore.harness.protocols import rounds
from shortscore.scorer.model import train_question

REFERENCE = "Metal is a better conductor than wood, so it carries heat away from your hand faster."


def test_the_page_score_and_review_give_the_same_scores(corpus, tmp_path, monkeypatch):
    (spoon,) = corpus("sample").select(["spoon"])
    answers = [*spoon.train[:50], *spoon.train[:8], *spoon.train[:3], *[Answer("", "", 0)] * 4]
    answers = [Answer(f"s{n}", own.text, own.score) for n, own in enumerate(answers)]
    prompt = replace(spoon, train=answers, question="", references=(REFERENCE,))
    data = Corpus("class", [prompt])
    drawn = rounds.draw_class(data, prompt, len(answers), 0, 0).train
    truth = np.array([answer.score for answer in drawn])
    written = np.flatnonzero([answer.text.strip() != "" for answer in drawn])

    played, in_rounds = [], rounds.read_in_rounds
    monkeypatch.setattr(
        rounds, "read_in_rounds", lambda *given: (played.append(r) or r for r in in_rounds(*given))
    )
    run = shortscore.review(data, backend="gp", repeats=1, out=tmp_path / "run", jobs=1)

    texts = [answer.text for answer in drawn]
    file = pl.DataFrame({"id": [a.id for a in drawn], "text": texts, "reference": REFERENCE})
    file.write_csv(tmp_path / "class.csv")
    project = Project.create(
        tmp_path / "class.shortscore", tmp_path / "class.csv", ReadOptions(scale="0-2")
    )
    grades = [None] * len(drawn)
    with project, closing(ReadingQueue(project)) as queue:
        own_rounds = played[: len(played) // 2]  # then come the floor's
        for (read, of_written, _), wrong in zip(own_rounds, run.results["wrong"], strict=True):
            # The page offers the very answers that `review` read in this round.
            new = [at for at in written[read].tolist() if grades[at] is None]
            order = queue.progress(0, wait=True).order
            offered = queue._snapshot(0).answers.firsts[order[: len(new)]]
            assert sorted(offered) == new

            # The page records a grade for every copy, and the file has it on the last alone.
            for at in new:
                grades[at] = int(truth[at])
                project.grade(0, project.question(0).identical[at], grades[at])
            last = {text: at for at, text in enumerate(texts)}
            typed = {last[texts[at]]: grade for at, grade in enumerate(grades) if grade is not None}
            sheet = file.with_columns(score=pl.Series([typed.get(at) for at in range(len(texts))]))

            of_review = np.zeros(len(drawn))
            of_review[written] = of_written
            of_score = shortscore.score(sheet, scale="0-2", max_wrong=0.05).table["predicted_score"]
            of_page = class_scores(queue).questions[0]
            assert [own.score for own in of_page] == of_score.to_list() == of_review.tolist()
            assert np.count_nonzero(of_review != truth) == wrong
    assert len(played) > 10 and run.results["wrong"][2] > 0


@pytest.fixture
def question(spoon):
    texts = list(dict.fromkeys(row["text"] for row in spoon if row["text"].strip()))[:30]
    texts += texts[:1] * 60
    return Question("q", [""] * 90, texts, [float(n % 3) for n in range(30)] + [None] * 60)


def test_graded_copies_teach_no_more_than_the_one_reading(question):
    once = train_question(question)
    repeated = train_question(replace(question, grades=[*question.grades[:30], *[0.0] * 60]))
    assert (len(repeated.texts), len(repeated.learned)) == (90, 30)
    chances = (model.predict(["heat"]).chances for model in (once, repeated))
    np.testing.assert_allclose(*chances, atol=1e-5)  # threads may order a sum in float32 otherwise
    # They are not what is left to score, so the other answers still set what counts as unsure.
    assert repeated.confidence_percentiles[10] < once.confidence_percentiles[10]


def test_copies_with_different_grades_both_count(question):
    model = train_question(replace(question, grades=[*question.grades[:89], 2.0]))
    assert [(model.texts[at], model.levels[at]) for at in model.learned[:2]] == [
        (question.keys[0], 0),
        (question.keys[0], 2),
    ]


@pytest.mark.parametrize(("scale", "empty"), [((-1, 0, 1), 0), ((-2, -1, 1), -2), ((1, 2, 3), 1)])
def test_an_empty_answer_gets_0_or_else_the_lowest_score(tmp_path, scale, empty):
    texts, grades = ["bad", "fair", "good", ""], [*scale, None]
    path = tmp_path / "class.csv"
    pl.DataFrame({"id": list("abcd"), "text": texts, "score": grades}).write_csv(path)
    assert shortscore.score(path).table["predicted_score"][3] == empty
    scorer = shortscore.Scorer().fit(texts, grades)
    assert scorer.predict([""])[0] == scorer.classes_[scorer.predict_proba([""]).argmax()] == empty
    options = ReadOptions(scale=",".join(map(str, scale)))
    project = Project.create(tmp_path / "class.shortscore", path, options)
    with project, closing(ReadingQueue(project)) as queue:
        assert class_scores(queue).questions[0][3].score == empty

    answers = [
        Answer(str(n), texts[n], level) for n, level in enumerate([0, 1, 2, scale.index(empty)])
    ]
    prompt = Prompt("1", answers, answers, tuple(map(str, scale)))
    run = shortscore.review(Corpus("class", [prompt]), repeats=1, out=tmp_path / "run", jobs=1)
    assert run.results["wrong"][-1] == 0
