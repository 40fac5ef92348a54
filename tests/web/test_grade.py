import errno
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from shortscore.grading.audit.spot_check import start_check

expect.set_options(timeout=20_000)

# The most frequent answer comes first.
LEAD = "The mitochondria make energy for the cell"
MISSPELT = "The mitochondria make enrgy for the cell"
LOWER = "the mitochondria make energy for the cell"
GROUP = [LEAD, LEAD, MISSPELT, LOWER, "Ribosomes"]
UNLIKE = ["Red", "Red", "Red", "Green", "Blue"]


def press(page, key):
    """Once the answer has been up long enough to be seen."""
    page.wait_for_selector("#scale[data-ready]")
    page.keyboard.press(key)


def grade(page, key):
    press(page, key)
    expect(page.locator("#status")).to_contain_text("Saved")


def grades(served):
    return served.project.question(0).grades


def test_a_question_is_graded_and_undone_by_keyboard(quiz, page):
    served = quiz(UNLIKE)
    served.open(page, "/q/0/grade")
    expect(page.locator("#copies")).to_have_text("3 students wrote this")
    expect(page.locator(".brief")).to_contain_text("What is it for?")
    expect(page.locator(".brief")).to_contain_text("It makes energy.")
    grade(page, "2")
    assert grades(served) == [2, 2, 2, None, None]
    expect(page.locator("#graded")).to_have_text("3 of 5 answers graded")
    grade(page, "1")
    grade(page, "1")
    expect(page.get_by_role("link", name="Go on to Finish")).to_be_focused()
    assert grades(served) == [2, 2, 2, 1, 1]
    for key in ("z", "z", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator("#graded")).to_have_text("0 of 5 answers graded")
    expect(page.locator("#answer")).to_have_text("Red")
    grade(page, "0")
    assert grades(served) == [0, 0, 0, None, None]


def test_a_group_is_graded_together_in_part_or_split(quiz, page):
    served = quiz(GROUP)
    served.open(page, "/q/0/grade")
    expect(page.locator("#group li ins")).to_have_text(["the", "enrgy"])
    expect(page.locator("#group li")).to_have_text([LOWER, MISSPELT])
    expect(page.locator("#reach")).to_have_text("Your grade for 3 students")
    page.locator("#group input").last.check()
    grade(page, "2")
    assert grades(served) == [2, 2, 2, 2, None]
    page.keyboard.press("z")
    expect(page.locator("#answer")).to_have_text(LEAD)
    for key in ("j", "j", "Space"):
        page.keyboard.press(key)
    grade(page, "2")
    assert grades(served) == [2, 2, None, 2, None]
    expect(page.locator("#answer")).to_have_text(MISSPELT)
    page.keyboard.press("z")
    expect(page.locator("#answer")).to_have_text(LEAD)
    page.keyboard.press("x")
    for key in "210":
        grade(page, key)
    assert grades(served) == [2, 2, 0, 1, None]


def test_a_close_answer_that_was_never_in_view_gets_no_grade(quiz, page):
    long = "The mitochondria make energy for the cell.\n" * 30
    served = quiz([long, long, long.removesuffix(".\n")])
    served.open(page, "/q/0/grade")
    expect(page.locator("#reach")).to_contain_text("Scroll down to add 1 close answer")
    expect(page.locator("#group li del")).to_have_text(".")
    expect(page.locator("#more")).to_be_visible()
    grade(page, "2")
    assert grades(served) == [2, 2, None]
    page.keyboard.press("z")
    expect(page.locator("#group")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator("#reach")).to_have_text("Your grade for 3 students")
    expect(page.locator("#more")).to_be_hidden()


@pytest.mark.parametrize(
    ("scale", "keys", "score"),
    [
        ("0,0.5,1,1.5,2", ["q"], 1.5),
        ("0,0.5,1,1.5,2", ["1"], 1),
        ("0-10", ["1", "Enter"], 1),
        ("0,5,10,15", ["1", "0"], 10),
        ("0-100", ["8", "5", "Enter"], 85),
        ("0,1/3,2/3,1", ["w"], pytest.approx(2 / 3)),
        ("F,D,C,B,A", ["c"], "C"),
        ("wrong,partly right,right", ["1"], "partly right"),
    ],
)
def test_every_kind_of_scale_has_keys(quiz, page, scale, keys, score):
    served = quiz(["Red"], scale)
    served.open(page, "/q/0/grade")
    for key in keys:
        press(page, key)
    expect(page.locator("#done")).to_be_visible()
    assert grades(served) == [score]


def test_a_close_answer_that_may_mean_something_else_is_read_by_itself(quiz, page):
    right = "In the experiment that we did last week the salt dissolves in the warm water"
    served = quiz([right, right, right.replace("salt", "salt hardly")])
    served.open(page, "/q/0/grade")
    expect(page.locator("#group li ins")).to_have_text("hardly")
    grade(page, "2")
    assert grades(served) == [2, 2, None]
    expect(page.locator("#answer")).to_contain_text("hardly")


def test_no_part_of_a_typed_score_grades_the_next_answer(quiz, page):
    served = quiz(["Red", "Green", "Blue", "Pink"], ",".join(str(n / 2) for n in range(21)))
    served.open(page, "/q/0/grade")

    def given():
        return [entry.score for entry in served.project.history(0)]

    press(page, "1")
    expect(page.locator("#scale")).to_contain_text("press Enter for 1")
    grade(page, "0")
    press(page, "2")
    page.keyboard.type(",5")
    expect(page.locator("#status")).to_contain_text("Saved 2.5")
    press(page, "3")
    expect(page.locator("#status")).to_contain_text("Saved 3")
    press(page, ".")
    press(page, "5")
    expect(page.locator("#scale")).to_contain_text("did not count")
    assert given() == [10, 2.5, 3]


def send(page, key, code, **more):
    """As another keyboard or browser would."""
    page.wait_for_selector("#scale[data-ready]")
    page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code} | more)


def test_other_keyboards_and_input_methods(quiz, page):
    served = quiz(["Red", "Green", "Blue", "Pink"], ",".join(str(n / 2) for n in range(21)))
    served.open(page, "/q/0/grade")
    press(page, "m")
    send(page, "Enter", "Enter", keyCode=229)
    expect(page.locator("#comment")).to_be_focused()
    page.keyboard.press("Enter")
    for key, code in (("&", "Digit1"), ("à", "Digit0"), ("a", "KeyQ")):  # AZERTY
        send(page, key, code)
    expect(page.locator("#status")).to_contain_text("Saved 1.5")
    for code, half in (("KeyY", "6.5"), ("KeyW", "2.5")):  # QWERTZ, AZERTY
        send(page, "z", code)
        expect(page.locator("#scale")).to_contain_text(f"Type {half}")
    assert [entry.score for entry in served.project.history(0)] == [10, 1.5]
    served = quiz(["Red"], "0-20")
    served.open(page, "/q/0/grade")
    expect(page.locator("#card")).to_be_focused()
    send(page, "&", "Digit1")
    send(page, "à", "Digit0")
    grade(page, "Enter")
    assert grades(served) == [10]


def test_a_small_screen_has_room_for_the_answer_as_it_was_typed(quiz, page):
    code = "  for each in cells:\n      \u202edivide(each)"
    served = quiz([code], "0-10")
    served.project.set_up(settings=[replace(served.project.settings(0), rubric="A point.\n" * 60)])
    page.set_viewport_size({"width": 1366, "height": 650})
    served.open(page, "/q/0/grade")
    expect(page.locator("#answer")).to_contain_text("divide")
    assert page.locator("#answer").inner_text() == code.replace("\u202e", "")
    room = page.locator("#bar").bounding_box()["y"] - page.locator("#answer").bounding_box()["y"]
    assert room > 8 * page.locator("#answer").bounding_box()["height"] / 2
    cue = page.locator(".goes-on").last
    expect(cue).to_be_visible()
    page.locator(".brief > div").last.evaluate("part => part.scrollTo(0, part.scrollHeight)")
    expect(cue).to_be_hidden()
    page.goto(f"{served.url}/students/0")
    assert page.locator("blockquote").inner_text() == code.replace("\u202e", "")


def test_a_conflict_on_one_member_shows_both_sides_whole(quiz, page):
    served = quiz([LEAD, LEAD, LOWER])
    served.open(page, "/q/0/grade")
    expect(page.locator("#reach")).to_have_text("Your grade for 3 students")
    served.project.grade(0, [2], 0)
    served.project.comment(0, [2], "Too vague")
    press(page, "2")
    expect(page.locator("#unsaved p")).to_contain_text(
        [f"2 for “{LEAD}”", "Your comment: none", f"gave 0 for “{LOWER}”. Its comment: Too vague"]
    )
    page.get_by_role("button", name="Save mine instead").click()
    expect(page.locator("#done")).to_be_visible()
    assert (grades(served), served.project.comments(0)) == ([2, 2, 2], {})


def test_the_buttons_are_reached_by_tab(quiz, page):
    served = quiz(["Red"])
    served.open(page, "/q/0/grade")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        press(page, key)
    expect(page.locator("#done")).to_be_visible()
    assert grades(served) == [1]


def test_a_held_key_or_a_double_press_grades_one_answer(quiz, page):
    served = quiz(UNLIKE)
    served.open(page, "/q/0/grade")
    for _ in range(2):
        page.wait_for_selector("#scale[data-ready]")
        page.keyboard.down("2")
    page.keyboard.up("2")
    page.locator("#scale button").first.evaluate("button => { button.click(); button.click() }")
    expect(page.locator("#scale")).to_contain_text("did not count")
    expect(page.locator("#graded")).to_have_text("4 of 5 answers graded")
    assert [entry.score for entry in served.project.history(0)] == [2, 2, 2, 0]


def test_a_skipped_answer_comes_back_with_its_comment_which_is_offered_again(quiz, page):
    served = quiz(["Red", "Red", "Green"])
    served.open(page, "/q/0/grade")
    press(page, "m")
    page.keyboard.type("See slide 2\ns")
    expect(page.locator("#comment")).to_have_value("")
    grade(page, "0")
    expect(page.locator("#done h2")).to_have_text("Only the 2 answers that you skipped are left")
    page.keyboard.press("Enter")
    grade(page, "1")
    assert served.project.comments(0) == {0: "See slide 2", 1: "See slide 2"}
    served.project.grade(0, [2], None)
    page.reload()
    expect(page.locator("#offers button")).to_have_text(["See slide 2"])
    page.keyboard.press("v")
    grade(page, "1")
    assert served.project.comments(0)[2] == "See slide 2"


def test_names_are_shown_only_when_asked_for(quiz, page):
    served = quiz(UNLIKE)
    assert "Student" not in served.client.post("/q/0/cards", json={}).text
    served.open(page, "/q/0/grade")
    press(page, "n")
    expect(page.locator(".names")).to_have_text("Student 1, Student 2, Student 3")
    page.keyboard.press("n")
    assert "Student 1" not in page.content()


def test_a_grade_is_not_confirmed_before_the_server_has_it(quiz, page):
    served, held = quiz(UNLIKE), []
    page.route("**/save", lambda route: held.append(route))
    served.open(page, "/q/0/grade")
    press(page, "2")
    expect(page.locator("#answer")).not_to_have_text("Red")
    page.wait_for_selector("#scale[data-ready]")
    expect(page.locator("#status")).to_have_text("Saving 2 for “Red” and 2 more")
    held[0].continue_()
    expect(page.locator("#status")).to_have_text("Saved 2 for “Red” and 2 more")


def test_a_grade_that_meets_a_full_disk_waits_to_be_tried_again(quiz, page, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    served = quiz(UNLIKE)
    served.open(page, "/q/0/grade")
    with monkeypatch.context() as patch:
        patch.setattr(served.project, "grade", fail)
        press(page, "2")
        expect(page.locator("#unsaved")).to_contain_text("Not saved: 2 for “Red” and 2 more. The d")
    press(page, "1")
    expect(page.locator("#error")).to_contain_text("did not count")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Saved 2")
    assert grades(served) == [2, 2, 2, None, None]


def test_a_grade_and_comment_stay_in_view_when_the_server_is_gone(quiz, page):
    served = quiz(UNLIKE)
    served.open(page, "/q/0/grade")
    page.fill("#comment", "Well put")
    page.keyboard.press("Enter")
    page.context.set_offline(True)
    press(page, "2")
    expect(page.locator("#unsaved")).to_contain_text("Your comment: Well put")
    page.get_by_role("button", name="Discard mine").click()
    expect(page.locator("#answer")).to_have_text("Red")
    expect(page.locator("#comment")).to_have_value("Well put")


@pytest.mark.parametrize(("choice", "kept"), [("Save mine instead", 0), ("Discard mine", 2)])
def test_two_tabs_that_disagree_are_asked(quiz, page, choice, kept):
    served, other = quiz(["Red"]), page.context.new_page()
    for tab in (page, other):
        served.open(tab, "/q/0/grade")
        expect(tab.locator("#answer")).to_have_text("Red")
    grade(other, "2")
    press(page, "0")
    expect(page.locator("#unsaved")).to_contain_text("Another window gave 2")
    assert grades(served) == [2]
    page.get_by_role("button", name=choice).click()
    expect(page.locator("#done")).to_be_visible()
    assert grades(served) == [kept]


def test_a_suggestion_is_the_models_and_is_withheld_during_a_spot_check(quiz, page):
    served = quiz([f"answer {number}" for number in range(12)])
    for position in range(9):
        served.project.grade(0, [position], 2, suggested=2)
    served.queue.progress(0, wait=True)

    def suggested():
        return {c["suggestion"] for c in served.client.post("/q/0/cards", json={}).json()["cards"]}

    assert suggested() == {None}
    served.project.grade(0, [9], 2, suggested=2)
    served.open(page, "/q/0/grade")
    expect(page.locator("#suggestion")).to_have_text("The model suggests 2")
    expect(page.locator("#scale [aria-pressed=true]")).to_have_count(0)
    grade(page, "0")
    last = served.project.history(0)[-1]
    assert (last.score, last.suggested) == (0, 2)
    start_check(served.project, served.queue, 0)
    assert suggested() == {None}


def test_markup_stays_text_and_each_script_runs_its_own_way(quiz, page):
    markup = "<img src=x onerror=alert(1)> </p><b>bold</b> &amp; then some more words"
    directions = {markup: "ltr", "الميتوكوندريا تنتج الطاقة": "rtl", "线粒体产生能量": "ltr"}
    served = quiz([markup, markup, f"{markup}.", *list(directions)[1:]])
    served.open(page, "/q/0/grade")
    expect(page.locator("#group li")).to_contain_text("<img src=x")
    found = {}
    for _ in directions:
        page.wait_for_selector("#scale[data-ready]")
        answer = page.locator("#answer")
        found[answer.text_content()] = answer.evaluate("p => getComputedStyle(p).direction")
        page.fill("#comment", markup)
        page.keyboard.press("Enter")
        grade(page, "1")
        expect(page.locator("main img, main b")).to_have_count(0)
    assert found == directions
    page.goto(f"{served.url}/q/0/answers?order=file")
    expect(page.locator(".answer").first).to_have_text(markup)
    expect(page.locator(".note").first).to_have_text(markup)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 768)])
def test_the_screen_and_the_list_pass_axe(quiz, page, check_accessibility, scheme, width):
    served = quiz(GROUP)
    served.project.grade(0, [4], 0)
    served.project.comment(0, [4], "See slide 2")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    served.open(page, "/q/0/grade")
    expect(page.locator("#offers")).to_be_visible()
    check_accessibility(page)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")
    check_accessibility(page)
    page.goto(f"{served.url}/q/0/answers?wait=1")
    page.get_by_role("button", name="Change").first.click()
    expect(page.locator("#offers")).to_be_visible()
    check_accessibility(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_flagged_answer_comes_first_and_says_why(quiz, page):
    served = quiz([*UNLIKE, "I feel hopeless"])
    served.project.set_up(replace(served.project.options, watch_words=("hopeless",)))
    served.open(page, "/q/0/grade")
    expect(page.locator("#answer")).to_have_text("I feel hopeless")
    expect(page.locator("#reason")).to_contain_text("hopeless")


def test_the_end_of_a_question_leads_to_the_next_with_answers_left(site):
    served = site()
    everything = list(range(len(grades(served))))
    served.project.grade(0, everything, served.project.settings(0).scale.values[0])
    assert served.client.post("/q/0/cards", json={}).json()["onward"]["href"] == "/q/1/grade"
