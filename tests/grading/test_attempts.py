"""Which attempt counts, judged by the grades that reach the gradebook."""

import csv
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from shortscore import ShortscoreError
from shortscore.datasets.question import answer_key
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.late import add_late, look_at_newer
from shortscore.grading.store.project import Project
from shortscore.grading.store.records import Finish

CASES = Path(__file__).parents[1] / "formats" / "cases"
ATTEMPTS, GRADES = CASES / "moodle-attempts.csv", CASES / "moodle-attempts-grades.csv"
INTO_MOODLE = ["--into", CASES / "moodle-grades.csv", "--out-of", "6", "-o", "up.csv"]
MOODLE = (
    "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/2.00,Response 1\n"
)


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def project_of(source, **options):
    project = Project.create(source.with_suffix(".shortscore"), source, ReadOptions(**options))
    project.set_up()
    return project


def points(project):
    return [student.points for student in totals_to_hand_out(project).students]


@pytest.fixture(params=["scored file", "project"])
def graded(request, shortscore, saved):
    """Gives an export the grades of `GRADES`, in each of the two ways."""

    def grade(text):
        export = saved(text, "export.csv")
        if request.param == "scored file":
            shortscore("score", export, "--graded", GRADES, "--scale=0-3", "-o", "scored.csv")
            return ["scored.csv", "--scale=0-3"]
        with project_of(export, scale="0-3") as project:
            for id, answer, score in rows_of(GRADES):
                number = int(id[-1]) - 1
                keys = enumerate(project.question(number).keys)
                if positions := [at for at, key in keys if key == answer_key(answer)]:
                    project.grade(number, positions, float(score))
        return [project.path]

    return grade


def test_only_finished_attempts_count_in_the_order_of_their_dates(shortscore, graded):
    said = shortscore("gradebook", *graded(ATTEMPTS.read_text("utf-8")), *INTO_MOODLE).err
    said, written = " ".join(said.split()), {row[1]: row[3] for row in rows_of("up.csv")}
    assert (written["04"], written["08"]) == ("6", "6")
    assert list(written) == [f"{n:02}" for n in range(1, 16)]
    assert "no attempt was finished (1): Student 16." in said
    assert "Student 04 (1 attempt not finished); Student 08 (attempt 2 of 2 counts)" in said


def test_dates_in_another_language_are_asked_about_unless_the_best_counts(shortscore, saved):
    text = ATTEMPTS.read_text("utf-8").replace("March", "março").replace("Status", "Estado")
    for english, other in {"Finished": "Finalizada", "In progress": "Em progresso"}.items():
        text = text.replace(english, other)
    shortscore("score", saved(text), "--graded", GRADES, "--scale=0-3", "-o", "scored.csv")
    fill = ["gradebook", "scored.csv", "--scale=0-3", *INTO_MOODLE]
    assert "--order newest-first" in " ".join(shortscore(*fill, status=2).err.split())
    for answer in ("--order=newest-first", "--attempt=best"):
        shortscore(*fill, answer)
        written = {row[1]: row[3] for row in rows_of("up.csv")}
        assert (written["04"], written["08"], "16" in written) == ("6", "6", False)


@pytest.mark.parametrize(
    ("first", "second", "other", "order", "total"),
    [
        ("2026-03-09 10:00", "2026-03-02 10:00", "2026-03-05 10:00", None, 2),
        ("2026-04-01", "2026-03-02", "2026-03-05", None, 2),
        ("2026-04-01T10:00:00Z", "2026-03-02T10:00:00Z", "", None, 2),
        ("3/2/2026 1:00 PM", "3/2/2026 9:00 AM", "", None, 2),
        ("3/9/2026", "3/2/2026", "", None, 2),  # the same order in both readings
        ("1/4/2026", "2/3/2026", "13/3/2026", None, 2),
        ("1/4/2026", "2/3/2026", "3/13/2026", None, 0),
        ("01.04.2026", "02.03.2026", "", None, 2),
        ("1/4/2026", "2/3/2026", "", None, "asks"),
        ("1/4/2026", "2/3/2026", "", "day-first", 2),
        ("1/4/2026", "2/3/2026", "", "month-first", 0),
        ("2026-03-09", "", "2026-03-05", None, "asks"),
        ("2026年3月9日 10:00", "2026年3月2日 10:00", "", "oldest-first", 0),
        ('"April 1, 2026"', "2 March 2026", "", None, 2),
        ("", "", "", None, 0),
    ],
)
def test_the_dates_tell_or_it_asks(saved, first, second, other, order, total):
    rows = f"a,{first},heat,2\nb,{other},cold,1\na,{second},none,0\n"
    with project_of(saved("id,Abgabe,answer,score\n" + rows)) as project:
        project.set_up(replace(project.options, order=order))
        if total != "asks":
            assert points(project) == [total, 1]
            return
        with pytest.raises(ShortscoreError, match="which attempt came first"):
            points(project)
        with (
            closing(ReadingQueue(project)) as queue,
            pytest.raises(ShortscoreError, match="Set-up"),
        ):
            freeze_scores(project, queue)


def test_newest_first_and_namesakes_by_command(shortscore, saved):
    book = saved(
        "Student,ID,SIS Login ID,Section,Quiz (1)\nPoints Possible,,,,2\n"
        + "".join(f"Student {name},5{n},s0{n}@example.org,1,\n" for n, name in enumerate("ABC", 1)),
        "book.csv",
    )
    fill = ["gradebook", "scored.csv", "--scale=0-2", "--into", book, "-o", "up.csv"]
    shortscore("score", CASES / "newest-first.csv", "-o", "scored.csv")
    shortscore(*fill)
    assert [row[4] for row in rows_of("up.csv")[1:]] == ["2", "0", "1"]
    Path("scored.csv").unlink()
    shortscore("score", CASES / "namesakes.csv", "-o", "scored.csv")
    fill.append("--match-names")
    assert "--namesakes different" in " ".join(shortscore(*fill, status=2).err.split())
    for answer, total in (("same", "0"), ("different", "")):
        shortscore(*fill, "--namesakes", answer)
        assert [row[4] for row in rows_of("up.csv")[1:]] == [total, "0", "1"]


def test_one_column_of_an_export_still_has_its_unfinished_attempts(saved):
    export = saved(ATTEMPTS.read_text("utf-8"))
    with project_of(export, text_column="Response 1", scale="0-3") as project:
        counting = [student.answers for student in project.students()]
    assert (counting[3], counting[7], counting[15]) == ({0: 3}, {0: 8}, {})


def test_frozen_scores_keep_the_attempts_that_counted_then(saved):
    """The last release counted each student's last row, finished or not."""
    with project_of(saved(ATTEMPTS.read_text("utf-8")), scale="0-3") as project:
        for number in (0, 1):
            project.grade(number, range(18), 3)
            project.grade(number, [4, 9, 17], 0)
        with closing(ReadingQueue(project)) as queue:
            freeze_scores(project, queue)
        last_rows = [{0: row, 1: row} for row in range(18) if row not in (3, 8)]
        project.finish(
            project.records(Finish)[-1], replace(project.frozen_scores, counting=last_rows)
        )
        frozen = totals_to_hand_out(project)
        assert frozen.changed_since_freezing == ["Student 04", "Student 08", "Student 16"]
        present = totals_to_hand_out(project, present=True)
    for totals, expected in ((frozen, [0, 0, 0]), (present, [6, 6, None])):
        assert [own.name for own in totals.students] == [f"Student {n:02}" for n in range(1, 17)]
        assert [totals.students[n].points for n in (3, 7, 15)] == expected


def test_an_attempt_number_says_that_a_name_is_one_student(saved):
    text = "name,attempt,answer,score\nStudent A,2,heat,2\nStudent A,1,none,0\n"
    with project_of(saved(text)) as project:
        assert points(project) == [2]


@pytest.mark.parametrize("so_far", ["-", "heat", "heat flows"])
def test_an_attempt_that_is_finished_in_a_newer_export_is_the_same_attempt(saved, so_far):
    other = "B,Student,b@example.org,Finished,2 March 2026 9:00,2 March 2026 9:10,9 mins,-,cold\n"
    row = "A,Student,a@example.org,{},2 March 2026 9:00,{},-,-,{}\n"
    older = saved(MOODLE + row.format("In progress", "-", so_far) + other, "older.csv")
    newer = saved(MOODLE + row.format("Finished", "2 March 2026 9:30", "heat flows") + other)
    with project_of(older, scale="0-2") as project:
        project.grade(0, [1], 0)
        assert points(project) == [None, 0] and project.counted(0) == [False, True]
        found = add_late(project, newer)
        assert (len(found.further), found.changed, found.missing) == (1, [], 0)
        assert project.students()[0].attempts == [{0: 2}]
        project.grade(0, [2], 2)
        assert points(project) == [2, 0] and "An attempt" not in str(totals_to_hand_out(project))
        again = look_at_newer(project, newer)
        assert (again.same, again.further, again.missing) == (2, [], 0)


def test_late_attempts_are_the_latest_in_a_file_that_lists_the_newest_first(saved):
    rows = [f"a,{day} mai 2026 10:00,answer {day},{day % 3}\n" for day in (5, 4, 3, 1)]
    header = "id,date,answer,score\n"
    with project_of(saved(header + "".join(rows[2:]), "older.csv"), scale="0-2") as project:
        project.set_up(replace(project.options, order="newest-first"))
        assert points(project) == [0]
        add_late(project, saved(header + "".join(rows)))
        assert points(project) == [2]
