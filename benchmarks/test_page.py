"""The grading page with 10 questions. The command runs in a process of its own.

SHORTSCORE_CLASS_SIZE sets another size than 3,000, to try the benchmarks themselves.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
import numpy as np
import pytest
from large_answers import spliced
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.datasets.sample import BundledSample
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.file_scores import score_question
from shortscore.grading.store.project import Project
from shortscore.scorer.flag_rule import FlagRule
from shortscore.scorer.model import train_question

QUESTIONS, GRADED, SCALE = 10, 200, "0,1,2,3"
SIZE = int(os.environ.get("SHORTSCORE_CLASS_SIZE", "3000"))
KEY_POINTS = Rubric(tuple(KeyPoint(number, f"Key point {number}", 1) for number in range(1, 9)))
CORES = os.sched_getaffinity(0) if sys.platform == "linux" else set()
LIBRARIES = "import jinja2, numpy, polars, scipy.linalg, scipy.sparse, starlette.routing, uvicorn"
# From a key's press until the frame after the one that has the next answer, and until "Saved".
STOPWATCH = """() => {
  window.times = { shown: [], saved: [] };
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const watch = (id, act) =>
    new MutationObserver(([{ target }]) => act(target.textContent))
      .observe(document.getElementById(id), { childList: true });
  const stop = (list) => list.push(performance.now() - pressed);
  watch("answer", () => requestAnimationFrame(() => setTimeout(stop, 0, times.shown)));
  watch("status", (text) => text.startsWith("Saved") && stop(times.saved));
}"""

pytestmark = pytest.mark.skipif(not CORES, reason="needs Linux")


class Class(NamedTuple):
    size: int
    file: Path
    project: Path  # with GRADED grades in each question
    scores: list  # of the first question, which has the longest answers


@pytest.fixture(scope="module", params=[SIZE, pytest.param(30_000, marks=pytest.mark.large)])
def course(request, tmp_path_factory):
    prompts = BundledSample().load(None).prompts[::-1]
    pools = [spliced([*prompt.train, *prompt.test], request.param) for prompt in prompts]
    asked = [pools[number % len(pools)] for number in range(QUESTIONS)]
    file = tmp_path_factory.mktemp("class") / "quiz.csv"
    with file.open("w", encoding="utf-8", newline="") as out:
        rows = ((a.id, f"Q{n}", a.text) for n, answers in enumerate(asked) for a in answers)
        csv.writer(out).writerows([("id", "question", "text"), *rows])
    path = file.with_name("resumed.shortscore")
    with Project.create(path, file, ReadOptions(scale=SCALE)) as project, project.together():
        project.set_up()
        for number, answers in enumerate(asked):
            for position in range(GRADED):
                project.grade(number, [position], answers[position].score)
    return Class(request.param, file, path, [answer.score for answer in asked[0]])


@pytest.fixture(scope="module")
def ticked_course(course):
    """The first question has 8 key points, each made by a word that about half its answers use."""
    path = Path(shutil.copy(course.project, course.project.with_stem("ticked")))
    with Project.open(path) as project, project.together():
        texts = project.question(0).texts
        uses = Counter(word for text in texts for word in set(text.split()))
        words = sorted(uses, key=lambda word: (abs(uses[word] - len(texts) / 2), word))[:8]
        made = [{n for n, word in enumerate(words, 1) if word in text.split()} for text in texts]
        project.set_key_points(0, KEY_POINTS)
        for position, own in enumerate(made[:GRADED]):
            project.grade(0, [position], ticks=Ticks(frozenset(own), KEY_POINTS.numbers))
    return course._replace(
        project=path, scores=dict(zip(map(str.rstrip, texts), made, strict=True))
    )


@pytest.fixture(scope="module")
def browser():
    """The command has one core, as in every benchmark, and the browser has the others."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium on PATH")
    own = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CORES - own or own)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path)
        os.sched_setaffinity(0, own)
        yield launched


@pytest.fixture
def command(benchmark, tmp_path):
    """Serves a copy of a file, which is then `served`, and yields the address."""

    @contextmanager
    def serve(source, *options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        serve.served = shutil.copy(source, folder)
        arguments = ["grade", serve.served, "--no-browser", *options]
        process = subprocess.Popen(
            [sys.executable, "-m", "shortscore", *arguments],
            stdout=subprocess.PIPE,
            env=os.environ | {"SHORTSCORE_CACHE": str(folder)},
        )
        try:
            yield process.stdout.readline().decode().strip()
            # wait4's figure would start from this process's own peak.
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            benchmark.extra_info["peak MB"] = round(int(peak[1]) * 1024 / 1e6)
        finally:
            process.kill()
            usage = os.wait4(process.pid, 0)[2]
            benchmark.extra_info["CPU seconds"] = round(usage.ru_utime + usage.ru_stime, 1)

    return serve


def open_first_answer(page, address, *, is_new=False):
    page.set_default_timeout(120_000)
    page.goto(address)
    if is_new:
        page.click("button:text('Start grading')")
    page.click(".questions a.primary")
    page.wait_for_selector("#answer:not(:empty)")


@contextmanager
def connected(address):
    origin = address.partition("/?")[0]
    with httpx2.Client(base_url=origin, trust_env=False, timeout=120) as client:
        client.get(address, follow_redirects=True)
        yield client


def percentiles(milliseconds):
    return dict(
        zip(("median", "95th"), np.percentile(milliseconds, [50, 95]).round().tolist(), strict=True)
    )


def test_importing_its_libraries(benchmark):
    arguments = ([sys.executable, "-c", LIBRARIES],)
    benchmark.pedantic(subprocess.check_call, arguments, rounds=3, warmup_rounds=1)


@pytest.mark.parametrize("start", ["new", "resumed"])
def test_first_answer(benchmark, course, command, browser, start):
    """From starting the command, through every page on the way. The aim is 5 s."""
    source = (course.file, "--scale", SCALE) if start == "new" else (course.project,)

    def run():
        address = running.enter_context(command(*source))
        open_first_answer(running.enter_context(browser.new_page()), address, is_new=start == "new")

    with ExitStack() as running:
        benchmark.pedantic(run, setup=running.close, rounds=3)
    benchmark.extra_info["median seconds"] = round(benchmark.stats.stats.median, 1)
    benchmark.extra_info["peers"] = ["test_importing_its_libraries"]


def test_waiting_for_a_fit(benchmark, course):
    """What each next answer would take without the background thread."""
    with Project.open(course.project) as project:
        question = project.question(0)
    benchmark.pedantic(
        lambda: score_question(question, train_question(question), FlagRule()), rounds=2
    )


def test_next_answer_over_http(benchmark, course, command):
    """A grade is saved and the next cards are fetched, 10 times a second. The aim is 100 ms."""

    def post(route, **body):
        return client.post(f"/q/0/{route}", json=body).raise_for_status().json()

    def grade():
        card = replies[-1]["cards"][0]
        score = str(course.scores[card["positions"][0]])
        post("save", positions=card["positions"], score=score, seen=card["seen"])
        replies.append(post("cards"))

    with command(course.project) as address, connected(address) as client:
        replies = [post("cards")]
        benchmark.pedantic(grade, setup=lambda: time.sleep(0.1), rounds=100)
    assert not any(reply["failure"] for reply in replies) and replies[-1]["wrong"] is not None
    benchmark.extra_info["ms"] = percentiles(np.array(benchmark.stats.stats.data) * 1000)
    benchmark.extra_info["peers"] = [f"test_waiting_for_a_fit[{course.size}]"]


def test_next_answer_in_chromium(benchmark, course, command, browser):
    keys = iter(map(str, course.scores))
    time_grading(benchmark, course, command, browser, lambda page: [next(keys)])


def test_next_answer_with_key_points(benchmark, ticked_course, command, browser):
    """The model's ticks are put right, and then confirmed. The aim is 100 ms."""

    def keys(page):
        boxes = page.eval_on_selector_all(".key-points input", "all => all.map(b => b.checked)")
        made = ticked_course.scores[page.text_content("#answer")]
        return [*(str(n) for n, box in enumerate(boxes, 1) if box != (n in made)), "Enter"]

    time_grading(benchmark, ticked_course, command, browser, keys)


def previewed(client, worth):
    """The form with another worth for the first key point, agreed to as the page would send it."""
    page = LexborHTMLParser(client.get("/q/0/rubric").text)
    form = json.loads(page.css_first("#rubric").attributes["data-saved"])
    form["rows"][0]["points"] = str(worth)
    reply = client.post("/q/0/rubric", json=form).raise_for_status().json()
    assert len(reply["changes"]) > GRADED
    return form | {"agreed": reply["agreed"]}


def test_preview_of_key_points(benchmark, ticked_course, command):
    """Until the page lists who would change. The aim is 1 s."""
    with command(ticked_course.project) as address, connected(address) as client:
        client.get("/students").raise_for_status()  # waits for the first fit of every question
        benchmark.pedantic(previewed, (client, 2), rounds=5)
    benchmark.extra_info["ms"] = percentiles(np.array(benchmark.stats.stats.data) * 1000)


@pytest.mark.parametrize("path", ["/q/0/answers", "/q/0/stop?wait", "/students"])
def test_change_of_key_points(benchmark, ticked_course, command, path):
    """From saving a new worth until a page has the model's scores under it. The aim is 1 s."""
    worths, pages = iter(range(2, 100)), []

    def change(form):
        assert "next" in client.post("/q/0/rubric", json=form).json()
        pages.append(client.get(path).raise_for_status().text)

    with command(ticked_course.project) as address, connected(address) as client:
        client.get("/students").raise_for_status()
        benchmark.pedantic(change, setup=lambda: ((previewed(client, next(worths)),), {}), rounds=5)
    assert len(set(pages)) == len(pages) and not any("latest grades" in own for own in pages)
    benchmark.extra_info["ms"] = percentiles(np.array(benchmark.stats.stats.data) * 1000)


def time_grading(benchmark, course, command, browser, keys_for):
    """Keys are pressed as fast as the page takes them. The page's own clock gives the figures."""

    def grade():
        for key in keys_for(page):
            page.keyboard.press(key)
        page.wait_for_selector("#status:has-text('Saved')")

    def until_ready():
        page.wait_for_selector("#scale[data-ready]")

    with command(course.project) as address, browser.new_page() as page:
        open_first_answer(page, address)
        page.evaluate(STOPWATCH)
        benchmark.pedantic(grade, setup=until_ready, rounds=50)
        until_ready()
        times = page.evaluate("times")
    assert len(times["shown"]) == len(times["saved"]) == 50
    benchmark.extra_info |= {f"ms until {name}": percentiles(own) for name, own in times.items()}
