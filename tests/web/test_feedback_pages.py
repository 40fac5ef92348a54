"""Feedback under Finish, and the page for a lecture."""

import io
from dataclasses import replace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.grading.audit.spot_check import accept_estimate, start_check

RIGHT, COLD = "metal conducts heat away", "the metal is simply colder than the wood"
ANSWERS = [RIGHT] * 2 + [COLD] * 3 + [COLD + ".", "it is magic", ""]
ANSWERS += ["ask Student 3"] * 2 + ["help me"] * 2 + ["the metal is simply colder"] * 2
GRADED = 12


@pytest.fixture
def graded(quiz, monkeypatch):
    """The last two have the model's score."""
    monkeypatch.setattr("shortscore.grading.reading.fits.knows_its_risk", lambda _: True)
    served = quiz(ANSWERS)
    project = served.project
    project.set_up(replace(project.options, watch_words=("help me",)))
    for at, text in enumerate(ANSWERS[:GRADED]):
        project.grade(0, [at], 2 * (text == RIGHT))
    project.comment(0, [6], "It is physics.")
    accept_estimate(project, served.queue, 0, served.queue.progress(0, wait=True).figure)
    served.client.post("/finish/freeze", params={"seen": project.revision}).raise_for_status()
    return served


def texts(site, address, selector):
    found = LexborHTMLParser(site.client.get(address).text).css(selector)
    return [" ".join(each.text(separator=" ").split()) for each in found]


def download(site):
    return ZipFile(io.BytesIO(site.client.get("/finish/download/feedback.zip").content))


def test_the_lecture_shows_only_harmless_answers_that_several_gave(graded):
    assert texts(graded, "/lecture", "h3")[0] == "14 scores, 2 of them the model's"
    assert texts(graded, "/lecture", "label") == ["2 2", "1 0", "0 12"]
    assert texts(graded, "/lecture", "section p") == [
        f"{COLD} 4 like this",
        "the metal is simply colder 2 like this",
    ]
    page = graded.client.get("/lecture").text
    assert "Student" not in page
    assert {a.attributes["href"] for a in LexborHTMLParser(page).css("a")} == {
        "#main",
        "/open",
        "/questions",
    }


def test_a_spot_check_stays_blind(graded):
    start_check(graded.project, graded.queue, 0)
    assert not texts(graded, "/lecture", "label, q")
    assert texts(graded, "/finish", "#wordless")[0].startswith("8 answers")
    whole = download(graded).read("To print.html").decode()
    assert whole.count("Score: ") == GRADED and "by a model" not in whole


def test_finish_leads_to_the_wordless_and_to_all_three(graded, page, check_accessibility, tmp_path):
    graded.open(page, "/finish")
    expect(page.locator("#wordless")).to_contain_text("10 answers lost points without a word")
    page.locator("#wordless a").click()
    expect(page.locator("#found")).to_contain_text("10 answers in 5 rows")
    page.go_back()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download the feedback").click()
    with ZipFile(saving.value.path()) as archive:
        archive.extractall(tmp_path / "feedback")
    assert len(list((tmp_path / "feedback" / "Students").iterdir())) == len(ANSWERS)
    assert (tmp_path / "feedback" / "Mail merge.xlsx").exists()
    page.get_by_role("link", name="Show the class how it did").click()
    expect(page.get_by_role("heading", name="How the class did")).to_be_visible()
    check_accessibility(page)
    page.goto((tmp_path / "feedback" / "To print.html").as_uri())
    check_accessibility(page)
    assert page.pdf().count(b"/Type /Page\n") == len(ANSWERS)


def test_the_lecture_shows_the_share_who_have_each_key_point(quiz):
    served = quiz(["it conducts", "it conducts heat from the hand", "magic", ""])
    points = KeyPoint(1, "Conducts", 1), KeyPoint(2, "From the hand", 1)
    served.project.set_key_points(0, Rubric(points))
    for at, made in enumerate([{1}, {1, 2}, set()]):
        served.project.grade(0, [at], ticks=Ticks(frozenset(made), frozenset({1, 2})))
    assert texts(served, "/lecture", ".key-points label") == ["Conducts 50%", "From the hand 25%"]
    assert not texts(served, "/finish", "#wordless")
    served.project.set_key_points(0, Rubric((points[0], points[1]._replace(points=-1))))
    assert texts(served, "/lecture", ".key-points label")[1] == "Mistake: From the hand 25%"
