import pytest

from shortscore import ShortscoreError
from shortscore.datasets.scale import Scale
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.earlier_class import forget_earlier, start_from

NEXT_TERM = "name,id,section,attempt,7: Why else?,2.0,8: why  cold?,2.0,n correct,n incorrect,score"


@pytest.fixture
def later(start, canvas):
    return start(canvas("5,1,a,0,heat flows,0", "6,1,b,0,warm,0", header=NEXT_TERM))


def test_only_peoples_grades_are_taken_and_questions_go_by_wording(project, later, change):
    change(project, 0, references=("Metal conducts.",), scale=Scale.declared("0, 0.5, 1, 2"))
    project.grade(0, [0], 0.5)
    queue = ReadingQueue(project)
    freeze_scores(project, queue)  # the model scores "cold"
    queue.close()
    assert start_from(later, project, keep=False).taken == {"8: why cold?": 1}
    assert not later.question(1).examples
    found = start_from(later, project)
    assert (list(found.unmatched), found.unused) == (["7: Why else?"], ["2: Why late?"])
    question = later.question(1)
    assert (question.examples, question.grades) == ([("heat flows", 0.5)], [None, None])
    assert question.references == ("Metal conducts.",) and 0.5 in question.declared_scale.values
    assert start_from(later, project).taken == {"8: why cold?": 0}


def test_grades_on_another_scale_are_not_taken(project, later, change):
    change(project, 0, scale=Scale.declared("0-10"))
    project.grade(0, [0], 2)
    assert "another scale, from 0 to 10" in start_from(later, project).unmatched["8: why cold?"]
    assert not later.question(1).examples


def test_the_same_name_with_another_wording_is_another_question(start, write):
    old = start(write("id,prompt,question,text,score", "1,Q1,Why?,a,1", "2,Q1,Why?,b,0"))
    new = start(write("id,prompt,question,text", "1,Q1,How?,a"), set_up=False)
    assert list(start_from(new, old).unmatched) == ["Q1"]
    bare = start(write("id,prompt,text", "1,q1,a"), set_up=False)
    assert start_from(bare, old).taken == {"q1": 2} and bare.settings(0).scale.values == (0, 1)
    with pytest.raises(ShortscoreError, match="this very class"):
        start_from(old, old)


def test_the_scale_keeps_earlier_grades_until_they_are_forgotten(project, later, change):
    project.grade(0, [0], 1)
    start_from(later, project)
    with pytest.raises(ShortscoreError, match="earlier class were graded 1"):
        change(later, 1, scale=Scale.declared("0, 2"))
    forget_earlier(later)
    change(later, 1, scale=Scale.declared("0, 2"))
    assert not later.question(1).examples
