import re
from pathlib import Path

import pytest

from shortscore.formats.answers.reading import ReadOptions
from shortscore.web.opening import project_for
from shortscore.web.setup_form import QuestionFields, with_fields

CASES = Path(__file__).parents[1] / "formats" / "cases"


def save(served, *questions, **rest):
    form = {"seen": served.project.set_up_revision, "questions": dict(enumerate(questions))}
    return served.client.post("/setup", json=form | rest)


def written(tmp_path, text, name="class.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def graded(project):
    return [len(project.in_force(number)) for number in project.numbers()]


@pytest.mark.parametrize(
    ("name", "fields", "grades"),
    [
        ("average-row.csv", {}, [12]),
        ("blackboard.xls", {}, [8, 8]),
        ("blank-on-letters.csv", {}, [12]),
        ("canvas-new-quizzes.csv", {}, [8, 8]),
        ("canvas-one-correction.csv", {"zeros": "ungraded"}, [1, 0]),
        ("canvas-ungraded.csv", {}, [0, 0]),
        ("gradescope-part-graded.csv", {}, [8, 8]),
        ("moodle-4.csv", {"scale": "0 1 2"}, [0, 0]),
        ("qualtrics.csv", {"scale": "wrong, right"}, [0, 0]),
        ("thirds.csv", {}, [12]),
    ],
)
def test_an_export_reaches_a_working_set_up(site, name, fields, grades):
    served = site(CASES / name, set_up=False)
    assert "Start grading" in served.client.get("/setup").text
    assert save(served, fields, fields).json() == {"next": "/questions"}
    assert served.project.is_set_up and graded(served.project) == grades


def test_the_preview_has_names_and_a_question_that_is_to_be_graded(site, tmp_path):
    header = "name,id,section,submitted,attempt,1: Pick,1.0,2: Why?,2.0,n correct,n incorrect,score"
    rows = [f"Student {n},50{n},1,x,1,yes,1,{'reason ' * n},0,0,0,0" for n in range(5)]
    served = site(written(tmp_path, "\n".join([header, *rows])), set_up=False)
    cells = re.findall(r'dir="auto">(.*?)</t[hd]>', served.client.get("/setup").text)
    assert cells[1] == "Answer to 2: Why?"
    assert cells[3:5] == ["Student 1", "reason"]


def test_every_problem_is_named_by_its_field_and_nothing_is_saved(site):
    served = site(CASES / "canvas-one-correction.csv", set_up=False)
    reply = save(served, {"wording": "Why?"}, {"scale": "0, one", "points": "many"}, grader="T")
    problems = reply.json()["fields"]
    assert reply.status_code == 400 and set(problems) == {"0.zeros", "1.scale", "1.points"}
    assert "--" not in str(problems)
    project = served.project
    assert not project.is_set_up and project.settings(0).wording != "Why?" and not project.grader


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"scale": "0, 1, 3"}, "0.scale", "this class were graded 2"),
        ({"scale": "0, 1, 2"}, "0.points", "nobody could get 3 points"),
        ({"scale": "", "use": "skip"}, "0.scale", "this class were graded 2"),
        ({"use": "keep"}, "0.zeros", "no score to keep"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(site, fields, field, words):
    served = site(CASES / "canvas-ungraded.csv")
    served.project.grade(0, [4], 2.0)
    assert words in save(served, fields).json()["fields"][field]
    assert served.project.question(0).grades[4] == 2


def test_everything_typed_is_kept_and_no_grade_moves(site):
    served = site(CASES / "canvas-ungraded.csv")
    served.project.grade(0, [4], 2.0)
    fields = {"scale": "0; 0,5; 2; 4", "points": "4", "wording": " Why? ", "zeros": "graded"}
    fields |= {"references": "Metal conducts.\n\nWood\ninsulates."}
    fields["rescale"] = save(served, fields).json()["fields"]["0.rescale"]
    rest = {"attempt": "best", "watch_words": "help me\n\n scared ", "grader": " Teacher 1 "}
    assert save(served, fields, {"use": "skip", "points": "0"}, **rest).status_code == 200
    project, settings = served.project, served.project.settings(0)
    assert (settings.scale.values, settings.points_possible) == ((0, 0.5, 2, 4), 4)
    assert settings.references == ("Metal conducts.", "Wood\ninsulates.")
    assert (settings.wording, project.grader, project.numbers("skip")) == ("Why?", "Teacher 1", [1])
    assert project.settings(1).points_possible == 0
    assert (project.options.attempt, project.options.watch_words) == ("best", ("help me", "scared"))
    assert project.question(0).grades == [0] * 4 + [2] + [0] * 11
    save(served, {"zeros": "ungraded"})
    assert project.question(0).grades == [None] * 4 + [2] + [None] * 11


def test_a_third_survives_being_shown_rounded(site):
    served = site(CASES / "moodle-4.csv", scale="0, 1/3, 1")
    served.project.grade(0, [0], 1 / 3)
    shown = re.search(r'name="0.scale"[^>]*value="([^"]*)', served.client.get("/setup").text)[1]
    agreeing(served, {"scale": shown + ", 2"})
    assert served.project.settings(0).scale.values == (0, 1 / 3, 1, 2)


def test_a_stale_window_overwrites_nothing(site):
    served = site(CASES / "canvas-ungraded.csv")
    seen = served.project.set_up_revision
    save(served, {"wording": "First"})
    assert save(served, {"wording": "Second"}, seen=seen).status_code == 409
    assert served.project.settings(0).wording == "First"


def test_columns_that_do_not_fit_are_refused_without_flags(site):
    served = site(CASES / "question-in-id.csv", set_up=False)
    for chosen in ({"text": 1, "score": 1}, {"text": "none"}, {}):
        reply = served.client.post("/setup/columns", json=chosen)
        assert reply.status_code == 400 and "--" not in reply.json()["error"]


def test_one_button_starts_an_ordinary_export(site, page, check_accessibility):
    served = site(CASES / "blackboard.csv", set_up=False)
    served.open(page)
    text = page.inner_text("main")
    assert "a Blackboard export: 16 students and 2 questions" in text
    assert "expect to read every one" in text
    check_accessibility(page)
    page.get_by_label("Your name").fill("Teacher 1")
    page.keyboard.press("Enter")
    page.wait_for_url("**/questions")
    assert served.project.grader == "Teacher 1" and graded(served.project) == [8, 8]


def test_a_missing_scale_is_asked_for_beside_its_field_and_typed_once(site, page):
    served = site(CASES / "moodle-4.csv", set_up=False)
    served.open(page).get_by_role("button", name="Start grading").click()
    page.locator("#q1-scale-error", has_text="Say which scores").wait_for()
    page.keyboard.type("0-2")  # the first field in error has the focus
    page.keyboard.press("Enter")
    page.wait_for_url("**/questions")
    assert [own.scale.values for own in served.project.options.questions] == [(0, 1, 2)] * 2


def test_unclear_columns_are_chosen_and_typing_survives(site, page, check_accessibility):
    served = site(CASES / "question-in-id.csv", set_up=False)
    served.open(page)
    assert "If it names the questions, choose it for “Which question”." in page.inner_text("main")
    check_accessibility(page)
    page.get_by_label("Which question").select_option(label="id")
    page.get_by_role("button", name="Read the file this way").click()
    page.locator("#q1-scale").fill("0-9")
    page.get_by_text("Not right?").click()
    page.get_by_label("Scores given so far").select_option("none")
    with page.expect_navigation():
        page.get_by_role("button", name="Read the file this way").click()
    page.get_by_role("button", name="Start grading").click()
    page.wait_for_url("**/questions")
    first, second = served.project.options.questions
    assert (first.id, second.id, len(second.scale.values)) == ("2.1", "2.10", 10)
    assert graded(served.project) == [0, 0]


def test_users_text_stays_text(site, tmp_path):
    path = written(tmp_path, "id,prompt,text\n<i>,</textarea><b>,<script>x</script>\n")
    text = site(path, set_up=False).client.get("/setup").text
    assert "&lt;script&gt;x" in text and not re.search("<i>|<b>|<script>", text)


def choose(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def test_late_submissions_are_told_and_then_added(site, page, tmp_path, check_accessibility):
    served = site(written(tmp_path, "id,text,score\ns1,a,1\ns2,b,0\n"))
    served.open(page, "/setup")
    choose(page, "Choose a newer export", written(tmp_path, "who,text\nx,y\n", "other.csv"))
    page.locator("#late .error", has_text="other.csv has no column 'id'").wait_for()
    choose(page, "Choose a newer export", written(tmp_path, "id,text\ns3,c\ns2,B\ns1,a\n"))
    page.get_by_text("To add: 1 answer (id s3) from new students.").wait_for()
    assert "kept here as before: 1 answer (id s2)" in page.inner_text("#late")
    assert served.project.question(0).texts == ["a", "b"]
    check_accessibility(page)
    page.get_by_label("Add the changed ones too").check()
    page.get_by_role("button", name="Add them").click()
    page.locator("#said", has_text="No grade was changed.").wait_for()
    question = served.project.question(0)
    assert (question.texts, question.grades) == (["a", "b", "c", "B"], [1, 0, None, None])


def test_a_class_starts_from_an_earlier_one_and_takes_its_scale(site, page):
    earlier = site(CASES / "blackboard.csv").project
    served = site(CASES / "moodle-4.csv", set_up=False)
    choose(served.open(page), "Choose its project", earlier.path)
    page.get_by_role("button", name="Use these grades").click()
    page.locator("#said", has_text="graded answers taken").wait_for()
    assert page.input_value("#q1-scale") == "0, 1, 2, 3" and served.project.question(1).examples
    page.get_by_role("button", name="Forget the earlier grades").click()
    page.get_by_text("no longer used").wait_for()
    assert not served.project.question(1).examples


def test_a_mended_file_is_read_again_until_the_set_up_is_confirmed(tmp_path):
    def reopened(text, **options):
        return project_for(written(tmp_path, "id,text,score\n" + text), ReadOptions(**options))

    reopened("1,a,absent\n2,b,1\n").close()
    with reopened("1,a,\n2,b,1\n", scale="0-1") as project:
        assert project.question(0).grades == [None, 1]
        project.set_up()
    with reopened("1,other,0\n") as project:
        assert (project.question(0).texts, project.question(0).grades) == (["a", "b"], [None, 1])


def canvas_export(tmp_path, answers, name="class.csv"):
    header = "name,id,section,attempt,1: Why?,1.0,n correct,n incorrect,score"
    rows = [
        f"Student {n},50{n},1,1,{text},{score},0,0,0" for n, (text, score) in enumerate(answers)
    ]
    return written(tmp_path, "\n".join([header, *rows]), name)


CHOICES = [("no", 0), ("yes", 1), ("yes", 1), ("no", 0)] * 2


def test_zeros_are_asked_about_once_kept_scores_are_to_be_graded(site, page, tmp_path):
    served = site(canvas_export(tmp_path, CHOICES))
    assert served.project.settings(0).use == "keep" and graded(served.project) == [8]
    served.open(page, "/setup")
    assert page.locator(".zeros").is_hidden()
    page.get_by_label("What to do").select_option("grade")
    assert page.locator(".zeros").is_visible() and not page.locator(".zeros :checked").count()
    page.get_by_role("button", name="Save the set-up").click()
    page.get_by_text("Say whether these zeros are grades.").wait_for()
    page.get_by_label("Not graded yet").check()
    page.get_by_role("button", name="Save the set-up").click()
    page.wait_for_url("**/questions")
    assert served.project.question(0).grades == [None, 1, 1, None] * 2


def test_leaving_a_question_out_on_the_way_does_not_settle_its_zeros(site, tmp_path):
    served = site(canvas_export(tmp_path, CHOICES))
    served.project.set_up(
        settings=[with_fields(0, served.project.settings(0), QuestionFields("skip"))[0]]
    )
    assert "0.zeros" in save(served, {"use": "grade"}).json()["fields"]


@pytest.mark.parametrize("use", ["grade", "keep"])
def test_a_partly_graded_export_asks_with_nothing_chosen(site, tmp_path, use):
    served = site(canvas_export(tmp_path, [(f"a{n}", int(n < 6)) for n in range(20)]), set_up=False)
    text = served.client.get("/setup").text
    assert "a score of 0 for 14 answers" in text and " checked" not in text
    assert "0.zeros" in save(served, {"use": use}).json()["fields"]
    assert save(served, {"use": use, "zeros": "ungraded"}).status_code == 200
    assert graded(served.project) == [6]


def agreeing(served, fields):
    """Saves, and agrees to the consequence, which it returns."""
    before = served.project.settings(0)
    said = save(served, fields).json()["fields"]["0.rescale"]
    assert save(served, fields | {"rescale": "another"}).status_code == 400
    assert served.project.settings(0) == before
    assert save(served, fields | {"rescale": said}).status_code == 200
    return said


@pytest.mark.parametrize("is_set_up", [False, True])
@pytest.mark.parametrize("fields", [{"scale": "0-10"}, {"points": "1"}])
def test_earlier_grades_never_apply_on_another_scale(site, tmp_path, fields, is_set_up):
    def take():
        sent = served.client.post("/setup/earlier?keep=1&name=a.shortscore", content=earlier)
        return sent.json()["can_keep"]

    old = written(tmp_path, "id,prompt,text,score\n1,q,sun,2\n2,q,moon,0\n", "old.csv")
    earlier = site(old, scale="0-2").project.path.read_bytes()
    served = site(written(tmp_path, "id,prompt,text\n1,q,sun\n2,q,star\n"), set_up=False)
    assert take()
    if is_set_up:
        assert save(served, {"scale": "0; 0,5; 1; 2"}).status_code == 200  # more steps are fine
    assert served.project.question(0).examples
    assert "will be forgotten" in agreeing(served, fields)
    assert not served.project.question(0).examples
    assert not take() and not served.project.question(0).examples


def test_another_full_score_is_agreed_to_where_grades_would_mean_less(site, tmp_path):
    plain = site(written(tmp_path, "id,text,score\n1,a,2\n2,b,0\n3,c,\n"), set_up=False)
    assert save(plain, {"scale": "0-3"}).status_code == 200  # until now, 0-2 was a guess
    assert "2 out of 3 becomes 2 out of 10" in agreeing(plain, {"scale": "0-10"})
    export = site(canvas_export(tmp_path, CHOICES, "export.csv"), set_up=False)
    assert "1 out of 1 becomes 1 out of 5" in agreeing(export, {"points": "5"})
    assert plain.project.question(0).grades == [2, 0, None]
    begun = canvas_export(tmp_path, [(f"a{n}", int(n < 6)) for n in range(20)], "begun.csv")
    fields = {"scale": "0-5", "points": "5", "zeros": "ungraded"}
    assert "becomes 1 out of 5" in agreeing(site(begun, set_up=False), fields)


def test_a_scale_s_buttons_are_shown_as_it_is_typed(site, page, tmp_path, check_accessibility):
    served = site(written(tmp_path, "id,text,score\n1,a,2\n2,b,0\n"))
    served.open(page, "/setup").locator("#q0-scale").fill("0, one")
    page.locator(".levels", has_text="mixes numbers with words").wait_for()
    page.locator("#q0-scale").fill("0-3, half points")
    page.locator(".levels", has_text="0 0.5 1 1.5 2 2.5 3").wait_for()
    page.get_by_role("button", name="Save the set-up").click()
    page.get_by_label("That is what I want").check()
    check_accessibility(page)
    page.get_by_role("button", name="Save the set-up").click()
    page.wait_for_url("**/questions")
    assert len(served.project.settings(0).scale.values) == 7


@pytest.mark.parametrize(("use", "status"), [("keep", 200), ("grade", 400)])
def test_the_preview_of_late_answers_is_what_adding_them_does(site, tmp_path, use, status):
    served = site(canvas_export(tmp_path, CHOICES))
    save(served, {"use": use, "zeros": "graded"})
    served.app.state.workspace.notes = ["class.csv has 1 answer that this project lacks."]
    newer = canvas_export(tmp_path, [*CHOICES, ("maybe", 0.33)]).read_bytes()
    before = served.project.path.read_bytes()
    assert served.client.post("/setup/late?name=a.csv", content=newer).status_code == status
    assert served.project.path.read_bytes() == before and graded(served.project) == [8]
    assert served.client.post("/setup/late?name=a.csv&keep=1", content=newer).status_code == status
    assert served.project.question(0).grades[8:] == ([0.33] if use == "keep" else [])
    assert ("project lacks" in served.client.get("/setup").text) == (use == "grade")
