import csv
import os
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest

from shortscore.datasets.scale import Scale
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.store.project import Project
from shortscore.web import opening
from shortscore.web.app import create_app
from shortscore.web.context import Workspace
from shortscore.web.server import Server


class Site:
    """A real server in a thread. `client` is let in already, and a browser by `open`."""

    def __init__(self, project, folder, port=0):
        self.app = create_app(project and Workspace(project), folder)
        self.server = server = Server(port)
        self.url = server.origin
        self._server = server.serving(self.app)
        self._thread = threading.Thread(target=self._server.run, args=([server.socket],))
        self._thread.start()
        self.client = httpx2.Client(
            base_url=self.url,
            headers={"Origin": self.url},
            trust_env=False,
            verify=False,  # there is no TLS, and loading certificates is slow
            timeout=60,
        )
        self.client.get("/alive", params={"token": self.token})

    @property
    def token(self):
        """The one that is printed, and not yet used."""
        return self.server.tokens.printed

    @property
    def address(self):
        return self.server.address()

    @property
    def project(self):
        return self.app.state.workspace.project

    @property
    def queue(self):
        return self.app.state.workspace.queue

    def open(self, page, path="/"):
        page.goto(f"{self.url}/alive?token={self.token}")
        page.goto(self.url + path)
        return page

    def stop(self):
        self.client.close()
        self._server.should_exit = True
        self._thread.join()
        if workspace := self.app.state.workspace:
            workspace.close()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serves the ungraded sample, a file (with ReadOptions' keywords), a Project, or None."""
    monkeypatch.setattr("shortscore.web.context._list_file", lambda: tmp_path / "recent-projects")
    sites = []

    def serve(source="sample", *, set_up=True, port=0, **options):
        folder = tmp_path / f"site-{len(sites)}"
        folder.mkdir()
        project = source
        if source == "sample":
            project = opening.sample_project(folder)
        elif isinstance(source, str | Path):
            path = folder / f"{Path(source).stem}.shortscore"
            project = Project.create(path, source, ReadOptions(**options))
            if set_up:
                project.set_up()
        sites.append(Site(project, folder, port))
        return sites[-1]

    yield serve
    for each in sites:
        each.stop()


@pytest.fixture
def quiz(site, tmp_path):
    """Serves one ungraded question with these answers, by Student 1, Student 2 and so on."""

    def serve(texts, scale="0-2"):
        path = tmp_path / "quiz.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = ((f"Student {number}", text) for number, text in enumerate(texts, 1))
            csv.writer(file).writerows([("id", "answer"), *rows])
        served = site(path, set_up=False)
        asked = {"wording": "What is it for?", "references": ("It makes energy.",)}
        settings = replace(served.project.settings(0), scale=Scale.declared(scale), **asked)
        served.project.set_up(settings=[settings])
        return served

    return serve


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        is_ci = os.environ.get("CI", "").lower() == "true"
        (pytest.fail if is_ci else pytest.skip)("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails the test on any script or CSP error, in any tab. A refused request is no such error."""
    errors = []

    def keep(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(20_000)
    context.on("console", keep)
    context.on("weberror", lambda error: errors.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture
def check_accessibility():
    """Fails on what axe finds serious or critical."""
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        violations = Axe().run(page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not {each["id"]: [node["html"] for node in each["nodes"]] for each in serious}

    return check
