"""A teacher's whole job in the browser, from a quiz export to a filled gradebook."""

import csv
from itertools import product

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

IDEAS = {
    "metal conducts heat away from your hand": 2,
    "wood is an insulator": 1,
    "spoons sit in a chilly drawer": 0,
}
OPENINGS = ["I think", "Probably because", "We learned that", "My guess:", "It could be that"]
ENDINGS = ["in the morning", "as in our experiment", "and that explains it", "I suppose", "mostly"]
ANSWERS = {f"{a} {idea} {b}": IDEAS[idea] for a, b, idea in product(OPENINGS, ENDINGS, IDEAS)}
# For each student: the score for the first question, and the answer to the second.
CLASS = [(n % 2, text) for n, text in enumerate([*ANSWERS, "", next(iter(ANSWERS))])]
QUESTIONS = ["1: Is metal a conductor?", "1.0", "2: Why does a metal spoon feel colder?", "2.0"]


def written(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def quiz_export(folder):
    rows = [
        [f"Student {n}", 500 + n, 1, "Yes" if score else "No", score, text, 0, score, score]
        for n, (score, text) in enumerate(CLASS)
    ]
    header = ["name", "id", "attempt", *QUESTIONS, "n correct", "score"]
    return written(folder / "quiz.csv", [header, *rows])


def gradebook(totals):
    top = [["Student", "ID", "Section", "Quiz (47)"], ["    Points Possible", "", "", "3.00"]]
    return [*top, *([f"{n}, Student", str(500 + n), "1", total] for n, total in enumerate(totals))]


def grade_by_key(page):
    page.wait_for_selector("#scale[data-ready]")
    text = page.inner_text("#answer")
    page.keyboard.press(str(ANSWERS[text]))
    expect(page.locator("#answer")).not_to_have_text(text)


def test_from_a_quiz_export_to_a_filled_gradebook(site, page, tmp_path):
    def follow(name, role="link"):
        control = page.get_by_role(role, name=name).first
        control.wait_for()
        page.wait_for_load_state()  # its script
        control.press("Enter")

    served = site(None)
    served.open(page).set_input_files("input[type=file]", quiz_export(tmp_path))
    expect(page.locator(".lead")).to_contain_text("a Canvas export: 77 students and 2 questions")
    expect(page.locator("#q0-use")).to_have_value("keep")
    page.get_by_label("Your name").fill("Teacher 1")
    follow("Start grading", "button")

    follow("Start 2: Why")
    page.wait_for_selector("#card:visible")
    for _ in range(15):
        grade_by_key(page)
    follow("When to stop")
    page.locator("#check-title").click()
    follow("Check 20", "button")
    for _ in range(3):
        grade_by_key(page)
    follow("see the result")
    page.locator("#check-title").click()
    follow("Sign off", "button")
    expect(page.locator("#check")).to_contain_text("Signed off by Teacher 1")
    follow("Go on to Finish")
    expect(page.locator(".progress")).to_contain_text("Signed off with at most")
    follow("Freeze the scores", "button")
    follow("Fill in the gradebook")
    page.wait_for_url("**/gradebook")
    page.set_input_files("#file", written(tmp_path / "grades.csv", gradebook([""] * len(CLASS))))
    with page.expect_download() as download:
        follow("Download the filled gradebook")

    totals = [str(score + ANSWERS.get(text, 0)) for score, text in CLASS]
    assert list(csv.reader(download.value.path().read_text().splitlines())) == gradebook(totals)
    assert served.project.question(1).grades.count(None) > 20  # the model did its share
