"""Opening a class, and the overview of its questions."""

import re
from pathlib import Path

import pytest

from shortscore.formats.answers.reading import ReadOptions
from shortscore.formats.tables import limits
from shortscore.grading.store.project import Project
from shortscore.web.opening import project_for, safe_name

CASES = Path(__file__).parents[1] / "formats" / "cases"
ANSWERS = "id,text,score\n1,the sun,1\n2,the moon,0\n3,sunlight,\n"


def test_the_sample_is_ungraded_and_set_up(site):
    project = site().project
    assert project.is_set_up
    assert [set(project.question(n).grades) for n in project.numbers("grade")] == [{None}] * 4
    assert project.settings(2).scale.values == (0, 1, 2, 3)
    assert project.settings(1).references[0].startswith("Metal conducts heat")
    assert [len(student.answers) for student in project.students()] == [4] * 220


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../quiz.csv", "quiz.csv"),
        ("C:\\Users\\quiz 1.xlsx", "quiz 1.xlsx"),
        ("..", "answers.csv"),
        (".a\0b\n.csv", "a_b_.csv"),
        ("测验" * 200 + ".csv", "测验" * 25 + ".csv"),
    ],
)
def test_a_file_name_is_never_a_path(name, safe):
    assert safe_name(name) == safe


@pytest.mark.parametrize("name", ["quiz", "A quiz with a very long name " * 3 + "at last"])
def test_an_export_that_has_a_project_is_offered_it(site, name):
    def upload(content, name=name, project=""):
        params = {"name": f"../{name}.csv", "project": project}
        return served.client.post("/open/file", params=params, content=content).json()

    served, stem = site(None), name[:50]
    folder, newer = served.app.state.folder, ANSWERS + "4,a lamp,\n"
    assert upload(ANSWERS) == {"next": "/setup"}
    served.project.set_up()
    served.project.grade(0, [2], 1)
    assert upload(ANSWERS) == upload(newer, "download (1)") == {"existing": stem}
    assert upload(newer, project="existing") == {"next": "/questions"}
    assert "1 answer that this project lacks" in served.client.get("/questions").text
    (folder / f"{name}.csv").write_text(ANSWERS)
    with project_for(folder / f"{name}.csv", ReadOptions()) as by_command:
        assert by_command.question(0).grades == served.project.question(0).grades == [1, 0, 1]
    assert len(list(folder.glob("*.shortscore"))) == 1
    assert upload("id,text,score\n1,stars,1\n2,wind,0\n3,sunlight,\n") == {"next": "/setup"}
    assert upload(ANSWERS, project="new") == {"next": "/setup"}
    assert {path.stem for path in folder.glob("*.shortscore")} == {
        stem,
        f"{stem} (2)",
        f"{stem} (3)",
    }


def test_the_first_page_asks_which_project(site, page, saved, check_accessibility):
    served = site(file := saved(ANSWERS))
    served.project.grade(0, [2], 1)
    served.open(page, "/open").set_input_files("#file", file)
    page.get_by_text("already have a project").wait_for()
    check_accessibility(page)
    page.get_by_role("button", name="Resume that project").click()
    page.wait_for_url("**/questions")
    assert served.project.question(0).grades == [1, 0, 1]


def test_a_gradebook_leaves_no_project_and_another_file_can_be_chosen(site, page, saved):
    served = site(None)
    served.open(page).set_input_files("#file", CASES / "canvas-grades.csv")
    page.locator("#drop .error", has_text="This has no answers").wait_for()
    for content in ("Name,Email\nStudent 1,s1@example.org\n", "id,answer\n"):
        refused = served.client.post("/open/file?name=list.csv", content=content)
        assert refused.status_code == 400, content
    assert not list(served.app.state.folder.iterdir())
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose another file").click()
    chooser.value.set_files(saved(ANSWERS))
    page.wait_for_url("**/setup")


def test_a_bad_upload_is_refused_by_its_name(site, monkeypatch):
    served = site(None)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    for name, content, words in [
        ("quiz.csv", "", "quiz.csv is empty"),
        ("quiz.pdf", "%PDF", "quiz.pdf is in a format"),
        ("quiz.csv", ANSWERS * 9, "quiz.csv has more than 100 bytes"),
        ("quiz.csv", iter([ANSWERS.encode()] * 9), "That is more than the limit of 100"),
    ]:
        reply = served.client.post("/open/file", params={"name": name}, content=content)
        assert reply.json()["error"].startswith(words)
    assert not list(served.app.state.folder.iterdir())


def test_a_recent_project_is_resumed_from_another_folder(site, saved):
    earlier, served = site(saved(ANSWERS)), site(None)
    earlier.project.grade(0, [2], 1)
    refused = served.client.post("/open/project", json={"key": str(earlier.project.path)})
    assert refused.status_code == 400
    (key,) = re.findall(r'data-key="(\w+)"', served.client.get("/").text)
    assert served.client.post("/open/project", json={"key": key}).json() == {"next": "/questions"}
    assert list(served.project.question(0).grades) == [1, 0, 1]


def test_the_page_says_that_an_older_project_was_migrated(site):
    served, released = site(None), Path(__file__).parents[1] / "released" / "class.shortscore"
    (served.app.state.folder / released.name).write_bytes(released.read_bytes())
    (key,) = re.findall(r'data-key="(\w+)"', served.client.get("/").text)
    first = served.client.post("/open/project", json={"key": key}).json()["next"]
    assert "kept beside it as class.shortscore.format-1" in served.client.get(first).text


def test_the_overview_leads_to_the_next_thing_to_do(site, saved):
    def next_step():
        return re.findall(r'"button primary" href="(.*?)"', served.client.get("/questions").text)

    rows = ["1,<i>a,sun,1", "2,<i>a,moon,0", "3,<i>a,star,", "1,b,up,1", "2,b,down,0", "3,b,in,"]
    served = site(saved("\n".join(["id,prompt,text,score", *rows])))
    text = served.client.get("/questions").text
    assert "<strong>2</strong> of 3 answers graded" in text and "<i>" not in text
    assert next_step() == ["/q/0/grade"]
    served.project.grade(0, [2], 0)
    assert next_step() == ["/q/1/grade"]
    served.project.grade(1, [2], 0)
    assert next_step() == ["/finish"]


def test_from_the_first_page_until_the_server_is_gone(site, page, saved, check_accessibility):
    served = site(None)
    page.goto(served.address)
    page.set_input_files("#file", saved("", "empty.csv"))
    page.locator("#drop .error", has_text="empty.csv is empty").wait_for()
    assert "token" not in page.url
    check_accessibility(page)
    page.get_by_role("button", name="Try the sample").click()
    page.wait_for_url("**/questions")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        check_accessibility(page)
    assert page.locator("#gone").is_hidden()
    served.stop()
    page.locator("#gone", has_text="Every grade that was confirmed is safe").wait_for()


def test_a_colleague_is_asked_for_a_name(site, saved, tmp_path, monkeypatch):
    owner = site(saved(ANSWERS))
    owner.project.grader = "Teacher 1"
    assert "Give your name" not in owner.client.get("/questions").text
    monkeypatch.setenv("SHORTSCORE_CACHE", str(tmp_path / "colleague"))
    colleague = site(Project.open(owner.project.path))
    assert "last graded by <bdi>Teacher 1" in colleague.client.get("/questions").text
