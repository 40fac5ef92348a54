"""A scored file that comes back: what stays, what wins, and what a model learns from."""

import random
from pathlib import Path

import pandas as pd
import pytest

import shortscore as package
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

WORDING = "Why does a metal spoon feel colder?"
QUESTION = f"4101: {WORDING}"


class Class:
    """One question's answers in some layout and format, of which the first 16 are on a sheet."""

    def __init__(self, sample, layout, form):
        rows = {row["text"]: int(row["score"]) for row in sample if row["prompt"] == "spoon"}
        self.texts = [text for text in rows if text.strip()][:120]
        self.ids = [f"s{number}" for number in range(len(self.texts))]
        self.truth = {id: rows[text] for id, text in zip(self.ids, self.texts, strict=True)}
        self.form, self.suffix = form, f": {QUESTION}" if layout == "export" else ""
        plain = pd.DataFrame({"id": self.ids, "text": self.texts})
        export = pd.DataFrame({"name": self.ids, "id": self.ids, QUESTION: self.texts, "2.0": 0})
        self.answers = self.save(export if self.suffix else plain, "answers")
        self.sheet = self.save(plain.assign(score=list(self.truth.values()))[:16], "sheet")

    def save(self, frame, name):
        if self.form == "frame":
            return frame.reset_index(drop=True)
        (frame.to_csv if self.form == "csv" else frame.to_excel)(f"{name}.{self.form}", index=False)
        return f"{name}.{self.form}"

    def score(self, file, *graded, **options):
        """The results by id, under their plain names."""
        out = None if self.form == "frame" else f"out.{self.form}"
        table = package.score(file, graded=graded, out=out, **options).table
        if out:
            table = (pd.read_csv if self.form == "csv" else pd.read_excel)(out)
        return table.rename(columns=lambda name: name.removesuffix(self.suffix) or name).set_index(
            "id", drop=False
        )

    def handed_back(self, scored, typed, column="your_score", name="scored"):
        """With these scores typed in, and its rows in another order."""
        frame = scored.copy()
        for id, score in typed.items():
            frame.loc[id, column] = score
        added = frame.columns[list(frame.columns).index("predicted_score") :]
        frame = frame.rename(columns={name: name + self.suffix for name in added})
        return self.save(frame.sample(frac=1, random_state=0), name)

    def disagreements(self, scored):
        flagged = scored.predicted_score[scored.needs_review]
        return {id: self.truth[id] for id, score in flagged.items() if score != self.truth[id]}

    def totals(self, file, **options):
        students = scored_totals(file, ReadOptions(), "last", **options).students
        return {s.identifiers["id"]: None if s.waits_for_review else s.points for s in students}


@pytest.fixture
def make(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda layout="plain", form="frame": Class(sample, layout, form)


def scores(scored):
    return scored.predicted_score.to_dict()


def flagged(scored):
    return set(scored.id[scored.needs_review])


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    ("layout", "form", "column"),
    [
        ("plain", "csv", "score"),
        ("plain", "xlsx", "predicted_score"),
        ("plain", "frame", "your_score"),
        ("export", "csv", "predicted_score"),
        ("export", "xlsx", "your_score"),
        ("export", "frame", "2.0"),
    ],
)
def test_only_the_corrected_scores_change_round_after_round(make, layout, form, column, as_file):
    own = make(layout, form)
    first = scored = own.score(own.answers, own.sheet)
    wrong = [*own.disagreements(first).items()]
    wrong = [pair for pair in wrong if pair[1] or column != "2.0"]  # 0 over 0 leaves no trace
    assert len(wrong) >= 6
    so_far = {}
    for typed in (dict(wrong[::2]), dict(wrong[1::2]), {}):
        back, so_far = own.handed_back(scored, typed, column), so_far | typed
        waiting = flagged(first) - set(so_far)
        assert own.totals(back) == scores(first) | so_far | dict.fromkeys(waiting)
        assert own.totals(back, read_flagged=True) == scores(first) | so_far
        scored = own.score(back) if as_file else own.score(own.answers, own.sheet, back)
        assert scores(scored) == scores(first) | so_far
        assert flagged(scored) == waiting
        assert set(scored.id[scored.scored_by == "person"]) == {*own.ids[:16], *so_far}


def test_no_command_learns_from_disagreements_alone(make):
    own = make()
    first = own.score(own.answers, own.sheet)
    typed = own.disagreements(first)
    graded = [own.sheet, own.handed_back(first, typed)]
    before, after = (package.plan(own.answers, graded=each) for each in (own.sheet, graded))
    assert after.questions == before.questions
    again = own.score(own.answers, model=package.train(own.answers, graded=graded))
    assert scores(again) == scores(first) | typed
    assert again.confidence.drop(list(typed)).equals(first.confidence.drop(list(typed)))
    (picked,) = package.select(own.answers, graded=graded, n=100).ids.values()
    assert picked and set(typed).isdisjoint(picked)
    only_typed = own.handed_back(first[first.scored_by == "model"], typed)
    with pytest.raises(ShortscoreError, match=r"only grades are corrections.*--read-flagged"):
        package.train(own.answers, graded=only_typed)


@pytest.mark.parametrize("says_so", [True, False])
def test_rows_that_were_read_are_grades(make, says_so):
    """The teacher says so once, or types a score on every row that they read."""
    own = make()
    first = own.score(own.answers, own.sheet)
    read = {id: own.truth[id] for id in flagged(first)}
    back = own.handed_back(first, own.disagreements(first) if says_so else read)
    second = own.score(own.answers, back, read_flagged=says_so)
    rows = {*own.ids[:16], *read}
    sheet = pd.DataFrame({"id": own.ids, "text": own.texts, "score": own.truth.values()})
    on_a_sheet = own.score(own.answers, sheet[sheet.id.isin(rows)])
    assert scores(second) == scores(on_a_sheet) != scores(first)
    assert second.confidence.equals(on_a_sheet.confidence)
    assert set(second.id[second.scored_by == "person"]) == rows
    (plan,) = package.plan(own.handed_back(second, {})).questions  # the flag is needed only once
    assert plan.graded == len(rows)


def test_more_grades_move_no_flagged_score(make):
    own = make()
    first = own.score(own.answers, own.sheet)
    more = pd.DataFrame({"id": own.ids, "text": own.texts, "score": own.truth.values()})[:70]
    second = own.score(own.answers, more, own.handed_back(first, {}))
    stay = sorted(flagged(first) - set(more.id))
    assert scores(second.loc[stay]) == scores(first.loc[stay])
    assert scores(own.score(own.answers, more).loc[stay]) != scores(first.loc[stay])
    assert flagged(second) >= set(stay)
    assert scores(second.loc[more.id]) == dict(zip(more.id, more.score, strict=True))


@pytest.mark.parametrize("column", ["score", "predicted_score", "your_score"])
@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_correction_wins_over_the_files_own_grade(make, column, is_recorded):
    own = make(form="csv")
    grades = [own.truth[id] if at < 30 else None for at, id in enumerate(own.ids)]
    file = pd.DataFrame({"id": [*own.ids, "twin"], "text": [*own.texts, own.texts[3]]})
    file = own.save(file.assign(score=[*grades, None]), "own")
    scored, new = own.score(file), (own.truth["s3"] + 1) % 3
    if not is_recorded:  # as an earlier release wrote it
        scored = scored.drop(columns="as_written")
    back = own.handed_back(
        scored.drop(random.Random(0).sample(own.ids[4:], 40)), {"s3": new}, column
    )
    if is_recorded or column != "predicted_score":
        assert own.totals(back)["s3"] == own.totals(back)["twin"] == new
    for _ in range(2):
        scored = own.score(file, back)
        assert scores(scored.loc[["s3", "twin"]]) == {"s3": new, "twin": new}
        back = own.handed_back(scored, {})
        assert own.totals(back)["s3"] == new


def test_a_grade_changed_on_the_sheet_wins_over_its_copy_in_the_scored_file(make):
    own = make()
    back, new = own.handed_back(own.score(own.answers, own.sheet), {}), (own.truth["s3"] + 1) % 3
    own.sheet.loc[3, "score"] = new
    assert scores(own.score(own.answers, own.sheet, back))["s3"] == new
    assert scores(own.score(back, own.sheet))["s3"] == new


def test_a_correction_can_be_taken_back(make):
    own = make()
    first = own.score(own.answers, own.sheet)
    id, score = own.disagreements(first).popitem()
    second = own.score(own.handed_back(first, {id: score}))
    back = own.handed_back(second, {id: None})
    assert own.totals(back)[id] is None
    assert own.score(back).scored_by[id] == "model"


def test_a_file_of_an_earlier_release_keeps_its_scores(make):
    own = make()
    first = own.score(own.answers, own.sheet).drop(columns=["as_written", "your_score"])
    sure = first[~first.needs_review & (first.scored_by == "model")].index[0]
    first.loc[sure, "predicted_score"] = (first.predicted_score[sure] + 1) % 3
    typed = own.disagreements(first)
    second = own.score(own.answers, own.sheet, own.handed_back(first, typed, "score"))
    assert scores(second) == scores(first) | typed
    assert flagged(second) == flagged(first) - set(typed)


def test_two_scores_typed_for_one_answer_are_refused(make):
    own = make()
    first = own.score(own.answers, own.sheet)
    old = first.predicted_score["s50"]
    first.loc["s50", "predicted_score"] = (old + 1) % 3
    with pytest.raises(ShortscoreError, match="were both typed"):
        own.totals(own.handed_back(first, {"s50": (old + 2) % 3}))


def test_a_sheet_picked_from_a_scored_file_is_learned_from(make):
    own = make()
    back = own.handed_back(own.score(own.answers, own.sheet), {})
    sheet = package.select(back, n=10).table
    sheet["score"] = (sheet.predicted_score + 1) % 3
    assert package.plan(back, graded=sheet).questions[0].graded == 26


def test_another_engines_predictions_make_no_scored_file(make):
    own = make()
    file = own.sheet.assign(predicted_score=(own.sheet.score + 1) % 3)
    assert package.plan(file).questions[0].graded == 16


def test_read_flagged_needs_a_scored_file(make, shortscore):
    own = make(form="csv")
    command = "score", own.answers, "--graded", own.sheet, "--read-flagged", "-o", "out.csv"
    assert "none was given" in shortscore(*command, status=2).err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(("layout", "form"), [("plain", "csv"), ("export", "xlsx")])
def test_a_project_takes_every_grade_of_a_scored_file_and_never_disagreements_alone(
    make, layout, form
):
    own = make(layout, form)
    first = own.score(own.answers, own.sheet)
    back = own.handed_back(first, own.disagreements(first), "predicted_score")
    with pytest.raises(ShortscoreError, match=r"disagreements alone.*--read-flagged"):
        Project.create("class.shortscore", back)
    own.score(back, read_flagged=True)
    with Project.create("class.shortscore", f"out.{form}") as project:
        project.set_up()
        question = project.question(0)
    graded = {id: g for id, g in zip(question.ids, question.grades, strict=True) if g is not None}
    assert graded == {id: own.truth[id] for id in {*own.ids[:16], *flagged(first)}}


def test_no_warning_about_a_model_that_scores_nothing(make):
    own = make()
    assert package.score(own.answers, graded=own.sheet).questions[0].warnings
    assert not package.score(own.sheet).questions[0].warnings


@pytest.mark.parametrize(("scale", "best"), [("-1,0,1,2,3", "2"), ("not yet,got it", "got it")])
def test_gradebook_asks_for_nothing_that_score_was_told(shortscore, scale, best):
    worst = scale.split(",")[0]
    rows = [f"s1@example.org,x,heat flows,{best}", f"s2@example.org,x,cold,{worst}"]
    Path("a.csv").write_text("\n".join(["who,seat,said,got", *rows]))
    Path("book.csv").write_text(
        "First name,Last name,Email address,Quiz: Quiz 1 (Real)\n"
        "Student,01,s1@example.org,-\nStudent,02,s2@example.org,-\n"
    )
    columns = "--id-column", "who", "--text-column", "said", "--score-column", "got"
    shortscore("score", "a.csv", *columns, f"--scale={scale}", "-o", "first.csv")
    shortscore("score", "first.csv", f"--scale={scale}", "-o", "scored.csv")
    how = ["--out-of", 3] if best == "2" else ["--letters"]
    shortscore("gradebook", "scored.csv", "--into", "book.csv", *how, "-o", "up.csv")
    assert pd.read_csv("up.csv", dtype=str).iloc[0, 3] == best
