"""The overview follows a question's spot check."""

import re

from shortscore.grading.audit.checks import current_check
from shortscore.grading.audit.spot_check import (
    blind_turn,
    check_status,
    grade_blind,
    sign_off_check,
    start_check,
)
from shortscore.grading.project_scores import class_scores, project_totals


def test_a_question_is_done_while_its_sign_off_holds(site, saved):
    def overview():
        text = served.client.get("/questions").text
        return " ".join(text.split()), re.findall(r'"button primary" href="(.*?)"', text)

    rows = [
        f"{n},{('it sinks', 'it floats')[n % 2]} {n},{n % 2 if n < 10 else ''}" for n in range(100)
    ]
    served = site(saved("\n".join(["id,text,score", *rows])))
    project = served.project
    start_check(project, served.queue, 0)
    frozen = current_check(project, 0).start.order
    for each in frozen[:20]:
        grade_blind(project, 0, blind_turn(project, 0).name, each.score)
    text, next_step = overview()
    assert "Spot check under way" in text and "wrong" not in text and next_step == ["/q/0/stop"]

    bound = check_status(project, served.queue, 0, served.queue.progress(0)).bound
    sign_off_check(project, served.queue, 0, bound.figures)
    text, next_step = overview()
    assert f"Signed off with at most {bound.most_wrong} wrong" in text
    assert "1 of 1 question done" in text and next_step == ["/finish"]

    project.grade(0, [frozen[0].position], 1 - frozen[0].score)
    text, next_step = overview()
    assert "Changed since the sign-off" in text and next_step == ["/q/0/stop"]


def test_two_canvas_questions_with_one_wording_have_two_titles(site, saved):
    header = "name,id,attempt,4101: Why?,1.0,4102: Why?,1.0,4103: How?,1.0,n correct,score"
    served = site(saved(f"{header}\nStudent 1,501,1,sun,0,moon,0,star,0,0,0\n"))
    page = served.client.get("/questions").text
    assert "4101: Why?" in page and "4102: Why?" in page and "4103" not in page
    served.project.comment(1, [0], "Good")
    totals = project_totals(served.project, class_scores(served.queue))
    assert totals.students[0].comment == "4102: Why?: Good"
