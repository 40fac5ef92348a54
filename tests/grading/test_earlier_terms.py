"""A model, sheet, export or project of an earlier class meets its own questions and scales."""

import pandas as pd
import pytest

import shortscore as package
from shortscore.datasets.pairing import pair_questions
from shortscore.datasets.question import Question
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

SPOON, WOOD = "Why does metal feel colder?", "Why does wood feel warmer?"
GRADED = ReadOptions(zeros="graded")
SOURCES = ["model", "sheet", "export", "scored file", "project"]


@pytest.fixture
def answers(sample):
    """By wording: 40 different answers with their grades."""
    rows = {r["text"]: int(r["score"]) for r in sample if r["prompt"] == "spoon" and r["text"]}
    pairs = list(rows.items())
    return {SPOON: dict(pairs[:40]), WOOD: dict(pairs[40:80])}


def export(asked, points=2, *, is_graded=False):
    """As Blackboard writes it, where a question's name is its place. `asked` is by wording."""
    columns = {"Username": [f"{'old' if is_graded else 'new'}{n}" for n in range(40)]}
    for n, (wording, answers) in enumerate(asked.items(), 1):
        columns |= {
            f"Question ID {n}": f"Question ID {n}",
            f"Question {n}": wording,
            f"Answer {n}": list(answers),
            f"Possible Points {n}": points,
            f"Auto Score {n}": None,
            f"Manual Score {n}": list(answers.values()) if is_graded else None,
        }
    return pd.DataFrame(columns)


@pytest.fixture
def earlier(answers, tmp_path):
    """The options of `score` that bring last term's grades, which were out of 2."""

    def options(source):
        graded = export(answers, is_graded=True)
        if source == "model":
            package.train(graded, zeros="graded", out=tmp_path / "old.model")
            return {"model": tmp_path / "old.model"}
        if source == "sheet":
            sheet = package.select(export(answers).assign(Username=graded.Username), n=40).table
            pairs = zip(sheet.question, sheet.text, strict=True)
            return {"graded": sheet.assign(score=[answers[w][text] for w, text in pairs])}
        if source == "project":
            graded.to_csv(tmp_path / "old.csv", index=False)
            with Project.create(
                tmp_path / "old.shortscore", tmp_path / "old.csv", GRADED
            ) as project:
                project.set_up()
            return {"graded": tmp_path / "old.shortscore"}
        if source == "export":
            return {"graded": graded, "zeros": "graded"}
        return {"graded": package.score(graded, zeros="graded").table}

    return options


def predicted(scored, number):
    return scored[f"predicted_score: Question {number}"].tolist()


@pytest.mark.parametrize("source", SOURCES)
def test_grades_out_of_2_are_refused_for_an_export_worth_10(answers, earlier, source):
    file, options = export(answers, points=10), earlier(source)
    with pytest.raises(ShortscoreError, match=r"top score is 10.*another scale.*--scale"):
        package.score(file, **options)
    scored = package.score(file, scale="0-2", **options).table
    assert predicted(scored, 1) == list(answers[SPOON].values())
    assert scored_totals(scored, ReadOptions(), "last").points_possible == 4


@pytest.mark.parametrize("source", SOURCES)
def test_questions_are_paired_by_wording(answers, earlier, source):
    options = earlier(source)
    swapped = package.score(export(dict(reversed(answers.items()))), **options).table
    assert predicted(swapped, 1) == list(answers[WOOD].values())
    assert predicted(swapped, 2) == list(answers[SPOON].values())

    file = export({"Why is metal cold to touch?": answers[SPOON], WOOD: answers[WOOD]})
    with pytest.raises(ShortscoreError, match=r"cold to touch.*feel colder.*--reworded same"):
        package.score(file, **options)
    same = package.score(file, reworded="same", **options).table
    assert predicted(same, 1) == list(answers[SPOON].values())
    different = package.score(file, reworded="different", **options).table
    assert different["predicted_score: Question 1"].isna().all()
    assert predicted(different, 2) == list(answers[WOOD].values())


def test_a_sheet_of_this_class_need_only_come_halfway(answers):
    asked = {SPOON: answers[SPOON]}
    ids = export(asked).Username
    sheet = pd.DataFrame({"id": ids, "text": asked[SPOON].keys(), "score": asked[SPOON].values()})
    assert predicted(package.score(export(asked, 3), graded=sheet).table, 1) == list(sheet.score)
    with pytest.raises(ShortscoreError, match="the highest of them is 2"):
        package.score(export(asked, 10), graded=sheet)


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [
        (
            {"11: Why?": "Why?", "12: Why?": "Why?"},
            {"71: Why?": "Why?", "72: Why?": "Why?"},
            [0, 1],
        ),
        ({"Q1": "Why?", "Q2": "Why?"}, {"q2": "why?", "q1": "Why?"}, [1, 0]),
        ({"Q1": "Why?", "Q2": "Why?"}, {"Q2": "Why?"}, [None, 0]),
        ({"Q1": "How?", "Q2": "Why?"}, {"Q1": "Why?"}, [None, 0]),
        ({"Q1": "Why?", "Q2": ""}, {"Q2": "How?", "Why?": ""}, [1, 0]),
        ({"question": ""}, {"Q7": "Why?"}, [0]),
    ],
)
def test_pairs(own, others, expected):
    own, others = (
        [Question(id, [], [], [], wording=w) for id, w in d.items()] for d in (own, others)
    )
    pairs = pair_questions(own, others)
    assert [others.index(pairs[q.id]) if q.id in pairs else None for q in own] == expected


def own_sheet(answers):
    ids = export({SPOON: answers[SPOON]}).Username
    return pd.DataFrame(
        {"id": ids, "text": answers[SPOON].keys(), "score": answers[SPOON].values()}
    )


def test_this_classs_sheets_show_their_scale_together(answers):
    asked, sheet = {SPOON: answers[SPOON]}, own_sheet(answers)
    for points, rows in (10, 8), (4, len(sheet)):
        with pytest.raises(ShortscoreError, match="may be on another scale"):
            package.score(export(asked, points), graded=sheet[:rows])
    small = package.score(export(asked, 10), graded=sheet[:5]).table
    assert small["needs_review: Question 1"][5:].all()
    weak, rest = sheet[sheet.score < 2], sheet[sheet.score == 2]
    assert len(weak) >= 8
    scored = package.score(export(asked, 2), graded=[weak, rest]).table
    assert predicted(scored, 1) == list(sheet.score)


def test_a_project_worth_10_takes_no_grades_out_of_2(answers, tmp_path):
    file, sheet = export({SPOON: answers[SPOON]}, 10), own_sheet(answers)
    with Project.create(tmp_path / "a.shortscore", file) as project:
        project.set_up()
    with pytest.raises(ShortscoreError, match="the highest of them is 2"):
        package.score(tmp_path / "a.shortscore", graded=sheet.drop(columns="id"))
    scored = package.score(file, graded=sheet, scale="0-2").table
    with Project.create(tmp_path / "b.shortscore", scored) as project:
        assert project.settings(0).full_score == 2
