import re

import pytest
from playwright.sync_api import expect

from shortscore.grading.audit.spot_check import (
    blind_turn,
    check_status,
    grade_blind,
    sign_off_check,
    start_check,
)
from shortscore.scorer.model import QuestionModel

expect.set_options(timeout=20_000)


@pytest.fixture
def served(quiz):
    served = quiz(["red apple", "red apple", "green pear", "red cherry", "blue plum", ""])
    served.project.grade(0, [0, 1], 2)
    served.project.grade(0, [2], 2)
    served.project.comment(0, [2], "Not ripe")
    served.queue.progress(0, wait=True)
    return served


def listed(served, **query):
    """Each row's score, whose it is, and its answer."""
    html = served.client.get("/q/0/answers", params=query).text
    return re.findall(r'class="score".*?>(.*?)<.*?small">(.*?)<.*?auto">(.*?)</p>', html, re.S)


def texts(served, **query):
    return [text for _, _, text in listed(served, **query)]


def test_each_score_says_whose_it_is(served):
    served.project.grader = "Grader 1"
    served.project.grade(0, [4], 2)
    served.project.grader = "Grader 2"
    assert listed(served, order="file", wait=1) == [
        ("2", "Your grade", "red apple"),
        ("2", "Your grade", "green pear"),
        ("2", "Model&#39;s score", "red cherry"),
        ("2", "Grader 1", "blue plum"),
        ("0", "Empty answer", ""),
    ]


def test_searching_and_filtering(served):
    assert texts(served, show="mine") == ["green pear", "red apple"]
    assert texts(served, show="model", order="text") == ["blue plum", "red cherry"]
    assert texts(served, show="commented") == texts(served, search="RIPE") == ["green pear"]
    assert texts(served, score="0") == [""]
    assert texts(served, search="cherry red") == texts(served, search="red", show="model")
    assert texts(served, search="red", show="model") == ["red cherry"]
    assert texts(served, search="Student 5") == []
    assert texts(served, search="Student 5", names="on") == ["blue plum"]
    assert "Student 1" not in served.client.get("/q/0/answers").text


def test_a_long_list_has_pages(quiz):
    served = quiz([f"answer {number}" for number in range(52)])
    assert texts(served, page=2) == texts(served, page=99) == ["answer 50", "answer 51"]
    assert texts(served, page="x", show="x", order="x")[-1] == "answer 49"
    assert texts(served, show="flagged") == []


def test_a_spot_check_keeps_the_models_scores_out_of_the_list_and_its_filter(served):
    start_check(served.project, served.queue, 0)
    assert [score for score, _, _ in listed(served, show="model")] == ["–", "–"]
    assert texts(served, score="2") == ["green pear", "red apple"]
    assert (
        texts(served, show="flagged") == []
        and "Flagged:" not in served.client.get("/q/0/answers").text
    )
    rows = served.client.post("/q/0/rows", json={"rows": [[3], [4]]}).json()
    assert {(look["score"], look["flag"]) for look in rows["looks"]} == {(None, "")}


def test_nothing_gives_a_score_away_until_the_check_is_signed_off(quiz):
    served = quiz([f"red {fruit}" for fruit in ("apple", "pear", "plum", "fig", "date", "lime")])
    served.project.grade(0, [0], 2)
    served.project.grade(0, [1], 0)
    served.project.grade(0, [2], 2)
    get = served.client.get

    def shown():
        """For the answers that the model scores, on each page."""
        served.queue.progress(0, wait=True)
        unread = served.project.question(0).grades.index(None)
        cards = served.client.post("/q/0/cards", json={}).json()
        student = get(f"/students/{unread}").text
        return [
            any(score != "–" for score, _, _ in listed(served, show="model")),
            "Hidden" not in get("/students").text,
            "Total" in student,
            'data-score=""' not in student,
            get(f"/students/why/0/{unread}/99?score=2").is_success,
        ], [
            bool(cards["flagged"]),
            any(card["reason"] for card in cards["cards"]),
            "Flagged for" in student,
            f"/students/{unread}" in get("/students?show=waiting").text,
        ]

    def check_one():
        grade_blind(served.project, 0, blind_turn(served.project, 0).name, 2)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            QuestionModel, "flags", lambda _, texts, *more, **named: ["it is odd"] * len(texts)
        )
        served.project.grade(0, [2], 2)
        assert shown() == ([True] * 5, [True] * 4)
        start_check(served.project, served.queue, 0)
        check_one()
        assert shown() == ([False] * 5, [False] * 4)
        status = check_status(served.project, served.queue, 0, served.queue.progress(0))
        sign_off_check(served.project, served.queue, 0, status.bound.figures)
        assert shown() == ([True] * 5, [True] * 4)
        assert "Hidden" not in get("/q/0/answers").text
        check_one()
        assert shown() == ([False] * 5, [False] * 4)


def test_one_search_finds_a_name_however_it_is_typed(site, tmp_path):
    rows = ["name,text", "Given O\u2019Pupil,it's red", "Zoë Learner,it's red", "Third One,blue"]
    (tmp_path / "quiz.csv").write_text("\n".join(rows), encoding="utf-8")
    served = site(tmp_path / "quiz.csv", scale="0-2")
    for typed, students in {"O'Pupil, Given": 1, "learner,zoe": 1, "Given Learner": 0}.items():
        assert len(texts(served, search=typed, names="on")) == students
        found = served.client.get("/students", params={"search": typed}).text
        assert len(re.findall(r'href="/students/\d', found)) == students
    assert len(texts(served, search="it\u2019s")) == 1


def test_a_grade_and_a_comment_are_changed_by_keyboard(served, page):
    served.open(page, "/q/0/answers?show=model")
    row, status = page.locator("#rows li").first, page.locator("#status")
    page.keyboard.type("j\n")
    expect(page.locator("#editor")).to_be_focused()
    expect(page.locator("#scale [aria-pressed=true]")).to_have_count(0)
    page.keyboard.type("mNearly\n1")
    expect(status).to_have_text("Saved the grade 1.")
    expect(row.locator(".given")).to_have_text("1 Your grade")
    assert served.project.question(0).grades[3] == 1
    assert served.project.comments(0)[3] == "Nearly"
    page.keyboard.press("z")
    expect(row.locator(".given")).to_have_text("2 Model's score")
    assert served.project.question(0).grades[3] is None


def test_a_stale_list_shows_the_other_grade_before_it_is_replaced(served, page):
    served.open(page, "/q/0/answers")
    served.project.grade(0, [2], 0)
    page.get_by_role("button", name="Change").first.click()
    page.keyboard.press("1")
    expect(page.locator("#error")).to_contain_text("Another window gave 0")
    assert served.project.question(0).grades[2] == 0
    page.get_by_role("button", name="Discard mine").click()
    expect(page.locator("#rows li", has_text="green pear").locator(".score")).to_have_text("0")
    page.get_by_role("button", name="Take the grade away").click()
    expect(page.locator("#status")).to_have_text("Took the grade away.")
    assert served.project.question(0).grades[2] is None


def test_a_change_says_whom_it_reaches_and_undo_takes_back_what_it_names(quiz, page):
    served = quiz(["red", "red", "red", "green"], "0-10")
    served.project.grade(0, [0], 2)
    served.project.grade(0, [3], 0)
    served.open(page, "/q/0/answers?order=file")
    scores, change = page.locator("#rows .score"), page.get_by_role("button", name="Change")
    change.first.click()
    expect(page.locator("#reach")).to_contain_text("reaches 3 students: 1 here, and 2 elsewhere")
    page.keyboard.type("10")
    expect(scores).to_have_text(["10", "10", "0"])
    change.last.click()
    page.get_by_label("Comment for the student").fill("Not ripe")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Undo the comment for “green”").click()
    expect(page.locator("#rows .note").last).to_be_hidden()
    assert (served.project.comments(0), served.project.question(0).grades[0]) == ({}, 10)
    page.get_by_role("button", name="Undo 10 for “red”").click()
    expect(scores).to_have_text(["2", "2", "0"])
