import html
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from shortscore.grading.audit.freezing import freeze_scores

PAGE = "/finish/gradebook"
# The totals are 4, 2, 4, 0 and 3 out of 4.
EXPORT = """\
name,id,section,submitted,attempt,1: Why cold?,2.0,2: Why late?,2.0,n correct,n incorrect,score
Student 1,501,1,x,1,heat flows,2,light is faster,2,0,0,0
<b>طالب</b> 2,502,1,x,1,it is metal,1,sound is slow,1,0,0,0
Student 3,503,1,x,1,it conducts,2,sound is slower,2,0,0,0
学生四,504,1,x,1,no idea,0,clouds,0,0,0,0
Student 5,505,1,x,1,heat leaves,2,distance,1,0,0,0
"""
CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz 2 (46),Quiz 3 (47)
    Points Possible,,,,4.00,10.00
"1, Student",501,a,1,1.00,{}
"2, <b>طالب</b>",502,b,1,,{}
"3, Student",503,c,1,,EX
学生四,504,d,1,,{}
"6, Student",506,f,1,,
"""
MOODLE = "ID number,Quiz: Quiz 3 (Real),Quiz: Quiz 3 (Feedback)\n501,{},{}\n502,{},\n"


@pytest.fixture
def finished(site, saved):
    served = site(saved(EXPORT), zeros="graded")
    served.project.comment(0, [0], "Well put.")
    freeze_scores(served.project, served.queue)
    return served


def send(served, text):
    reply = served.client.post(f"{PAGE}/upload", params={"name": "b.csv"}, content=text.encode())
    return reply.json()["next"]


def download_link(served, address):
    found = re.search(r'id="download".*? href="(.*?)"', served.client.get(address).text)
    return found and html.unescape(found[1])


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the filled gradebook").press("Enter")
    return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8")


def test_canvas_from_upload_to_download(finished, page, saved, shortscore, check_accessibility):
    finished.open(page, PAGE)
    page.set_input_files("#file", saved("id,text\n1,a\n", "wrong.csv"))
    expect(page.locator("#file-error")).to_contain_text("wrong.csv is no gradebook")
    check_accessibility(page)
    page.set_input_files("#file", saved(CANVAS.format("", "3.00", ""), "成绩.csv"))
    page.get_by_label("Column", exact=True).select_option(label="Quiz 3 (47)")
    expect(page.get_by_text("Needs your answer")).to_have_count(2)
    expect(page.locator("#download")).to_have_count(0)
    assert "--" not in page.inner_text("main")
    check_accessibility(page)

    page.get_by_label("Scale the totals to 10 points").press("Space")
    expect(page.get_by_text("Needs your answer")).to_have_count(1)
    expect(page.get_by_label("Scale the totals to 10 points")).to_be_focused()
    page.get_by_label("Replace those grades").press("Space")
    expect(page.locator("#summary")).to_have_text("3 of 5 students get a total in Quiz 3.")
    expect(page.locator("tbody tr").nth(1).locator("> *")).to_have_text(
        ["<b>طالب</b> 2", "3.00", "5"]
    )
    expect(page.locator(".left-out li")).to_have_text(
        ["Student 5 (not in the gradebook)", "6, Student", "Student 3"]
    )
    expect(page.get_by_text("Canvas takes no comments")).to_be_visible()
    page.emulate_media(color_scheme="dark")
    check_accessibility(page)
    assert downloaded(page) == ("成绩 (filled).csv", CANVAS.format(10, 5, 0))

    flags = ["--into", "成绩.csv", "-o", "up.csv", "--rescale", "--overwrite"]
    shortscore("gradebook", finished.project.path, "--column", "Quiz 3", *flags)
    assert Path("up.csv").read_text("utf-8") == CANVAS.format(10, 5, 0)

    # Leave to replace the grades of one column is none for another.
    page.get_by_label("Column", exact=True).select_option(label="Quiz 2 (46)")
    expect(page.get_by_text("Needs your answer")).to_have_count(1)
    expect(page.get_by_label("Replace those grades")).not_to_be_checked()


def test_moodle_needs_its_points_and_a_pair_of_columns(finished, page, check_accessibility):
    finished.open(page, send(finished, MOODLE.format("-", "", "-")))
    expect(page.get_by_text("Nobody could be matched")).to_be_visible()
    page.get_by_label("In the quiz export").select_option("id")
    page.get_by_label("In the gradebook", exact=True).select_option("ID number")
    expect(page.locator("#summary")).to_contain_text("2 of 2 students")
    points = page.get_by_label("Points possible in this column")
    points.fill("four")
    points.press("Enter")
    expect(page.get_by_text("Type a number above 0")).to_be_visible()
    check_accessibility(page)
    points.fill("4")
    points.press("Enter")
    assert downloaded(page)[1] == MOODLE.format(4, "1: Why cold?: Well put.", 2)
    expect(page.get_by_text("upload the file as a CSV file")).to_be_visible()


def test_the_download_is_what_the_preview_showed(finished):
    address = send(finished, CANVAS.format("", "", "")) + "&column=5&answered=5"
    assert download_link(finished, address) is None
    link = download_link(finished, address + "&way-rescale=unscaled")
    finished.project.grade(0, [0], 2)  # as it was
    assert "changed after" not in finished.client.get(address).text
    finished.project.grade(0, [0], 0)
    assert "(Student 1) changed after they were frozen" in finished.client.get(address).text
    assert finished.client.get(link).status_code == 409
    address += "&way-rescale=unscaled"
    assert download_link(finished, address) is None
    for answer, total in (("frozen_scores", 4), ("present_scores", 2)):
        chosen = download_link(finished, f"{address}&way-present_scores={answer}")
        assert finished.client.get(chosen).text == CANVAS.format(total, 2, 0)
    freeze_scores(finished.project, finished.queue)
    assert "changed after the preview" in finished.client.get(link).json()["error"]
    send(finished, MOODLE)
    assert "no longer open" in finished.client.get(link).json()["error"]
    assert "no longer open" in finished.client.get(address).text


def test_the_preview_shows_the_comment_that_goes_and_the_one_that_comes(finished, page):
    finished.project.comment(0, [0], "Say more.")
    finished.open(page, send(finished, MOODLE.format(4, "1: Why cold?: Well put.", "-")))
    page.get_by_label("In the quiz export").select_option("id")
    page.get_by_label("In the gradebook", exact=True).select_option("ID number")
    expect(page.locator("td.comment del")).to_have_text("Now: 1: Why cold?: Well put.")
    expect(page.locator("td.comment").first).to_contain_text("1: Why cold?: Say more.")


def test_set_up_asks_what_the_file_cannot_tell_and_finish_names_it(site, saved, page):
    rows = "Student A,1/4/2026,heat,2\nStudent B,2/3/2026,,\nStudent A,2/3/2026,none,0\n"
    served = site(saved("name,date,answer,score\n" + rows), set_up=False, scale="0-2")
    served.open(page, "/setup")
    expect(page.locator("[name=order]:checked, [name=namesakes]:checked")).to_have_count(0)
    page.get_by_role("button", name="Start grading").click()
    expect(page.get_by_text("Choose one of these.")).to_have_count(2)
    assert not served.project.is_set_up
    page.get_by_label("It is the same student each time").check()
    page.get_by_label("The day comes first").check()
    page.get_by_role("button", name="Start grading").click()
    page.wait_for_url("**/questions")
    served.open(page, "/finish")
    named = page.locator("#last-look li")
    expect(named).to_have_text(["Student B", "Student A (attempt 2 of 2 counts)"])
    assert served.project.students()[0].answers == {0: 0}

    freeze_scores(served.project, served.queue)
    served.project.grade(0, [1], 1)
    seen = served.project.set_up_revision
    assert served.client.post("/setup", json={"seen": seen, "order": "month-first"}).is_success
    freeze_scores(served.project, served.queue)
    form = {"seen": served.project.set_up_revision, "namesakes": "different"}
    assert "other students" in served.client.post("/setup", json=form).json()["fields"]["namesakes"]


def test_set_up_takes_a_bonus_question_and_says_how_canvas_counts(site):
    served = site(Path(__file__).parents[1] / "formats/cases/canvas-bonus.csv", zeros="graded")
    text = served.client.get("/setup").text
    assert "fudge points" in text and ">Bonus: name a metal.</h2>" in text
    form = {"seen": served.project.set_up_revision, "questions": {1: {"points": "0"}}}
    assert served.client.post("/setup", json=form).is_success
    assert "Student 04</bdi></a> <span" in (text := served.client.get("/finish").text)
    assert "(7 of 3, with a bonus)" in text


def test_scores_are_frozen_first(site, saved):
    text = site(saved(EXPORT), zeros="graded").client.get(PAGE).text
    assert "Freeze the scores" in text and 'type="file"' not in text
