"""The pages Finish and Students."""

import csv
import io
import re
from dataclasses import replace

import openpyxl
import pytest
from playwright.sync_api import expect

from shortscore.grading.audit.freezing import last_freeze
from shortscore.grading.audit.spot_check import accept_estimate

ANSWERS = [
    ("Zoë Student", "metal conducts heat away from the hand", 2),
    ("=Student 2", "=1+1", 0),
    ("Student 3", "it is magic", 0),
    ("Student 4", "the metal conducts heat well - student 4", 2),
    ("Student 5", "it is just colder", 0),
    ("<b>Student 6</b>", "metal conducts heat away <i>quickly</i>", None),
    ("Student 7", "metal conducts heat away <i>quickly</i>", None),
    ("Student 8", "help me please", None),
]


@pytest.fixture
def quiz(site, tmp_path, monkeypatch):
    """Five are graded. The model gives 2 to the next two, and the last is flagged."""
    monkeypatch.setattr("shortscore.grading.reading.fits.knows_its_risk", lambda _: True)
    with (tmp_path / "quiz.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(name, f"s{n}@example.org", text) for n, (name, text, _) in enumerate(ANSWERS, 1)]
        csv.writer(file).writerows([("name", "email", "text"), *rows])
    served = site(tmp_path / "quiz.csv", scale="0,0.5,1,2", id_column="email")
    project = served.project
    project.set_up(replace(project.options, watch_words=("help me",)))
    project.grader = "Teacher 1"
    for position, (_, _, grade) in enumerate(ANSWERS[:5]):
        project.grade(0, [position], grade)
    project.comment(0, [1], "@once, please")
    accept_estimate(project, served.queue, 0, served.queue.progress(0, wait=True).figure)
    return served


def freeze(quiz):
    quiz.client.post("/finish/freeze", params={"seen": quiz.project.revision}).raise_for_status()


def downloaded(quiz, name, **options):
    reply = quiz.client.get(f"/finish/download/{name}", params=options)
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    return {name: [row[name] for row in rows] for name in rows[0]}


def listed(quiz, **options):
    return re.findall(r'href="/students/(\d+)', quiz.client.get("/students", params=options).text)


def test_downloads_hold_the_frozen_scores_and_say_who_gave_them(quiz):
    assert "Freeze the scores" in quiz.client.get("/finish/download/totals.csv").json()["error"]
    freeze(quiz)
    quiz.project.grade(0, [0], 1)
    totals, copy = downloaded(quiz, "totals.csv"), downloaded(quiz, "scored.csv")
    assert totals["Total (out of 2)"] == ["2", "0", "0", "2", "0", "2", "2", ""]
    assert totals["question: given by"][:7] == ["a person (Teacher 1)"] * 5 + ["the model"] * 2
    assert downloaded(quiz, "totals.csv", all="on")["Total (out of 2)"][7] in ("0", "0.5", "1", "2")
    assert copy["predicted_score"][:7] == totals["Total (out of 2)"][:7]
    assert copy["scored_by"] == ["person"] * 5 + ["model"] * 3
    assert copy["needs_review"] == ["false"] * 7 + ["true"]
    assert "without the 1 difference above" in quiz.client.get("/finish").text


def test_cells_stay_text(quiz):
    freeze(quiz)
    totals = downloaded(quiz, "totals.csv")
    assert (totals["Student"][1], totals["Comments"][1]) == ("'=Student 2", "'@once, please")
    for kind, texts in [("totals", {"=Student 2", "@once, please"}), ("scored", {"=1+1"})]:
        reply = quiz.client.get(f"/finish/download/{kind}.xlsx")
        row = openpyxl.load_workbook(io.BytesIO(reply.content)).active[3]
        assert texts <= {cell.value for cell in row if cell.data_type == "s"}


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("POST", "/finish/freeze?seen=1", 409),
        ("POST", "/finish/freeze", 400),
        ("GET", "/finish/download/totals.exe", 404),
        ("GET", "/students/8", 404),
        ("GET", "/students/why/0/8/9?score=2", 404),
    ],
)
def test_a_request_that_does_not_fit_is_refused(quiz, method, path, status):
    assert quiz.client.request(method, path).status_code == status
    assert last_freeze(quiz.project) is None


def test_students_are_found_by_name_email_and_state(quiz):
    freeze(quiz)
    quiz.project.grade(0, [2], 1)
    assert listed(quiz, search="student ZOE") == ["0"]
    assert listed(quiz, search="s4@") == ["3"]
    assert listed(quiz, show="waiting") == listed(quiz, show="waiting", question=0) == ["7"]
    assert listed(quiz, show="changed") == ["2"]


def test_all_answers_shows_the_frozen_score_of_a_regraded_answers_twin(quiz):
    freeze(quiz)
    quiz.project.grade(0, [5], 0)
    asked = {"show": "model", "score": "2", "names": "on"}
    assert re.findall(r"Student \d", quiz.client.get("/q/0/answers", params=asked).text) == [
        "Student 7"
    ]


def test_a_long_list_comes_in_pages(site):
    served = site()
    assert listed(served, page=2) == list(map(str, range(50, 100)))
    assert listed(served, page=99) == list(map(str, range(200, 220)))


def test_the_list_counts_the_scores_that_the_model_gave(quiz):
    counts = re.findall(r'muted">(\d) of 1<', quiz.client.get("/students").text)
    assert counts == ["0"] * 5 + ["1"] * 3


def test_a_history_has_every_grade_and_undo(quiz):
    project = quiz.project
    project.grader = "Teacher 2"
    project.undo(project.grade(0, [0, 3], 1))
    steps = re.findall(r"</span>\s*<span>(.*?)</li>", quiz.client.get("/students/3").text, re.S)
    assert [" ".join(re.sub("<.*?>", "", step).split()) for step in steps] == [
        "2 from a person (Teacher 1)",
        "1 from a person (Teacher 2), in a group with “metal conducts heat away from the hand”",
        "Undone by Teacher 2, back to 2",
    ]


def test_a_score_that_was_handed_out_is_not_forgotten(quiz):
    for grade in (1, 0.5):
        freeze(quiz)
        quiz.project.grade(0, [5], grade)
    found = re.findall(
        r"frozen at <bdi>(.*)</bdi>, from (.*)\.", quiz.client.get("/students/5").text
    )
    assert found == [("2", "the model"), ("1", "a person (Teacher 1)")]


def test_an_appeal_from_freezing_to_freezing_again(quiz, page, check_accessibility):
    quiz.open(page, "/finish")
    expect(page.locator(".progress tbody")).to_contain_text("1 flagged for review")
    expect(page.locator(".progress tbody")).to_contain_text("probably wrong, accepted")
    check_accessibility(page)
    page.get_by_role("button", name="Freeze the scores").click()
    expect(page.get_by_role("heading", name="No score has changed since")).to_be_visible()

    page.get_by_role("navigation").get_by_role("link", name="Students").click()
    check_accessibility(page)
    page.get_by_role("link", name="<b>Student 6</b>").click()
    expect(page.locator(".why")).to_contain_text("Graded 2metal conducts heat away from the hand")
    expect(page.locator(".why")).to_contain_text("Raises it")
    assert set(re.findall(r"Student \d|Zoë|s\d@", page.content())) == {"Student 6", "s6@"}

    page.locator("summary").press("Enter")
    page.get_by_label("Comment for the student").fill("Say where the heat goes.")
    page.locator("summary").press("1")
    expect(page.locator(".alike label").first).to_contain_text("Identical · 1 student · now 2")
    assert quiz.project.question(0).grades == [2, 0, 0, 2, 0, 1, None, None]
    assert listed(quiz, show="changed") == ["5"]
    assert set(re.findall(r"Student \d|Zoë|s\d@", page.content())) == {"Student 6", "s6@"}
    check_accessibility(page)
    page.locator(".alike input").first.check()
    page.get_by_role("button", name="Regrade the ticked answers").click()
    expect(page.locator(".done")).to_have_text("1 more student got 1.")

    page.get_by_role("link", name="Freeze again").click()
    expect(page.locator(".differences tbody tr")).to_have_text(
        [re.compile(rf"Student {n}.*2 from the model\s+1 from a person", re.S) for n in (6, 7)]
    )
    check_accessibility(page)
    page.get_by_role("button", name="Freeze again").click()
    expect(page.get_by_role("heading", name="No score has changed since")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Totals and comments as CSV").click()
    assert re.fullmatch(r"quiz totals [\d .-]+\.csv", download.value.suggested_filename)
    row = "<b>Student 6</b>,s6@example.org,1,,Say where the heat goes.,1,a person (Teacher 1)"
    assert row in download.value.path().read_text("utf-8-sig")


def test_a_printout_names_no_classmate(quiz, page):
    quiz.project.comment(0, [5], "Compare with Zoë's answer.")
    quiz.project.undo(quiz.project.grade(0, [3, 5], 1))
    quiz.open(page, "/students/5")
    expect(page.locator(".why")).to_contain_text("Graded 2")
    assert "Compare with Zoë" in page.inner_text("main")
    page.emulate_media(media="print")
    printed = page.inner_text("main")
    assert "Compare with [name]'s answer." in printed and "Student 6" in printed
    assert "well - [name]" in printed and not re.search("Zoë|Student [^6]", printed)


def test_a_regrade_is_undone_or_refused_where_it_was_made(quiz, page):
    freeze(quiz)
    quiz.open(page, "/students/5").locator("summary").click()
    page.get_by_role("button", name="0", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".source")).to_contain_text("Given by the model")
    expect(page.locator(".why")).to_contain_text("from when it gave this score")
    quiz.project.grade(0, [5], 1)
    page.locator("summary").click()
    page.keyboard.press("0")
    expect(page.locator(".graded .error")).to_contain_text("Another window gave 1")
    assert quiz.project.question(0).grades[5] == 1


def test_a_student_who_never_submitted_is_not_said_to_wait_for_a_score(site, saved):
    header = (
        "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/1.00,Response 1"
    )
    time = "9 March 2026 10:00 AM"
    source = saved(
        f"{header}\n01,Student,s01@example.org,Finished,{time},{time},9 mins,-,sun\n"
        f"02,Student,s02@example.org,In progress,{time},-,-,-,moon\n"
    )
    served = site(source, scale="0,1")
    served.project.grade(0, [0], 1)
    assert "Only 1 of them can count" in served.client.get("/setup").text
    page = served.client.get("/finish").text
    assert "1 total</a> will be left out." in page and "No attempt was finished" in page
