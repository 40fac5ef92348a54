"""When to stop, the spot check and the record, as a teacher sees them."""

import html
import json
import re
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from shortscore.datasets.scale import Scale
from shortscore.grading.audit.checks import current_check
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.reading import fits
from shortscore.grading.store.late import add_late

MARKUP = "<b>يصنع الطاقة</b> 能量"
TEXTS = [f"{'it makes energy' if n % 2 else 'no idea at all'} {n}" for n in range(60)]


STOP = "/q/0/stop?wait"


def words(served, path=STOP):
    reply = served.client.get(path)
    assert reply.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]*>", "", reply.text)).split())


def post(served, path, **body):
    return served.client.post(f"/q/0/check/{path}", json=body)


def button(served, path):
    """What the page's button for this route would send."""
    found = re.search(f'data-post="{path}" data-shown=.(.*?).>', served.client.get(STOP).text)
    return {"shown": json.loads(found[1])}


def sign_off(served):
    return post(served, "sign-off", **button(served, "check/sign-off"))


def check(served, count):
    """Agrees with the model that many times."""
    turn = post(served, "start").json()
    for each in current_check(served.project, 0).start.order[turn["checked"] :][:count]:
        turn = post(served, "grade", turn=turn["name"], score=f"{each.score:g}").json()


@pytest.fixture
def served(quiz):
    """20 of 60 answers are graded."""
    served = quiz(TEXTS)
    served.project.grader = MARKUP
    for position in range(20):
        served.project.grade(0, [position], 2 * (position % 2))
    return served


def test_from_nothing_graded_to_everything_read(quiz):
    served = quiz(["a cell", "a cell", "energy", "food", ""])
    assert "Start grading: nothing is graded yet." in words(served)
    served.project.grade(0, [0, 1], 0)
    shown = words(served)
    assert "the model needs more grades" in shown
    assert "has read 1 answer here. Of the 5 in all, 3 are settled." in shown
    assert "Check 20" not in shown
    served.project.grade(0, [2, 3], 2)
    assert "Stop here: nothing is left to read." in words(served)
    assert "no check needed" in words(served, "/record")
    assert served.client.get("/q/0/check").headers["location"] == "/q/0/stop"


def test_the_estimate_is_in_words_and_in_the_pictures_text(served, monkeypatch):
    known = replace(
        served.queue.progress(0, wait=True), probably_wrong=7.4, held_back=40, to_read=14
    )
    known = replace(known, curve=[(0, 7.4), (10, 4.0), (20, 1.6), (40, 0.0)])
    monkeypatch.setattr(served.queue, "progress", lambda *_, **__: known)
    shown = words(served)
    assert "Read about 14 more answers: about 7 of the 60 scores are probably wrong" in shown
    assert "Reading 20 more would leave about 2 wrong." in shown
    assert "about 7 now, about 2 after reading 20 more, and none after reading 40 more" in shown
    outside = re.sub("<details.*?</details>", "", served.client.get("/q/0/stop").text, flags=re.S)
    assert outside.partition("</nav>\n</div>")[2].count('class="button') == 1
    assert "kappa" not in shown  # which would be that of scores that the page does not give


def test_a_failed_fit_is_said_and_offers_no_check(served, monkeypatch):
    monkeypatch.setattr(fits, "fit_question", lambda _: 1 / 0)
    shown = words(served)
    assert "could not learn this question" in shown
    assert "Check 20" not in shown
    assert "none to check" in post(served, "start").json()["error"]


def test_the_check_sends_the_same_whatever_the_model_gave(served):
    turn = post(served, "start").json()
    first, second = current_check(served.project, 0).start.order[:2]
    assert turn == {"name": "0-0", "text": TEXTS[first.position], "checked": 0, "can_undo": None}
    for score in "02":
        reply = post(served, "grade", turn="0-0", score=score).json()
        action = reply.pop("can_undo")
        assert reply == {"name": "0-1", "text": TEXTS[second.position], "checked": 1}
        assert post(served, "undo", action=action).json() == turn
    assert "Student" not in words(served, "/q/0/check").partition("Set-up")[2]
    assert post(served, "grade", turn="0-0", score="7").status_code == 400


@pytest.mark.parametrize("path", ["/q/0/stop", "/record"])
def test_looking_at_the_result_ends_the_undo(served, path):
    action = post(served, "grade", turn=post(served, "start").json()["name"], score="1").json()
    assert "1 was drawn at random, and 1 differed" in words(served, path)
    assert post(served, "undo", action=action["can_undo"]).status_code == 409


def test_signing_off_and_what_comes_after(served):
    post(served, "start")
    assert "No answer is checked yet" in words(served)
    # One wrong score of 40 escapes 38 draws at a ratio of 20, and two at 473.
    check(served, 38)
    assert sign_off(served).status_code == 200
    bound = "At most 1 of the 60 scores is wrong (1.7%)"
    assert "Stop here: you have signed off, with at most 1 of the 60 scores wrong." in words(served)
    assert "Signed off" in words(served, "/questions")
    assert "Not finished" in words(served, "/record")
    freeze_scores(served.project, served.queue)
    served.project.grade(0, [0], 1, how="regrade")
    record = words(served, "/record")
    for part in (bound, f"{MARKUP} 58 58 read", "from 20 graded answers", "out 1 later change"):
        assert part in record
    served.project.set_up(
        settings=[replace(served.project.settings(0), scale=Scale.declared("0-3"))]
    )
    assert "The scale has changed" in words(served)
    assert "2 answers wait for a person" in words(served, "/record")
    freeze_scores(served.project, served.queue, rescore=True)
    assert "No spot check covers the model's 2 scores" in words(served, "/record")


@pytest.mark.parametrize(("checks", "tone"), [(2, "warning"), (38, "good")])
def test_only_a_tight_bound_looks_good(served, checks, tone):
    check(served, checks)
    sign_off(served)
    for path in ("/q/0/stop", "/questions", "/finish"):
        assert re.findall(r'badge (\w+)"[^>]*>Signed off', served.client.get(path).text) == [tone]


def test_a_sign_off_is_of_the_bound_that_was_shown_and_the_record_keeps_each(served):
    check(served, 20)
    stale = button(served, "check/sign-off")
    assert sign_off(served).status_code == 200
    check(served, 18)
    reply = post(served, "sign-off", **stale)
    assert (reply.status_code, "The bound has changed" in reply.json()["error"]) == (409, True)
    assert sign_off(served).status_code == 200
    signed = re.findall(r"with at most (\d+) of 60 wrong", words(served, "/record"))
    assert signed == [str(stale["shown"][0]), "1"] != ["1", "1"]


def test_the_students_pages_warn_while_a_check_is_under_way(served):
    def are_warned():
        return ["must be blind" in words(served, path) for path in ("/students", "/students/30")]

    assert are_warned() == [False, False]
    check(served, 1)
    assert are_warned() == [True, True]
    sign_off(served)
    assert are_warned() == [False, False]


def test_late_answers_are_counted_as_wrong_and_can_be_found(served, tmp_path):
    check(served, 1)
    with (tmp_path / "quiz.csv").open("a") as file:
        file.write("Student 61,handed in late\n")
    add_late(served.project, tmp_path / "quiz.csv")
    assert "counts as wrong 1 unread score that the check could not draw" in words(served)
    listed = words(served, "/q/0/answers?show=outside")
    assert "handed in late" in listed
    assert "no idea" not in listed


def test_a_contradiction_is_mended_in_place_while_the_model_catches_up(
    quiz, page, check_accessibility, monkeypatch
):
    served = quiz([MARKUP, MARKUP, MARKUP, *TEXTS])
    for positions, grade in [([0, 1], 2), ([2], 0), *(([3 + n], 2 * (n % 2)) for n in range(10))]:
        served.project.grade(0, positions, grade)
    may_fit, fit = threading.Event(), fits.fit_question
    monkeypatch.setattr(fits, "fit_question", lambda given: may_fit.wait() and fit(given))
    try:
        served.open(page, "/q/0/stop")
        expect(page.locator("#advice h2")).to_contain_text("The model is learning")
        page.locator("#pairs summary").press("Enter")
        expect(page.locator(".side .answer")).to_have_text([MARKUP, MARKUP])
        page.keyboard.press("1")  # no side is chosen
        page.locator("[data-change]").first.press("Enter")
    finally:
        may_fit.set()
    expect(page.locator("#advice h2")).to_contain_text("of the 63 scores", timeout=60_000)
    check_accessibility(page)
    page.keyboard.press("0")
    expect(page.locator(".side .grade")).to_have_text(["0", "0"])
    expect(page.locator("[data-change]").first).to_be_focused()
    assert served.project.question(0).grades[:3] == [0, 0, 0]
    assert served.queue.contradictions(0) == []


def test_a_check_by_keyboard_up_to_the_printed_record(served, page, check_accessibility):
    def press(key, checked):
        page.wait_for_selector("#scale[data-ready]", state="attached")
        page.keyboard.press(key)
        expect(page.locator("#count")).to_have_text(f"{checked} of 2 checked")

    served.queue.progress(0, wait=True)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 768, "height": 1024})
    served.open(page, "/q/0/stop").get_by_text("Make sure with a spot check").press("Enter")
    page.get_by_role("button", name="Check 20").press("Enter")
    expect(page.locator("#count")).to_have_text("0 of 20 checked")
    page.goto(page.url.replace("more=20", "more=2"))
    order = current_check(served.project, 0).start.order
    check_accessibility(page)
    press("1", 1)
    press("z", 0)
    expect(page.locator("#answer")).to_have_text(TEXTS[order[0].position])
    press(f"{order[0].score:g}", 1)
    page.reload()
    press("1", 2)
    page.keyboard.press("Enter")
    expect(page.locator("#check")).to_contain_text("2 were drawn at random, and 1 differed")
    page.wait_for_selector("#stop:not([data-behind])")
    page.locator("#check-title").press("Enter")
    page.get_by_role("button", name="Sign off").press("Enter")
    expect(page.locator("#check .badge")).to_have_text("Signed off")
    check_accessibility(page)
    page.get_by_role("link", name="See the record").press("Enter")
    expect(page.locator("main")).to_contain_text("1 grade undone before the result was shown")
    check_accessibility(page)
    page.emulate_media(media="print")
    expect(page.locator(".signature")).to_be_visible()
    expect(page.locator(".site-header")).to_be_hidden()
