import pytest

from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.project_scores import question_scores


@pytest.fixture
def served(site, tmp_path):
    file = tmp_path / "quiz.csv"
    file.write_text("id,answer,score\n1,a cat,0\n2,a dog,2\n3,a fish,1\n4,a bird,\n5,a cow,\n")
    return site(file)


def save(served, positions, score, **more):
    body = {"positions": positions, "score": score, "seen": served.project.revision} | more
    return served.client.post("/q/0/save", json=body)


def test_undo_takes_back_a_grade_and_its_comment(served):
    served.project.comment(0, [4], "Earlier")
    saved = save(served, [3, 4], "2", comment="Good").json()
    assert served.project.question(0).grades[3:] == [2, 2]
    assert served.project.comments(0) == {3: "Good", 4: "Good"}
    served.client.post("/q/0/undo", json=saved)
    assert served.project.question(0).grades[3:] == [None, None]
    assert served.project.comments(0) == {4: "Earlier"}


@pytest.mark.parametrize(
    ("positions", "score", "comment"),
    [([], "1", ""), ([5], "1", ""), ([-1], "1", ""), ([3], "7", ""), ([3], "1", "x" * 20_001)],
    ids=["no answer", "past the end", "negative", "off the scale", "long comment"],
)
def test_a_bad_request_saves_nothing(served, positions, score, comment):
    assert save(served, positions, score, comment=comment).status_code == 400
    assert served.project.question(0).grades == [0, 2, 1, None, None]


def test_another_tabs_grade_and_comment_are_not_written_over(served):
    seen = served.project.revision
    save(served, [3], "2", comment="Good")
    assert save(served, [3], "0", seen=seen).status_code == 409
    late = {"positions": [3], "comment": "Poor", "was": ""}
    assert served.client.post("/q/0/comment", json=late).status_code == 409
    assert served.project.question(0).grades[3] == 2
    assert served.project.comments(0) == {3: "Good"}


@pytest.mark.parametrize("since", ["Rewritten", ""])
def test_undo_leaves_a_comment_that_another_tab_changed_and_its_grade(served, since):
    saved = save(served, [3], "2", comment="Good").json()
    served.project.comment(0, [3], since)
    assert served.client.post("/q/0/undo", json=saved).status_code == 409
    assert served.project.question(0).grades[3] == 2
    assert served.project.comments(0).get(3, "") == since


def test_a_conflict_names_the_member_and_replacing_it_takes_its_comment_too(served):
    mine = {"seen": served.project.revision, "was": ""}
    save(served, [4], "0", comment="Wrong")
    refused = save(served, [3, 4], "2", **mine).json()
    assert refused["theirs"] == [{"text": "a cow", "score": "0", "comment": "Wrong", "students": 1}]
    saved = save(served, [3, 4], "2", **mine | refused["retry"]).json()
    assert (served.project.question(0).grades[3:], served.project.comments(0)) == ([2, 2], {})
    served.client.post("/q/0/undo", json=saved)
    assert served.project.question(0).grades[3:] == [None, 0]
    assert served.project.comments(0) == {4: "Wrong"}


def test_a_grade_reaches_those_whom_the_server_named(quiz):
    served = quiz(["same"] * 5 + ["other", "", ""])

    def reach(*positions):
        found = served.client.post("/q/0/reach", json={"positions": positions}).json()
        return found["always"], found["sometimes"]

    assert reach(0) == ([1, 2, 3, 4], [])
    assert reach(5) == reach(6) == ([], [])
    save(served, [0, 1], "2")
    save(served, [2], "0")
    assert (reach(0, 1), reach(2), reach(1)) == (([3, 4], []), ([], []), ([], [3, 4]))
    save(served, [0, 1], "1")
    assert [own.score for own in question_scores(served.queue, 0)[:5]] == [1, 1, 0, 1, 1]
    freeze_scores(served.project, served.queue)
    assert reach(0, 1) == ([], [])


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("comment", {"positions": [3], "text": "Good"}),
        ("save", {"positions": [3], "score": "2", "seen": 99, "text": "Good"}),
        ("save", {"positions": [3], "score": "2"}),
        ("undo", {"id": 1}),
    ],
)
def test_a_body_with_other_fields_is_refused(served, route, body):
    assert served.client.post(f"/q/0/{route}", json=body).status_code == 400
    assert (served.project.question(0).grades[3], served.project.comments(0)) == (None, {})
