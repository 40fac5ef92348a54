import pytest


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
    late = {"positions": [3], "text": "Poor", "was": ""}
    assert served.client.post("/q/0/comment", json=late).status_code == 409
    assert served.project.question(0).grades[3] == 2
    assert served.project.comments(0) == {3: "Good"}
