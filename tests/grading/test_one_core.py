"""The rule for each answer's score, on paper; and a file and a project, which must agree."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import shortscore
from shortscore.datasets.question import Question
from shortscore.datasets.results import Origin, Scored
from shortscore.datasets.scale import Scale
from shortscore.formats.answers.reading import ReadOptions
from shortscore.formats.tables.writing import write_sheet
from shortscore.grading.downloads import scored_copy
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.project_scores import class_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.scores import NOT_IN_FILE, resolve
from shortscore.grading.store.project import Project

CASES = Path(__file__).parents[1] / "formats" / "cases"
EXPORT = "name,id,1: Pick,1.0,2: Why?,2.0,n correct,score\n" + "".join(
    f"Student {n},{n},{'red,1' if n % 3 else 'blue,0'},{answer},0,0\n"
    for n, answer in enumerate(["heat flows,2", "magic,0", "heat flows,0", ",0", "cold,1", "ice,0"])
)


def question(texts, **fields):
    scale = Scale.declared("0-2")
    return Question("q", texts, texts, [None] * len(texts), declared_scale=scale, **fields)


def grade(score, grader=""):
    return Scored(score, 1.0, "", Origin.READ, grader, is_own=True)


def by_model(score):
    return Scored(score, 0.8, "", Origin.MODEL)


def told(scores):
    return [(own.score, own.origin) for own in scores]


def test_each_rule_in_its_turn():
    texts = ["a", "a", "a", "b", "b", "", "", "c", "d", "e", "#NAME?"]
    asked = []
    scores = resolve(
        question(texts, examples=[("a", 0), ("c", 2)], damaged=frozenset({10})),
        {0: grade(2, "Teacher 1"), 5: grade(1)},
        lambda left: asked.append(left) or {"d": by_model(0), "e": by_model(1)},
        frozen=[by_model(0), by_model(1), NOT_IN_FILE, by_model(2)],
        checked={"d": by_model(2)},
    )
    assert [own.score for own in scores] == [2, 1, 1, 2, 2, 1, 0, 2, 2, 1, None]
    assert [own.origin.name for own in scores[5:]] == [
        *("READ", "EMPTY", "EARLIER", "MODEL", "MODEL", "NONE")
    ]
    assert asked == [{"d": 1, "e": 1}]


def test_a_copy_takes_this_classs_commonest_grade_and_waits_where_they_differ():
    grades = {0: grade(1, "Teacher 1"), 1: grade(2, "Teacher 2"), 2: grade(2, "Teacher 2")}
    *_, copy = resolve(question(["a"] * 4, examples=[("a", 0)] * 5), grades)
    assert (copy.score, copy.origin, copy.grader, copy.waits) == (2, Origin.COPY, "Teacher 2", True)


def test_the_model_is_not_asked_where_every_answer_has_a_score():
    scores = resolve(question(["a", "a", ""]), {0: grade(2)}, lambda left: 1 / 0)
    assert told(scores) == [(2, Origin.READ), (2, Origin.COPY), (0, Origin.EMPTY)]


def test_a_frozen_score_falls_with_its_grade_its_scale_or_a_later_check():
    frozen = [grade(2), by_model(7), by_model(1)]
    scores = resolve(question(["a", "b", "c"]), {}, frozen=frozen, checked={"c": by_model(0)})
    assert [own.score for own in scores] == [None, None, 0]


def test_one_empty_answers_grade_goes_to_no_other_in_a_file():
    table = shortscore.score(CASES / "one-blank-graded.csv").table
    empty = table.filter(table["text"].fill_null("") == "")
    assert empty["predicted_score"].to_list() == [2] + [0] * (len(empty) - 1)
    assert empty["scored_by"].to_list() == ["person"] + ["model"] * (len(empty) - 1)


def test_the_best_of_two_letters_is_the_same_from_a_file_and_a_project(saved, tmp_path):
    path = saved("id,text,score\na,heat,A\na,magic,F\nb,cold,C\n")
    shortscore.score(path, out=tmp_path / "scored.csv")
    with Project.create(tmp_path / "quiz.shortscore", path) as project:
        project.set_up(replace(project.options, attempt="best"))
        found = (
            totals_to_hand_out(project),
            scored_totals(tmp_path / "scored.csv", ReadOptions(), "best"),
        )
    assert [[own.label for own in totals.students] for totals in found] == [["A", "C"]] * 2


def test_the_page_and_score_say_who_gave_each_score_alike(saved, tmp_path):
    path, options = saved(EXPORT), {"zeros": "ungraded"}
    with Project.create(tmp_path / "quiz.shortscore", path, ReadOptions(**options)) as project:
        project.set_up(settings=[replace(project.settings(0), zeros="graded"), project.settings(1)])
        with closing(ReadingQueue(project)) as queue:
            page = {c.name: c.cells for c in scored_copy(project, class_scores(queue)).columns}
    file = shortscore.score(path, max_wrong=0.99, **options).table
    for name in (name for name in page if name.startswith(("predicted_score", "scored_by"))):
        assert list(page[name]) == file[name].to_list()
    assert page["scored_by: 1: Pick"] == ["quiz system"] * 6
    assert page["scored_by: 2: Why?"] == ["person", "model", "person", "model", "person", "model"]


@pytest.mark.parametrize(
    ("text", "regrades", "expected"),
    [
        (EXPORT, [(0, 0, 1), (0, 1, 0), (1, 4, 2), (1, 1, 0), (1, 5, 0)], [3, 0, 3, 0, 3, 1]),
        ("id,text,score\na,x,0\nb,y,2\nc,z,1\n", [(0, 0, 2), (0, 1, 0)], [2, 0, 1]),
    ],
)
def test_a_regrade_of_the_files_score_outlasts_the_scored_copy(
    saved, tmp_path, text, regrades, expected
):
    with Project.create(tmp_path / "quiz.shortscore", saved(text)) as project:
        *others, last = project.options.questions
        project.set_up(settings=[*others, replace(last, zeros="ungraded" if others else None)])
        for number, position, score in regrades:
            project.grade(number, [position], score)
        with closing(ReadingQueue(project)) as queue:
            write_sheet(tmp_path / "copy.csv", scored_copy(project, class_scores(queue)))
        found = (
            totals_to_hand_out(project),
            scored_totals(tmp_path / "copy.csv", ReadOptions(), "last"),
        )
    assert [[own.points for own in totals.students] for totals in found] == [expected] * 2
