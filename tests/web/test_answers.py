import re

import pytest
from playwright.sync_api import expect

from shortscore.grading.audit.checks import current_check
from shortscore.grading.audit.spot_check import start_check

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
        ("0", "Empty, so lowest", ""),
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
    drawn = current_check(served.project, 0).start.order[0].position
    hidden = [text for score, _, text in listed(served, reveal=1) if score == "–"]
    assert hidden == [served.project.question(0).texts[drawn]]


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
    page.get_by_role("button", name="Take the grade away").click()
    expect(page.locator("#status")).to_have_text("Took the grade away.")
    assert served.project.question(0).grades[2] is None
