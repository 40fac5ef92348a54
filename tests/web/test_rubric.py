"""Making and changing key points on the page, and the sample's question that has some."""

import csv
import json

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

import shortscore
from shortscore.datasets.results import Origin
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.datasets.sample import BundledSample
from shortscore.grading.audit.checks import current_check
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.project_scores import class_scores, project_totals, question_scores
from shortscore.grading.store.earlier_class import start_from
from shortscore.web.opening import SAMPLE_FILES

TEXTS = ["light and water", "light", "light", "water", "soil", "light and air"]
LIGHT, WATER = KeyPoint(1, "Light", 1.0, "Plants need light."), KeyPoint(2, "Water", 1.0)


def ticks(*made, judged=(1, 2)):
    return Ticks(frozenset(made), frozenset(judged))


@pytest.fixture
def graded(quiz):
    """Every answer but the last."""
    served = quiz(TEXTS)
    served.project.set_key_points(0, Rubric((LIGHT, WATER)))
    for at, made in ((0, (1, 2)), (1, (1,)), (3, (2,)), (4, ())):
        served.project.grade(0, [at], None, ticks=ticks(*made))
    return served


def loaded(served):
    form = LexborHTMLParser(served.client.get("/q/0/rubric").text).css_first("#rubric")
    return json.loads(form.attributes["data-saved"])


def send(served, form, **more):
    return served.client.post("/q/0/rubric", json=form | more).json()


def new_row(text, points="1"):
    return {"number": None, "text": text, "points": points}


def test_a_list_is_pasted_mended_and_saved_by_keyboard(quiz, page, check_accessibility):
    served = quiz(TEXTS)
    page.set_viewport_size({"width": 1366, "height": 650})
    served.open(page, "/q/0/grade").get_by_role("link", name="Key points").first.press("Enter")
    page.wait_for_selector("#rubric[data-ready]")
    page.fill("#pasted", "Any of:\n1. Light (1,5 points)\n2. 2 <b>ATP</b> are made\n3. -½ no units")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_contain_text("Found 3 key points")
    expect(page.locator("#pasted")).to_have_value("Any of:")
    check_accessibility(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Give “2 <b>ATP</b> are made” its points")
    assert served.project.settings(0).key_points is None
    page.keyboard.type("½")
    page.keyboard.press("Tab")
    page.keyboard.type("Say how many.\n")
    page.wait_for_url("**/grade")
    assert list(served.project.settings(0).key_points) == [
        (1, "Light", 1.5, ""),
        (2, "2 <b>ATP</b> are made", 0.5, "Say how many."),
        (3, "no units", -0.5, ""),
    ]


def test_a_new_worth_shows_who_changes_before_it_rescores(graded, page, check_accessibility):
    graded.open(page, "/q/0/rubric").wait_for_selector("#rubric[data-ready]")
    page.get_by_label("Points", exact=True).nth(1).fill("0.5")
    page.keyboard.press("Enter")
    expect(page.locator("#effects")).to_contain_text("out of 1.5, not 2")
    lines = page.locator("#effects li").all_inner_texts()
    assert {"Student 1: from 2 to 1.5", "Student 4: from 1 to 0.5"} <= set(lines)
    assert not any(f"Student {n}" in line for line in lines for n in (2, 3, 5))
    check_accessibility(page)
    page.keyboard.press("Escape")
    assert graded.project.question(0).grades[:2] == [2, 1]
    page.keyboard.press("Enter")
    expect(page.locator("#effects")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/grade")
    assert graded.project.question(0).grades == [1.5, 1, None, 0.5, 0, None]


def test_what_is_typed_in_set_up_outlasts_making_key_points(site, saved, page):
    served = site(saved("id,answer\nStudent 1,light\nStudent 2,water\n"), set_up=False)
    served.open(page, "/setup").wait_for_load_state("networkidle")
    page.fill("#grader", "Teacher 1")
    page.get_by_role("link", name="Grade by key points").click()
    page.wait_for_selector("#rubric[data-ready]")
    page.get_by_role("button", name="Add a key point").click()
    page.keyboard.type("Light\n")
    expect(page.locator("#grader")).to_have_value("Teacher 1")
    expect(page.locator(".question")).to_contain_text("graded by 1 key point, out of 1")
    expect(page.get_by_label("Scores that can be given")).to_have_count(0)
    page.get_by_role("button", name="Start grading").click()
    page.wait_for_url("**/questions")
    assert served.project.settings(0).key_points == Rubric((KeyPoint(1, "Light", 1.0),))
    page.get_by_role("link", name="1 key point").click()
    page.wait_for_url("**/rubric")


def test_rewording_is_saved_at_once_and_changes_no_score(graded):
    form, before = loaded(graded), graded.project.question(0)
    form["rows"][0] |= {"text": "Sunlight", "feedback": "Name the sun."}
    assert send(graded, form) == {"next": "/q/0/grade"}
    after = graded.project.question(0)
    assert (after.grades, after.ticks) == (before.grades, before.ticks)
    assert after.key_points.key_points[0] == (1, "Sunlight", 1, "Name the sun.")


def test_a_new_key_point_says_how_many_come_again_and_gets_a_number_never_used(graded):
    form = loaded(graded)
    form["rows"][1] = new_row("Air")
    asked = send(graded, form)
    assert "4 graded answers will be offered again" in " ".join(asked["said"])
    assert "“Water” will be removed" in " ".join(asked["said"])
    assert "next" in send(graded, form, agreed=asked["agreed"])
    assert graded.project.settings(0).key_points.numbers == {1, 3}


def test_an_overridden_score_is_offered_again_but_its_total_does_not_wait(graded):
    graded.project.grade(0, [4], 0.5, ticks=ticks()._replace(is_overridden=True))
    form = loaded(graded)
    form["rows"].append(new_row("Air"))
    asked = send(graded, form)
    assert "4 graded answers will be offered again, to tick what is new. 4 totals will" in " ".join(
        asked["said"]
    )
    send(graded, form, agreed=asked["agreed"])
    waiting = [own.waits for own in question_scores(graded.queue, 0)[:5]]
    assert waiting == [True, True, True, True, False]


def test_a_frozen_score_is_shown_to_lapse_with_a_new_key_point_and_to_come_back_without(graded):
    freeze_scores(graded.project, graded.queue)
    score, form = graded.project.frozen_scores.questions[0][5].score, loaded(graded)
    form["rows"].append(new_row("Air"))
    asked = send(graded, form)
    assert asked["changes"] == [f"Student 6: from {score:g} to –"]
    send(graded, form, agreed=asked["agreed"])
    form = loaded(graded)
    del form["rows"][2]
    assert send(graded, form)["changes"] == [f"Student 6: from – to {score:g}"]


def test_the_end_of_a_spot_check_is_foretold_only_where_it_comes(graded):
    graded.client.post("/q/0/check/start", json={}).raise_for_status()
    form = loaded(graded)
    form["rows"][0]["points"] = "2"
    assert "spot check will end" not in " ".join(send(graded, form)["said"])
    form["rows"].append(new_row("Air"))
    assert "spot check will end" in " ".join(send(graded, form)["said"])
    assert current_check(graded.project, 0) and graded.project.settings(0).full_score == 2


def test_an_agreement_holds_only_for_what_was_shown(graded):
    form = loaded(graded) | {"cap": "1"}
    asked = send(graded, form)
    graded.project.grade(0, [4], None, ticks=ticks(1, 2))
    again = send(graded, form, agreed=asked["agreed"])
    assert "Student 5: from 2 to 1" in set(again["changes"]) - set(asked["changes"])
    assert graded.project.settings(0).key_points.cap is None


def test_another_windows_key_points_are_shown_before_they_are_replaced(graded):
    form = loaded(graded)
    graded.project.set_key_points(0, Rubric((LIGHT._replace(feedback="Theirs."),)))
    asked = send(graded, form)
    assert "another window" in asked["said"][0] and "Theirs." in asked["said"][0]
    assert "next" in send(graded, form, agreed=asked["agreed"])
    assert list(graded.project.settings(0).key_points) == [LIGHT, WATER._replace(number=3)]


@pytest.mark.parametrize(
    ("change", "words", "field"),
    [
        ({"cap": "3"}, "nobody could get 3", "cap"),
        ({"cap": "many"}, "as a number", "cap"),
        ({"cap": "nan"}, "must be numbers", None),
        ({"rows": [new_row("A"), new_row("a")]}, "a text of its own", "text"),
        ({"rows": [new_row("A", "inf")]}, "must be numbers", None),
        ({"rows": [new_row("A", "-1")]}, "earn nothing", None),
        ({"rows": [new_row(str(n)) for n in range(21)]}, "from 1 to 20", None),
    ],
)
def test_a_mistake_is_named(quiz, change, words, field):
    served = quiz(TEXTS)
    reply = send(served, loaded(served) | {"rows": [new_row("A")]} | change)
    assert words in reply["error"] and reply.get("at", [None])[-1] == field
    assert served.project.settings(0).key_points is None


def test_the_exports_points_are_the_cap_and_another_cap_is_pointed_out(site, saved):
    header = "name,id,attempt,41: Why?,2.0,n correct,score"
    served = site(saved(f"{header}\nStudent 1,501,1,sun,0,0,0\nStudent 2,502,1,air,0,0,0\n"))
    form = loaded(served) | {"rows": [new_row(text) for text in "ABC"]}
    assert "out of 3, not 2" in " ".join(send(served, form, cap="")["said"])
    assert "next" in send(served, form)
    served.project.grade(0, [0, 1], None, ticks=ticks(1, 2, 3, judged=(1, 2, 3)))
    totals = project_totals(served.project, class_scores(served.queue))
    assert (totals.points_possible, totals.students[0].points) == (2, 2)


def test_a_worth_that_makes_a_colleagues_grade_differ_says_that_a_total_will_wait(graded, saved):
    sheet = saved(
        f"id,text,score,stands_for\n{graded.project.question(0).ids[3]},water,1,1\n", "ta.csv"
    )
    assert shortscore.merge(graded.project.path, sheet, grader="TA 1").counts["agree"] == 1
    form = loaded(graded)
    form["rows"][1]["points"] = "2"
    assert "1 total will wait for you." in send(graded, form)["said"]


def test_the_model_learns_again_without_the_earlier_grades_that_go(quiz, site, saved):
    earlier = site(saved("id,text,score\n1,sun,0\n2,rain,1\n3,wind,2\n", "earlier.csv"))
    served = quiz(TEXTS)
    start_from(served.project, earlier.project)
    served.project.set_key_points(0, Rubric((LIGHT, WATER)))
    served.project.grade(0, [0], None, ticks=ticks(1, 2))
    form = loaded(served)
    form["rows"][1]["points"] = "2"
    said = " ".join(send(served, form)["said"])
    assert "3 grades of the earlier class" in said and "must then learn again" in said


def test_the_model_learns_again_where_a_grade_loses_its_last_key_point(graded):
    form = loaded(graded)
    del form["rows"][0]
    assert "learn again" not in " ".join(send(graded, form)["said"])
    graded.project.grade(0, [4], None, ticks=ticks(judged=(1,)))
    assert "must then learn again" in " ".join(send(graded, form)["said"])


def test_a_spot_check_stays_blind(graded):
    form = loaded(graded)
    form["rows"][0]["points"] = form["rows"][1]["points"] = "2"
    assert any("Student 6" in line for line in send(graded, form)["changes"])
    graded.client.post("/q/0/check/start", json={}).raise_for_status()
    asked = send(graded, form)
    assert len(asked["changes"]) == 4 and not any("Student 6" in n for n in asked["changes"])
    assert "4 students" in " ".join(asked["said"]) and "blind" in " ".join(asked["said"])


def test_the_model_learns_the_samples_key_points(site):
    served = site()
    assert [prompt.id for prompt in BundledSample().load(None).prompts][-1] == "meadow"
    with (SAMPLE_FILES / "vaccine.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    numbers = range(1, 6)
    truth = [ticks(*(n for n in numbers if r[f"point_{n}"] == "1"), judged=numbers) for r in rows]
    question = served.project.question(3)
    assert list(question.texts) == [row["text"] for row in rows] and not question.ticks
    with served.project.together():
        for at in range(60):
            served.project.grade(3, [at], None, ticks=truth[at])
    scores = zip(question_scores(served.queue, 3), truth, strict=True)
    wrong = [len(own.ticks.made ^ true.made) for own, true in scores if own.origin is Origin.MODEL]
    assert len(wrong) > 150 and sum(wrong) < 0.1 * 5 * len(wrong)


def test_a_score_that_no_ticks_add_up_to_has_its_reasons_and_its_filter(quiz):
    served = quiz(["light and water", "soil", "light and water too"], scale="0-3")
    served.project.grade(0, [0], 3)
    served.project.grade(0, [1], 0)
    served.project.set_key_points(0, Rubric((LIGHT._replace(points=4),)))
    why = f"/students/why/0/2/{served.project.revision}?score="
    assert served.client.get(f"{why}3").json()["rests_on"][0]["grade"] == "3"
    assert served.client.get(f"{why}7").json() is None
    page = LexborHTMLParser(served.client.get("/q/0/answers").text)
    assert [own.text() for own in page.css("[name=score] option")][1:] == ["0", "3", "4"]
