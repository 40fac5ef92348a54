from contextlib import closing
from dataclasses import replace

import pytest

import shortscore
from shortscore import ShortscoreError
from shortscore.api.inputs import load_corpus
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.earlier_class import start_from

TEXTS = [f"{'heat flows away' if n % 2 else 'it is just cold'} {n}" for n in range(16)]


@pytest.fixture
def graded(start, write, change):
    """Twelve of sixteen answers to Q1 are graded, with labels that only the set-up knows."""
    rows = [f"{n},Q1,{text}" for n, text in enumerate(TEXTS)]
    project = start(write("id,prompt,text", *rows, "0,Q2,other"), scale="weak, fine, strong")
    change(project, 1, use="skip")
    project.grade(0, range(0, 12, 2), "weak")
    project.grade(0, range(1, 12, 2), "strong")
    project.undo(project.grade(0, [12], "fine"))
    return project


def test_score_takes_the_set_up_and_the_current_grades(graded, tmp_path):
    graded.set_up(replace(graded.options, watch_words=("cold 14",)))
    before = graded.path.read_bytes()
    table = shortscore.score(graded.path, out=tmp_path / "scored.csv", review=0).table
    assert list(table["predicted_score"]) == ["weak", "strong"] * 8 + [None]
    assert list(table["scored_by"])[:16] == ["person"] * 12 + ["model"] * 4
    assert "cold 14" in table["review_reason"][14]
    assert graded.path.read_bytes() == before


def test_new_scores_do_not_pass_for_the_frozen_ones(graded):
    assert "frozen" not in str(shortscore.score(graded.path).notes)
    with closing(ReadingQueue(graded)) as queue:
        freeze_scores(graded, queue)
    assert "has frozen scores, and these" in str(shortscore.score(graded.path).notes)


def test_a_project_gives_what_a_file_with_its_grades_gives(graded, write):
    grades = ["weak", "strong"] * 6 + [""] * 4
    rows = (f"{n},Q1,{text},{grades[n]}" for n, text in enumerate(TEXTS))
    file, scale = write("id,prompt,text,score", *rows), "weak, fine, strong"
    assert shortscore.plan(graded.path).questions == shortscore.plan(file, scale=scale).questions
    assert shortscore.train(graded.path).questions == shortscore.train(file, scale=scale).questions


def test_a_sheet_from_a_project_comes_back_to_it(graded, write, tmp_path):
    picked = shortscore.select(graded.path, n=9, out=tmp_path / "sheet.csv")
    assert sorted(picked.ids["Q1"]) == ["12", "13", "14", "15"]
    header, *rows = (tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()
    sheet = write(header, *(row.replace(",,", ",fine,") for row in rows))
    table = shortscore.score(graded.path, graded=sheet).table
    assert list(table["predicted_score"])[10:16] == ["weak", "strong"] + ["fine"] * 4


def test_as_graded_it_brings_its_scale_and_its_own_examples(graded, start, write):
    middle = start(write("id,prompt,text", "1,Q1,no idea"), set_up=False)
    start_from(middle, graded)
    middle.set_up()
    middle.grade(0, [0], "fine")
    new = write("id,prompt,text", "a,Q1,no idea", f"b,Q1,{TEXTS[1]}", "c,Q1,", "d,Q1,heat flows")
    table = shortscore.score(new, graded=middle.path).table
    assert list(table["predicted_score"]) == ["fine", "strong", "weak", "strong"]
    with pytest.raises(ShortscoreError, match="another scale"):
        shortscore.score(new, graded=middle.path, scale="0-2")


def test_curves_and_comparisons_get_its_graded_answers(graded):
    (prompt,) = load_corpus(str(graded.path), {}).prompts
    assert sorted(answer.text for answer in (*prompt.train, *prompt.test)) == sorted(TEXTS[:12])


def test_no_output_replaces_a_project(graded, project, tmp_path):
    before = project.path.read_bytes()
    (tmp_path / "link.csv").symlink_to(project.path)
    for command in (shortscore.train, shortscore.score):
        for out in (project.path, tmp_path / "link.csv", tmp_path / "new.SHORTSCORE"):
            with pytest.raises(ShortscoreError, match="names a project"):
                command(graded.path, out=out)
    assert project.path.read_bytes() == before


def test_what_a_project_cannot_serve_is_refused(graded, start, write):
    with pytest.raises(ShortscoreError, match="Leave out --scale"):
        shortscore.plan(graded.path, scale="0-3")
    with pytest.raises(ShortscoreError, match="a table is needed here"):
        shortscore.evaluate(graded.path, human="a", system="b")
    with pytest.raises(ShortscoreError, match="not set up yet"):
        shortscore.plan(start(write("id,text", "1,a"), set_up=False).path)


def test_zeros_does_not_reach_a_multiple_choice_question(start, canvas):
    choices = ["iron,2", "wood,0"] * 4
    rows = [f"{at},1,essay {at},{2 * (at == 3)},{choice}" for at, choice in enumerate(choices)]
    project = start(canvas(*rows), zeros="ungraded")
    assert project.question(0).grades == [None, None, None, 2, None, None, None, None]
    assert project.question(1).grades == [2, 0] * 4


def test_a_project_starts_from_json_with_numbers(start, tmp_path):
    path = tmp_path / "answers.jsonl"
    path.write_text('{"id": 1, "text": 42, "score": 2}\n{"id": 2, "text": "no", "score": 0}\n')
    question = start(path).question(0)
    assert (list(question.texts), question.grades) == (["42", "no"], [2, 0])
