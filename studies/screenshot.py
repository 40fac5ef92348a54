"""Takes the picture of the grading page that the README shows."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from playwright.sync_api import sync_playwright

from shortscore.datasets.sample import BundledSample
from shortscore.grading.reading.queue import Card, ReadingQueue
from shortscore.grading.store.project import Project
from shortscore.web.opening import sample_project

PICTURE = Path(__file__).parents[1] / "docs" / "teachers" / "page" / "grading.png"
WIDTH, HEIGHT = 1200, 740
SHOWN = "stir it"  # the sample's largest group
FEWEST_READ = 20


def grade_up_to_the_group(project: Project) -> None:
    """Gives the sample's own scores in the page's order, until the group to show comes next."""
    prompt = BundledSample().load(None).prompts[0]
    scores = {answer.text: answer.score for answer in (*prompt.train, *prompt.test)}
    with closing(ReadingQueue(project)) as queue:
        group = positions_of(queue.card_for(0, project.question(0).texts.index(SHOWN)))
        while not (
            queue.progress(0, wait=True).is_begun
            and sum(entry.was_read for entry in project.history(0)) >= FEWEST_READ
            and queue.next_cards(0, 1)[0].text == SHOWN
        ):
            (card,) = queue.next_cards(0, 1, skip=group)
            suggested = queue.predicted(0, card.positions[0])
            project.grade(0, positions_of(card), scores[card.text], suggested=suggested)


def positions_of(card: Card) -> list[int]:
    return [*card.positions, *(at for close in card.close for at in close.positions)]


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path:
            raise SystemExit("Chromium is not on PATH.")
        page = playwright.chromium.launch(executable_path=path).new_page(
            viewport={"width": WIDTH, "height": HEIGHT}
        )
        page.goto(address)
        page.goto(urljoin(address, "/q/0/stop?wait"))  # for the model
        page.goto(urljoin(address, "/q/0/grade"))
        page.wait_for_selector("#group ins")
        page.wait_for_selector("#scale[data-ready]")
        page.screenshot(path=PICTURE, animations="disabled")


def main() -> None:
    with TemporaryDirectory() as folder:
        with sample_project(Path(folder)) as project:
            grade_up_to_the_group(project)
        command = [sys.executable, "-m", "shortscore", "grade", str(project.path), "--no-browser"]
        environment = os.environ | {"SHORTSCORE_CACHE": folder}  # or it is offered to resume
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                assert server.stdout
                photograph(server.stdout.readline().strip())
            finally:
                server.kill()
    print(f"Wrote {PICTURE}, {PICTURE.stat().st_size // 1000} kB.")


if __name__ == "__main__":
    main()
