"""No confirmed grade is lost: the real command, killed, short of disk, or run twice."""

import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx2
import pytest

from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.project_scores import question_scores
from shortscore.grading.store.project import Project

ANSWERS = 600


class Command:
    def __init__(self, path, stack):
        arguments = [sys.executable, "-m", "shortscore", "grade", path, "--no-browser"]
        self.process = stack.enter_context(subprocess.Popen(arguments, stdout=subprocess.PIPE))
        stack.callback(self.process.kill)
        origin, _, token = self.process.stdout.readline().decode().strip().partition("/?token=")
        options = {"trust_env": False, "verify": False, "timeout": 60}
        self.client = stack.enter_context(httpx2.Client(base_url=origin, **options))
        self.client.get("/alive", params={"token": token})

    def save(self, position, score=None, comment=None):
        """Unless another is given, an answer's grade follows from its position."""
        grade = {"positions": [position], "score": str(position % 3 if score is None else score)}
        return self.client.post("/q/0/save", json=grade | {"seen": 0, "comment": comment})

    def left(self):
        return self.client.post("/q/0/cards", json={}).json()["left"]


@pytest.fixture
def path(saved):
    file = saved("id,text\n" + "".join(f"{n},it is {n} grams\n" for n in range(ANSWERS)))
    path = file.with_suffix(".shortscore")
    with Project.create(path, file, ReadOptions(scale="0,1,2")) as project:
        project.set_up()
    return path


@pytest.fixture
def start(path, empty_cache):
    with ExitStack() as stack:
        yield lambda: Command(path, stack)


def stored(path):
    """The grades and the comments, by position."""
    with Project.open(path) as project:
        grades = enumerate(project.question(0).grades)
        return {at: grade for at, grade in grades if grade is not None}, project.comments(0)


def test_every_confirmed_grade_outlasts_kill_9(start, path):
    def grade_until_killed(positions):
        with suppress(httpx2.TransportError):
            for position in positions:
                command.save(position, comment=f"On {position}").raise_for_status()
                confirmed.add(position)
                if len(confirmed) >= 30:
                    under_way.set()

    command, confirmed, under_way = start(), set(), threading.Event()
    with ThreadPoolExecutor(3) as tabs:  # so that a write is under way at any moment
        running = [tabs.submit(grade_until_killed, range(n, ANSWERS, 3)) for n in range(3)]
        under_way.wait(60)
        command.process.kill()
    assert not any(tab.exception() for tab in running) and 30 <= len(confirmed) < ANSWERS
    left = start().left()
    grades, comments = stored(path)
    assert confirmed <= set(grades) and left == ANSWERS - len(grades)
    # A grade that was not confirmed is there with its comment, or not at all.
    assert grades == {at: at % 3 for at in comments}


def test_a_full_disk_is_named_and_grading_goes_on_once_there_is_room(start, path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux, to limit a running process's files")
    command, unlimited = start(), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert command.save(1).status_code == 200
    # First the journal cannot be written, and then the project cannot grow halfway through a write.
    for most_bytes in (0, path.stat().st_size):
        resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, (most_bytes, unlimited[1]))
        refused = command.save(2, comment="long " * 2000)
        assert refused.status_code == 507 and "disk is full" in refused.json()["error"]
        assert command.left() == ANSWERS - 1
        assert stored(path) == ({1: 1}, {})
    resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert command.save(2, comment="short").status_code == 200
    assert stored(path) == ({1: 1, 2: 2}, {2: "short"})


def test_two_processes_see_each_other_s_grades_and_overwrite_none(start, path):
    def grade_all(score):
        return [commands[score].save(position, score).status_code for position in range(30)]

    commands = start(), start()
    assert [command.left() for command in commands] == [ANSWERS] * 2
    with ThreadPoolExecutor(2) as pool:
        replies = list(zip(*pool.map(grade_all, (0, 1)), strict=True))
    assert all(sorted(pair) == [200, 409] for pair in replies)
    assert stored(path)[0] == {at: pair.index(200) for at, pair in enumerate(replies)}
    assert commands[0].save(98).status_code == commands[1].save(99).status_code == 200
    assert [command.left() for command in commands] == [ANSWERS - 32] * 2


def test_an_upload_that_was_killed_is_cleared_at_the_next_start(start, tmp_path, monkeypatch):
    def half_of_an_export():
        yield b"id,text\n" + b"1,private\n" * 9999
        while not list(temporary.glob("*/quiz.csv")):
            time.sleep(0.01)
        command.process.kill()
        command.process.wait()

    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    command = start()
    with pytest.raises(httpx2.TransportError):
        command.client.post("/open/file?name=quiz.csv", content=half_of_an_export())
    assert list(temporary.glob("*/quiz.csv"))
    start()
    assert not list(temporary.iterdir())


def test_the_models_and_open_tabs_follow_a_copy_that_is_put_over_the_project(quiz, page, tmp_path):
    served = quiz(["heat flows", "no idea", "heat flows out"])
    project = served.project
    with Project.open(copy := shutil.copy(project.path, tmp_path)) as colleague:
        colleague.grade(0, [0], 0)
        colleague.grade(0, [1], 2)
    project.grade(0, [0], 2)
    project.grade(0, [1], 0)
    assert [own.score for own in question_scores(served.queue, 0)] == [2, 0, 2]
    old_tab = {"X-Project": served.client.get("/alive").json()["project"]}
    served.open(page, "/questions")
    shutil.copyfile(copy, project.path)
    page.locator("#gone", has_text="The page now shows that copy").wait_for()
    assert [own.score for own in question_scores(served.queue, 0)] == [0, 2, 0]
    grade = {"positions": [2], "score": "2", "seen": project.revision}
    refused = served.client.post("/q/0/save", json=grade, headers=old_tab)
    assert refused.status_code == 409 and "Another copy" in refused.json()["error"]


def test_a_damaged_copy_over_the_project_is_said_in_every_tab(quiz):
    served = quiz(["heat flows", "no idea"])
    served.project.path.write_bytes(served.project.path.read_bytes()[:9000])
    assert "is damaged" in served.client.get("/alive").json()["trouble"]
    shown = served.client.get("/questions", headers={"Accept": "text/html"})
    assert shown.status_code == 400 and "Use a backup" in shown.text
    assert served.client.get("/open").status_code == 200
