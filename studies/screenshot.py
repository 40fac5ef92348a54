"""Takes the pictures of the README and the teacher's guide, on the page's sample class."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from zipfile import ZipFile

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import shortscore
from shortscore.datasets.rubric import Ticks
from shortscore.datasets.sample import BundledSample
from shortscore.grading.audit.decisions import set_limit
from shortscore.grading.reading.queue import Card, ReadingQueue
from shortscore.grading.store.project import Project
from shortscore.web.opening import SAMPLE_FILES, sample_project

PICTURES = Path(__file__).parents[1] / "docs" / "teachers" / "pictures"
WIDTH = 1200
COLOURS = 128  # a palette makes a picture a third as large
SHOWN = "stir it"  # the sample's largest group
FEWEST_READ = 20
APPEALING, WITH_FEEDBACK = 70, 92  # students whom the model has scored
TICKED, TICKED_READ = 3, 80  # the question with key points, and how many of its answers are read


def grade_up_to_the_group(project: Project) -> None:
    """Gives the sample's own scores in the page's order, until the group to show comes next."""
    prompt = BundledSample().load(None).prompts[0]
    scores = {answer.text: answer.score for answer in (*prompt.train, *prompt.test)}
    with closing(ReadingQueue(project)) as queue:
        shown = project.question(0).texts.index(SHOWN)
        groups = map(positions_of, queue.next_cards(0, len(scores)))
        group = next(own for own in groups if shown in own)
        while not (
            queue.progress(0, wait=True).is_begun
            and sum(entry.was_read for entry in project.history(0)) >= FEWEST_READ
            and queue.next_cards(0, 1)[0].text == SHOWN
        ):
            (card,) = queue.next_cards(0, 1, skip=group)
            suggested = queue.predicted(0, card.positions[0])
            project.grade(0, positions_of(card), scores[card.text], suggested=suggested)


def grade_the_other_plain_questions(project: Project) -> None:
    with project.together():
        for number, prompt in enumerate(BundledSample().load(None).prompts[1:], 1):
            scores = {answer.text: answer.score for answer in (*prompt.train, *prompt.test)}
            for at, text in enumerate(project.question(number).texts):
                project.grade(number, [at], scores[text])


def tick_the_first_answers(project: Project) -> None:
    """Gives the sample's own ticks, so that the model proposes those of the next answer."""
    with (SAMPLE_FILES / "vaccine.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    judged = frozenset(own.number for own in project.settings(TICKED).key_points or ())

    def tick(at: int) -> None:
        made = frozenset(number for number in judged if rows[at][f"point_{number}"] == "1")
        project.grade(TICKED, [at], None, ticks=Ticks(made, judged))

    for at in range(TICKED_READ):
        tick(at)
    with closing(ReadingQueue(project)) as queue:
        # Nothing is proposed for a flagged answer, or for one that the model is too unsure of.
        while queue.progress(TICKED, wait=True).left:
            (card,) = queue.next_cards(TICKED, 1)
            if any(chance > 0.5 for _, chance in card.tick_chances):
                break
            tick(card.positions[0])


def merge_another_grade(project: Project) -> None:
    """A colleague's sheet, which differs on one answer to the second question."""
    question = project.question(1)
    at = question.grades.index(2)
    row = question.ids[at], question.id, question.texts[at], 1
    with (sheet := project.path.with_name("sheet.csv")).open("w", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "prompt", "text", "score"), row])
    shortscore.merge(project.path, sheet, grader="Teaching assistant")


def positions_of(card: Card) -> list[int]:
    return [*card.positions, *(at for close in card.close for at in close.positions)]


def save(page: Page, name: str, height: int, width: int = WIDTH) -> None:
    page.set_viewport_size({"width": width, "height": height})
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    path = PICTURES / f"{name}.png"
    picture.quantize(COLOURS, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"Wrote {path.name}, {path.stat().st_size // 1000} kB.")


def visit(page: Page, path: str, *ready: str) -> None:
    page.goto(urljoin(page.url, path))
    for selector in ready:
        page.wait_for_selector(selector)


def while_grading(page: Page) -> None:
    visit(page, "/q/0/stop?wait")  # for the model
    save(page, "stopping", 490)
    page.set_viewport_size({"width": WIDTH, "height": 700})  # a group is ticked once it is in view
    visit(page, "/q/0/grade", "#group :checked", "#scale[data-ready]")
    save(page, "grading", 700)
    visit(page, f"/q/{TICKED}/rubric", "#rubric[data-ready]")
    save(page, "rubric", 880)
    visit(page, f"/q/{TICKED}/stop?wait")
    visit(page, f"/q/{TICKED}/grade", ".key-points .suggested", "#scale[data-ready]")
    save(page, "key-points", 600)
    visit(page, "/questions")
    save(page, "questions", 535)
    visit(page, "/setup")
    save(page, "set-up", 830)
    visit(page, "/finish")
    save(page, "finishing", 890)


def afterwards(page: Page, project: Project) -> None:
    set_limit(project, 100)  # so that no score is held back
    visit(page, "/finish")
    page.click("#freeze")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the feedback").click()
    visit(page, f"/students/{APPEALING}")
    page.wait_for_selector("text=Working out", state="hidden")
    save(page, "student", 620)
    with ZipFile(download.value.path()) as files:
        sheets = sorted(name for name in files.namelist() if name.startswith("Students/"))
        sheet = page.context.new_page()
        sheet.set_content(files.read(sheets[WITH_FEEDBACK]).decode())
    save(sheet, "feedback", sheet.evaluate("document.documentElement.offsetHeight"), width=800)
    merge_another_grade(project)
    visit(page, "/q/1/grade", "#scale[data-ready]")
    save(page, "colleague", 650)


def photograph(address: str, project: Project) -> None:
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path:
            raise SystemExit("Chromium is not on PATH.")
        page = playwright.chromium.launch(executable_path=path).new_context().new_page()
        page.goto(address)
        while_grading(page)
        afterwards(page, project)


def main() -> None:
    with TemporaryDirectory() as folder, sample_project(Path(folder)) as project:
        grade_up_to_the_group(project)
        grade_the_other_plain_questions(project)
        tick_the_first_answers(project)
        command = [sys.executable, "-m", "shortscore", "grade", str(project.path), "--no-browser"]
        environment = os.environ | {"SHORTSCORE_CACHE": folder}  # or it is offered to resume
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                assert server.stdout
                photograph(server.stdout.readline().strip(), project)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
