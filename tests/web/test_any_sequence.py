"""Whatever a teacher does, in any order, every screen agrees with a plain account of the class."""

import csv
import io
import json
import random
import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

import shortscore
from shortscore.datasets.question import answer_key
from shortscore.datasets.results import Origin, Pick, Scored
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.datasets.scale import Scale
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.reading import fits
from shortscore.grading.store.project import Project
from shortscore.scorer import selection
from shortscore.support.messages import ShortscoreError
from shortscore.web.app import create_app
from shortscore.web.context import Workspace

from .plain_class import (
    ODD,
    WATCHED,
    WRONG,
    Check,
    PlainClass,
    Points,
    Question,
    Ticked,
    guess,
    guess_ticks,
    regraded_like,
    shared_numbers,
    some_grade,
    totals,
)

TEXTS = [*WRONG, ""]
NUMBERS, GRADES, PICKS = st.integers(0, 1), st.integers(0, 19), st.integers(0, 99)
SUBMISSIONS = st.tuples(st.sampled_from(TEXTS), st.sampled_from(TEXTS))
MOST_STUDENTS, MOST_KEY_POINTS = 16, 4
WORTHS, COLLEAGUES = st.sampled_from([1, 2, -1]), st.sampled_from(["TA 1", "TA 2"])
RUBRICS = st.sampled_from([([1, 1], None), ([2, 1, -1], 2), ([-1], 3), ([-1, -2], 2), None])


def stand_in(snapshot):
    """In the place of `fit_question`."""
    question, texts = snapshot.question, snapshot.answers.texts
    graded = (*zip(question.texts, question.grades, strict=True), *question.examples)
    taught = {
        (answer_key(text), int(grade)) for text, grade in graded if text and grade is not None
    }
    ticked = [(question.texts[at], own) for at, own in question.ticks.items()]
    ticked += [(text, own) for text, _, own in question.ticked_examples()]
    ticked = {(answer_key(text), own) for text, own in ticked if text and own}
    scores = {}
    for row, text in enumerate(texts if taught else ()):
        ticks, rubric = {}, question.key_points
        if ticked:
            hard = next((own.number for own in rubric if own.text.startswith("Hard")), None)
            points = Points({own.number: own.points for own in rubric}, rubric.cap, hard)
            made, wrong = guess_ticks(text or ODD, ticked, points)
            score, doubts = points.total(made), {hard: WRONG[text or ODD]}
            chances = tuple((n, abs((n in made) - doubts.get(n, 0))) for n in points.worths)
            ticks = {"ticks": Ticks(made, rubric.numbers), "tick_chances": chances}
        else:
            score, wrong = guess(text or ODD, taught)
        sure = None if wrong is None else 1 - wrong
        scores[row] = Scored(float(score), sure, "odd" * (text == ODD), Origin.MODEL, **ticks)
    sure = [own.confidence for own in scores.values()]
    return fits.FitResult(
        snapshot,
        scores,
        {row: own.review_reason for row, own in scores.items() if own.review_reason},
        wrong=1 - np.array(sure) if sure and all(sure) else None,
        learned=len(taught),
    ), None


def pick_all(question, *_):
    """In the place of `pick_answers`, so that a colleague may grade what is graded already."""
    return [Pick(at, 1) for at, text in enumerate(question.texts) if text]


def name(student):
    return f"s{student:02}"


def student_of(link):
    return int(link.text().removeprefix("s"))


def grade_like(own, points, scale, *, has_its_ticks):
    """With the same total, and with the same ticks or with others, as far as there is one."""
    if not points:
        return own.score if own.score in scale else scale[0]
    made = own.ticks and own.ticks.made & set(points.worths)
    grades = [some_grade(code, points, scale) for code in range(16)]
    return max(
        grades, key=lambda g: ((g.made == made) == has_its_ticks, points.total(g.made) == own.score)
    )


def as_shown(score, ticks):
    return int(score), frozenset(ticks["made"] if ticks else ())


def number_before(words, text):
    found = re.search(rf"(\d+) {words}", text)
    return int(found[1]) if found else 0


class Teacher(RuleBasedStateMachine):
    """Only one who `ticks` gives the second question key points, from the start or later on."""

    def __init__(self, folder, ticks):
        super().__init__()
        self.ticks, self.stamps = ticks, [0, 0]
        self.folder, self.client = Path(mkdtemp(dir=folder)), None
        self.path, self.steps = self.folder / "quiz.shortscore", []
        self.blank_sheets, self.filled_sheets = [], {}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.teardown()

    def teardown(self):
        if self.client:
            self.client.__exit__(None, None, None)
            self.client.app.state.workspace.close()

    def serve(self):
        self.teardown()
        app = create_app(Workspace(Project.open(self.path)), self.folder)
        self.client = TestClient(app, headers={"Accept": "application/json"}).__enter__()

    def get(self, path):
        return LexborHTMLParser(self.client.get(path).raise_for_status().text)

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()

    def upload(self, route, path):
        asked = {"name": path.name, "keep": 1}
        return self.client.post(route, params=asked, content=path.read_bytes()).raise_for_status()

    def written(self, file, rows):
        with (self.folder / file).open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows(rows)
        return self.folder / file

    def export(self):
        rows = [
            (name(owner), f"Q{number}", question.texts[at])
            for at, owner in enumerate(self.plain.owners)
            for number, question in enumerate(self.plain.questions)
        ]
        return self.written("quiz.csv", [("id", "prompt", "text"), *rows])

    def open_question(self, number):
        """Its number and its account. Only the second is ever left out."""
        number = 1 if self.ticks else number
        number = number if number in self.plain.numbers() else 0
        return number, self.plain.questions[number]

    def rows(self, number):
        listed = self.get(f"/q/{number}/answers?wait=1&order=file").css_first("#rows")
        return int(listed.attributes["data-seen"]), [
            (json.loads(row.attributes["data-positions"]), json.loads(row.attributes["data-look"]))
            for row in listed.css("li")
        ]

    def cards(self, number):
        return self.post(f"/q/{number}/cards")

    def note_grade(self, number, positions, grade, action):
        for at in positions:
            self.plain.questions[number].grades.setdefault(at, []).append((action, grade))

    def as_sent(self, number, grade):
        if not isinstance(grade, Ticked):
            return {"score": None if grade is None else str(grade)}
        score = None if grade.override is None else str(grade.override)
        return {"score": score, "ticks": sorted(grade.made), "rubric": self.stamps[number]}

    def save(self, number, positions, code, seen):
        self.save_grade(number, positions, self.plain.questions[number].grade(code), seen)

    def save_grade(self, number, positions, grade, seen):
        """Nobody changes but those whom the page named, and those who have the newest model's."""
        reach = self.post(f"/q/{number}/reach", positions=positions)
        before = self.plain.standing(number).scores
        sent = self.as_sent(number, grade)
        step = self.post(f"/q/{number}/save", positions=positions, seen=seen, **sent)
        self.note_grade(number, positions, grade, step["action"])
        self.steps.append((number, positions, step))
        after, named = self.plain.standing(number).scores, [*positions, *reach["always"]]
        score = self.plain.questions[number].worth(grade).score
        assert grade is None or {after[at].score for at in named} == {score}
        for at in set(self.plain.counting().values()) - {*named, *reach["sometimes"]}:
            assert before[at].look == after[at].look or before[at].is_live or after[at].is_live

    @initialize(
        submissions=st.lists(SUBMISSIONS, min_size=7, max_size=10),
        taught=st.sampled_from([(3, 0), (2, 3), (1, 2), (3, 3)]),
        is_frozen=st.booleans(),
        rubric=RUBRICS,
    )
    def start(self, submissions, taught, is_frozen, rubric):
        """So many students are graded in each question."""
        submissions = [("sun", "moon"), ("star", "rain"), ("moon", "star"), *submissions]
        questions = [Question(list(texts)) for texts in zip(*submissions, strict=True)]
        self.plain = PlainClass(list(range(len(submissions))), questions)
        with Project.create(self.path, self.export(), ReadOptions(scale="0-2")) as project:
            project.set_up()
        self.serve()
        if self.ticks and rubric:
            self.start_the_key_points_anew(rubric)
        for number, count in enumerate(sorted(taught) if self.ticks else taught):
            for at in range(count):
                self.save(number, [at], at, self.rows(number)[0])
        if is_frozen:
            self.freeze(rescore=False)
            self.grade_the_next_card(1, 2, with_group=False)

    @rule(number=NUMBERS, grade=GRADES, with_group=st.booleans())
    def grade_the_next_card(self, number, grade, with_group):
        """Groups seldom come next, so one who wants a group passes over the cards before it."""
        number, question = self.open_question(number)
        others = [at for at, text in enumerate(question.texts) if text.lower() != "sun"]
        groups = self.post(f"/q/{number}/cards", skip=others)["cards"] if with_group else []
        for card in ([own for own in groups if own["close"]] or self.cards(number)["cards"])[:1]:
            group = [at for close in card["close"] for at in close["positions"] if with_group]
            positions = card["positions"] + group
            assert set(positions) <= self.plain.offered(number)
            first = self.plain.standing(number).scores[positions[0]]
            if question.lacks_ticks(first) and not first.is_disputed:  # for what is new alone
                assert as_shown(card["given"], card["ticks"]) == first.look
            self.save(number, positions, grade, card["seen"])

    @rule(number=NUMBERS, pick=PICKS, grade=st.none() | GRADES, is_alone=st.booleans())
    def regrade_a_row_or_one_student(self, number, pick, grade, is_alone):
        number, _ = self.open_question(number)
        seen, rows = self.rows(number)
        positions, _ = rows[pick % len(rows)]
        self.save(number, positions[-1:] if is_alone else positions, grade, seen)

    @rule(number=NUMBERS, pick=PICKS, text=st.sampled_from(["Good.", "Why?", ""]))
    def comment(self, number, pick, text):
        number, question = self.open_question(number)
        rows = self.rows(number)[1]
        positions, look = rows[pick % len(rows)]
        asked = {"positions": positions, "comment": text, "was": look["comment"]}
        self.steps.append((number, positions, self.post(f"/q/{number}/comment", **asked)))
        question.comments |= dict.fromkeys(positions, text)

    @precondition(lambda self: self.steps)
    @rule(pick=PICKS)
    def undo_in_any_tab(self, pick):
        number, positions, step = self.steps.pop(-1 - pick % len(self.steps))
        question, action = self.plain.questions[number], step["action"]
        earlier = {int(at): text for at, text in step["earlier_comments"].items()}
        is_latest = all(question.comments.get(at, "") == step["comment"] for at in earlier) and (
            action is None or all(question.grades[at][-1][0] == action for at in positions)
        )
        reply = self.client.post(f"/q/{number}/undo", json=step)
        back = [own for at in positions if action for _, own in question.grades[at][-2:-1]]
        fits = question.points or {question.worth(g).score for g in back} <= {None, *question.scale}
        assert reply.status_code == (409 if not is_latest else 200 if fits else 400)
        if reply.is_success:
            question.comments |= earlier
            for at in positions if action else ():
                question.grades[at].pop()

    @rule(number=NUMBERS, pick=PICKS, mine=GRADES, theirs=GRADES)
    def grade_in_two_tabs(self, number, pick, mine, theirs):
        number, question = self.open_question(number)
        seen, rows = self.rows(number)
        positions, _ = rows[pick % len(rows)]
        self.save(number, positions[-1:], theirs, seen)
        my_grade, their_grade = question.grade(mine), question.grade(theirs)
        if my_grade == their_grade:
            self.save(number, positions, mine, seen)
        else:
            asked = {"positions": positions, "seen": seen, **self.as_sent(number, my_grade)}
            reply = self.client.post(f"/q/{number}/save", json=asked)
            shown = [(own["text"], own["score"]) for own in reply.json()["theirs"]]
            assert (reply.status_code, shown) == (
                409,
                [(question.texts[positions[-1]], str(question.worth(their_grade).score))],
            )

    @rule(number=NUMBERS, pick=PICKS)
    def undo_a_comment_that_another_tab_rewrote(self, number, pick):
        for text in ("Mine.", "Theirs."):
            self.comment(number, pick, text)
        self.undo_in_any_tab(1)

    @rule(number=NUMBERS, pick=PICKS, grade=GRADES)
    def answer_an_appeal(self, number, pick, grade):
        """The student's page shows the grade, and offers the same grade for identical answers."""
        (number, question), counting = self.open_question(number), self.plain.counting()

        def on_the_page():
            scores = self.plain.on_the_page(self.plain.present())
            return {counting[student]: own[number] for student, own in scores.items()}

        student, grade = pick % len(counting), question.grade(grade)
        at, anchor = counting[student], f"answer-{number}-{counting[student]}"
        changed = old.made ^ grade.made if (old := on_the_page()[at].ticks) else ()
        self.save_grade(number, [at], grade, self.rows(number)[0])
        page = self.get(
            f"/students/{student}?regraded={anchor}" + "".join(f"&tick={n}" for n in changed)
        )
        scores, shown = on_the_page(), page.css_first(f"#{anchor}").attributes
        assert as_shown(shown["data-score"], json.loads(shown["data-ticks"])) == scores[at].look
        due = {other: regraded_like(own, grade, changed) for other, own in scores.items()}
        due |= dict.fromkeys(question.alike(at), grade)
        looks = {other: question.worth(own).look for other, own in due.items()}
        offered = {
            other: as_shown(*json.loads(box.attributes["data-offered"]))
            for box in page.css(f"#{anchor} .alike input")
            for other in json.loads(box.attributes["data-positions"])
        }
        differing = {other for other in scores if scores[other].look != looks[other]}
        assert differing.intersection(question.alike(at)) <= offered.keys() <= differing
        assert offered.items() <= looks.items()
        for other in list(offered)[:1]:
            seen = int(page.css_first("#answers").attributes["data-seen"])
            self.save_grade(number, [other], due[other], seen)

    def select(self):
        """A blank sheet, with each question's key points and scale as they are now."""
        shortscore.select(self.path, n=1, out=(path := self.folder / "blank.csv"))
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        path.unlink()
        return rows, [(own.points, own.scale) for own in self.plain.questions]

    @rule(
        number=NUMBERS,
        pick=PICKS,
        grade=st.sampled_from(["same ticks", "same total"]) | GRADES,
        colleague=COLLEAGUES,
        age=st.integers(0, 2),
    )
    def merge_a_sheet_twice(self, number, pick, grade, colleague, age):
        """It was made `age` changes of the key points ago, and all its rows but one are deleted."""
        number, question = self.open_question(number)
        is_old = 0 < age <= len(self.blank_sheets)
        rows, made_with = self.blank_sheets[-age] if is_old else self.select()
        then, scale = made_with[number]
        written = [at for at, text in enumerate(question.texts) if text]
        places = list(zip(written, (r for r in rows if r["prompt"] == f"Q{number}"), strict=False))
        if not places:
            return
        at, row = places[pick % len(places)]
        answers = list(zip(self.plain.owners, question.texts, strict=True))
        at, row = answers.index(answers[at]), dict(row)  # a row does not say which attempt it is
        if isinstance(grade, str):
            own = self.plain.standing(number).scores[at]
            grade = grade_like(own, then, scale, has_its_ticks=grade == "same ticks")
        else:
            grade = some_grade(grade, then, scale)
        row["score"] = grade.override if then else grade
        for place, n in enumerate(then.worths if then else (), 1):
            row[f"point_{place}"] = int(n in grade.made)
        sheet = self.written(f"{colleague}.csv", [row.keys(), row.values()])
        self.filled_sheets[colleague] = sheet, number, at, grade, then
        for _ in range(2):
            self.merge_the_last_sheet(colleague)

    @precondition(lambda self: self.filled_sheets)
    @rule(colleague=COLLEAGUES)
    def merge_the_last_sheet(self, colleague):
        if colleague not in self.filled_sheets:
            return
        sheet, number, at, grade, then = self.filled_sheets[colleague]
        question, before = self.plain.questions[number], self.path.read_bytes()
        is_same = then and question.points and list(then.worths) == list(question.points.worths)
        grade, is_refused = question.read(grade, then, is_reworded=is_same)
        with pytest.raises(ShortscoreError) if is_refused else nullcontext():
            said = "same" if is_same else "different"
            shortscore.merge(self.path, sheet, grader=colleague, reworded=said)
        is_news = not is_refused and question.is_news(colleague, at, grade)
        assert (self.path.read_bytes() != before) == is_news
        if is_news:
            question.merge(colleague, at, grade, self.client.app.state.workspace.project.revision)

    @rule(change=st.sampled_from(["watch words", "attempt", "scale", "leave out"]))
    def change_the_set_up(self, change):
        plain, (first, second) = self.plain, self.plain.questions
        if change == "watch words":
            plain.is_watching = not plain.is_watching
        elif change == "attempt":
            plain.attempt = "first" if plain.attempt == "last" else "last"
        elif change == "scale":
            first.top, first.earlier = 5 - first.top, []
            first.scale = list(range(first.top + 1))
        else:
            second.is_skipped = not second.is_skipped
        fields = {
            0: {"scale": f"0-{first.top}"},
            1: {"use": "skip" if second.is_skipped else "grade"},
        }
        form = {"attempt": plain.attempt, "watch_words": WATCHED * plain.is_watching}
        form |= {
            "questions": fields,
            "seen": self.client.app.state.workspace.project.set_up_revision,
        }
        if (reply := self.client.post("/setup", json=form)).is_error:  # it says what would follow
            fields[0]["rescale"] = reply.json()["fields"]["0.rescale"]
            self.post("/setup", **form)

    def set_key_points(self, points):
        question, form = self.plain.questions[1], self.get("/q/1/rubric").css_first("#rubric")
        known = question.points.worths if question.points else {}
        rows = [
            {"number": n if n in known else None, "points": str(worth)}
            | {"text": points.text(n), "feedback": points.sentence(n)}
            for n, worth in (points.worths if points else {}).items()
        ]
        sent = {"rows": rows, "cap": str((points and points.cap) or "")}
        sent["seen"] = json.loads(form.attributes["data-saved"])["seen"]
        self.blank_sheets.append(self.select())
        before, is_blind = self.plain.standing(1).scores, question.is_blind
        shown = self.post("/q/1/rubric", **sent)
        assert "next" in shown or "next" in self.post("/q/1/rubric", **sent, agreed=shown["agreed"])
        question.change_points(points)
        self.stamps[1] = self.cards(1)["rubric"]
        self.check_the_preview(shown, before, is_blind)

    def check_the_preview(self, shown, before, is_blind):
        """It names whose score changes, but for what a spot check hides or a new fit decides."""
        self.check_question(1)
        after = self.plain.standing(1).scores
        said = " ".join(shown.get("said", ()))
        lines = dict(line.split(": ") for line in shown.get("changes", ()))
        waiting = 0
        for student, at in self.plain.counting().items():
            old, new, line = before[at], after[at], lines.pop(name(student), None)
            waiting += new.is_grade and new.waits and not (old.is_grade and old.waits)
            if is_blind and "model" in (old.by, new.by):
                assert line is None or new.is_live
            elif not (new.is_live and "The model must then learn again" in said):
                expected = f"from {old.score} to {new.score}".replace("None", "–")
                assert line == (None if old.score == new.score else expected)
        assert (lines, number_before("totals? will wait", said)) == ({}, waiting)

    @precondition(lambda self: self.ticks and not self.plain.questions[1].is_skipped)
    @rule(rubric=RUBRICS)
    def start_the_key_points_anew(self, rubric):
        """Any that there are go. Without a `rubric`, none take their place."""
        first = self.plain.questions[1].last_number + 1
        self.set_key_points(rubric and Points(dict(enumerate(rubric[0], first)), rubric[1], first))

    @precondition(lambda self: self.ticks and not self.plain.questions[1].is_skipped)
    @rule(
        change=st.sampled_from(["add", "remove", "weigh", "cap", "reword"]),
        pick=PICKS,
        worth=WORTHS,
    )
    def change_the_key_points(self, change, pick, worth):
        fresh = self.plain.questions[1].last_number + 1
        worths, cap, hard, reworded = self.plain.questions[1].points or Points({}, hard=fresh)
        worths, chosen = dict(worths), list(worths)[pick % len(worths)] if worths else None
        if not worths or (change == "add" and len(worths) < MOST_KEY_POINTS):
            worths[fresh] = worth
        elif change == "remove":
            del worths[chosen]
        elif change == "cap":
            cap = pick % 4 or None
        elif change == "reword":
            reworded ^= {chosen}
        else:
            worths[chosen] = worth
        earnable = Points(worths).full
        cap = cap and min(cap, earnable) if earnable else cap or 2
        self.set_key_points(Points(worths, cap, hard, reworded) if worths else None)

    @precondition(lambda self: len(self.plain.owners) < MOST_STUDENTS)
    @rule(submission=SUBMISSIONS, again=st.none() | st.integers(0, 9))
    def add_a_late_submission(self, submission, again):
        self.plain.owners.append(max(self.plain.owners) + 1 if again is None else again)
        for question, text in zip(self.plain.questions, submission, strict=True):
            question.texts.append(text)
        self.upload("/setup/late", self.export())

    @rule(
        number=NUMBERS,
        graded=st.lists(st.tuples(st.sampled_from(TEXTS[:3]), GRADES), min_size=2, max_size=4),
        pick=PICKS,
    )
    def take_an_earlier_class(self, number, graded, pick=0):
        """It has some of the same key points, or brings its own, or has scores from 0 to 2."""
        number, question = self.open_question(number)
        if now := question.points:
            points = [own for own in question.rubrics if shared_numbers(own, now)]
            points = points[-1 - pick % len(points)]
        else:
            fresh = dict.fromkeys((question.last_number + 1, question.last_number + 2), 1)
            points = Points(fresh, hard=min(fresh)) if self.ticks and number and pick % 2 else None
        graded = [(text, some_grade(code % 16, points, [0, 1, 2])) for text, code in graded]
        graded = list(dict(graded).items()) if points else graded
        rows = (
            (f"Earlier {n}", f"Q{number}", text, "" if points else grade)
            for n, (text, grade) in enumerate(graded)
        )
        source = self.written("earlier.csv", [("id", "prompt", "text", "score"), *rows])
        path = source.with_suffix(".shortscore")
        path.unlink(missing_ok=True)
        with Project.create(path, source, ReadOptions(scale="0-2")) as earlier:
            earlier.set_up(settings=[replace(earlier.settings(0), scale=Scale.declared("0-2"))])
            if points:
                worths = points.worths.items()
                own = (KeyPoint(n, points.text(n), w, points.sentence(n)) for n, w in worths)
                earlier.set_key_points(0, Rubric(tuple(own), points.cap))
                for at, (_, grade) in enumerate(graded):
                    earlier.grade(0, [at], None, ticks=Ticks(grade.made, grade.judged))
        self.upload("/setup/earlier", path)
        question.take_earlier(graded, points)
        self.stamps[number] = self.cards(number)["rubric"]

    @rule(
        number=NUMBERS,
        agreements=st.lists(st.booleans(), min_size=1, max_size=3),
        signs=st.booleans(),
    )
    def spot_check(self, number, agreements, signs):
        number, question = self.open_question(number)
        counting = self.plain.counting().values()
        newest = self.plain.standing(number, rescore=True).scores
        scores = {question.texts[at]: newest[at] for at in counting if newest[at].by == "model"}
        reply = self.client.post(f"/q/{number}/check/start", json={})
        assert reply.is_success == bool(question.check or scores)
        if reply.is_error:
            return
        check = question.last_check = question.check or Check(question.basis, scores)
        turn = reply.json()
        for agrees in agreements:
            if (text := turn["text"]) is not None:
                given = question.checked[text]
                if ticks := given.ticks:
                    other = ticks._replace(made=ticks.made ^ {min(ticks.judged)})
                    grade = ticks if agrees else other
                elif agrees and not question.points:
                    grade = given.score
                else:
                    grade = question.grade(given.score + 1)
                sent = self.as_sent(number, grade)
                turn = self.post(f"/q/{number}/check/grade", turn=turn["name"], **sent)
                history = self.client.app.state.workspace.project.history(number)
                drawn = next(own.position for own in history if own.action == turn["can_undo"])
                # A later attempt may have taken the place of the answer that was drawn.
                copies = [at for at in {drawn, *counting} if question.texts[at] == text]
                self.note_grade(number, copies, grade, turn["can_undo"])
                check.has_gone_on = True
        button = self.get(f"/q/{number}/stop?wait").css_first('[data-post="check/sign-off"]')
        if signs and button:
            shown = json.loads(button.attributes["data-shown"])
            self.post(f"/q/{number}/check/sign-off", shown=shown)
            check.signed, check.has_gone_on = shown[0], False

    @precondition(lambda self: any(question.check for question in self.plain.questions))
    @rule(number=NUMBERS)
    def set_the_check_aside(self, number):
        number, question = self.open_question(number)
        self.post(f"/q/{number}/check/set-aside")
        if question.check:
            question.last_check = None

    @rule(number=NUMBERS)
    def accept_the_estimate(self, number):
        number, question = self.open_question(number)
        standing, button = (
            self.plain.standing(number),
            self.get(f"/q/{number}/stop?wait").css_first("#accept"),
        )
        assert bool(button) == bool(
            standing.held and standing.figure is not None and not question.check
        )
        if button:
            assert int(button.attributes["data-shown"]) == standing.figure
            self.post(f"/q/{number}/accept", shown=standing.figure)
            question.accept(standing.figure)

    @precondition(lambda self: len(self.plain.owners) < MOST_STUDENTS)
    @rule(number=NUMBERS, by_check=st.booleans(), text=st.sampled_from(["fog", "rain", "Sun"]))
    def vouch_and_then_get_a_late_answer(self, number, by_check, text):
        """Single steps seldom come in this order, in which the risk grows."""
        if by_check:
            self.spot_check(number, [True], signs=True)
        else:
            self.accept_the_estimate(number)
        self.add_a_late_submission((text, text), None)

    @rule(percent=st.sampled_from([0, 5, 15, 40]))
    def set_the_limit(self, percent):
        self.post("/q/0/limit", percent=percent)
        self.plain.limit = percent

    @rule(rescore=st.booleans())
    def freeze(self, rescore):
        page = self.get("/finish?rescore" if rescore else "/finish")
        if button := page.css_first("#freeze"):
            self.post(button.attributes["data-address"])
            for number in self.plain.numbers() if rescore else ():
                self.read_the_bound(number)  # the new scores can move it, and no page foretells it
        assert self.listed_differences(page) == self.plain.differences(rescore=rescore)
        if button:
            self.plain.freeze(rescore=rescore)

    @rule()
    def restart(self):
        self.serve()

    def listed_differences(self, page):
        links = page.css(".differences tbody th a")
        return {(student_of(link), int(link.attributes["href"][-1])) for link in links}

    @invariant()
    def all_agrees(self):
        for number in self.plain.numbers():
            self.check_question(number)
        self.check_the_overviews()
        self.check_what_goes_out()
        if self.ticks:
            self.check_the_feedback()

    def read_the_bound(self, number):
        """From the page on when to stop, which it returns."""
        question, stop = self.plain.questions[number], self.get(f"/q/{number}/stop?wait")
        if question.check:
            question.bound = number_before("of the", stop.css_first("#check h2").text())
        return stop

    def check_question(self, number):
        question, stop = self.plain.questions[number], self.read_the_bound(number)
        standing = self.plain.standing(number)
        waits = any(standing.scores[at].waits for at in standing.left)
        assert stop.css_first("#advice-title").text().strip().startswith("Stop here") != waits

        shown = {at: look for positions, look in self.rows(number)[1] for at in positions}
        assert shown.keys() == set(self.plain.counting().values())
        for at, look in shown.items():
            own = standing.scores[at]
            is_hidden = own.score is None or (question.is_blind and own.by == "model")
            assert look["score"] == (None if is_hidden else str(own.score))
            made = own.ticks and not is_hidden and sorted(own.ticks.made)
            assert (look["ticks"] and look["ticks"]["made"]) == (None if made is False else made)
            assert (look["kind"] == "own") == (own.by == "own")
            assert look["comment"] == question.comments.get(at, "")

        reply = self.cards(number)
        assert (reply["left"], reply["may_stop"]) == (len(standing.left), not waits)
        assert bool(reply["cards"]) == bool(self.plain.offered(number))
        if disputed := question.disputed() & standing.left:
            assert set(reply["cards"][0]["positions"]) & disputed
        if not question.check:
            figure = None if reply["wrong"] is None else round(reply["wrong"])
            assert (figure, reply["flagged"]) == (standing.figure, standing.flagged)

    def check_the_overviews(self):
        plain, finish = self.plain, self.get("/finish")
        for rows in (self.get("/questions").css(".questions li"), finish.css(".progress tbody tr")):
            for number, row in zip(plain.numbers(), rows, strict=True):
                standing, text = plain.standing(number), row.text()
                assert number_before("held back", text) == standing.held
                assert number_before("flagged", text) == standing.flagged
                assert ("All graded" in text) == (not standing.left)
        assert self.listed_differences(finish) == plain.differences()
        counts = [row.css("td")[1].text() for row in self.get("/record").css(".overview tbody tr")]
        scores = list((plain.frozen or plain.present()).values())
        assert counts == [str(sum(own[n].by == "model" for own in scores)) for n in scores[0]]
        if any(plain.questions[number].is_blind for number in plain.numbers()):
            return
        present = totals(plain.present())
        for row in self.get("/students").css("tbody tr"):
            total = present.pop(student_of(row.css_first("a")))
            assert bool(row.css(".warning")) == (total is None)
            assert total is None or row.css_first(".total").text().split()[0] == str(total)
        assert not present

    def check_what_goes_out(self):
        plain = self.plain
        going_out = totals(plain.frozen or plain.present())
        expected = {name(n): total for n, total in going_out.items()}
        if plain.frozen:
            text = self.client.get("/finish/download/totals.csv").content.decode("utf-8-sig")
            header, *rows = csv.reader(io.StringIO(text))
            column = next(at for at, title in enumerate(header) if title.startswith("Total"))
            assert {row[0]: int(row[column]) if row[column] else None for row in rows} == {
                name(n): total for n, total in totals(plain.on_the_page(plain.frozen)).items()
            }
        rows = ((f"Name {n}", name(n), "A", "") for n in plain.counting())
        top = [("Student", "ID", "Section", "Quiz (1)"), ("Points Possible", "", "", "9")]
        asked = {"into": self.written("book.csv", [*top, *rows]), "match": "id=ID"}
        asked |= {"unscaled": True, "partial_totals": True}
        if plain.differences(on_the_page=False):
            with pytest.raises(ShortscoreError, match="--frozen-scores"):
                shortscore.gradebook(self.path, **asked)
        table = shortscore.gradebook(self.path, frozen_scores=bool(plain.frozen), **asked).table
        sent = {
            student: grade
            for student, grade in table["student", "grade"].rows()
            if grade is not None
        }
        assert sent == {student: total for student, total in expected.items() if total is not None}

    def check_the_feedback(self):
        """Each sheet is compared whole, so it can hold nothing of another student."""
        plain, expected = self.plain, []
        going_out = totals(plain.frozen or plain.present())
        for student, answers in plain.sheets().items():
            total = going_out[student]
            lines = ["Your total is not final yet." if total is None else f"Total: {total}"]
            for number, (text, own, out_of, remarks) in answers.items():
                who = "Scored by a model" if own.by == "model" else "Graded by"
                score = f"Score: {own.score} of {out_of}." + f" {who}" * (own.by != "empty")
                score = "This answer has no final score yet." if own.waits else score
                lines += ["", f"Q{number}", f"> {text or '(no answer)'}", score, *remarks]
            expected.append((name(student), "\n".join(lines)))
        table = shortscore.feedback(self.path, frozen_scores=bool(plain.frozen)).table
        rest = r"^.*(?=Your total)|(?<=Graded by).*|(?<=by a model).*|(?<=^Total: )(\d+).*"
        sheets = (re.sub(rest, r"\1", text) for text in table["Feedback"])
        assert list(zip(table[:, 0], sheets, strict=True)) == expected


@pytest.fixture(autouse=True)
def predictable(monkeypatch, empty_cache):
    monkeypatch.setattr(fits, "fit_question", stand_in)
    monkeypatch.setattr(selection, "pick_answers", pick_all)
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(0))


@pytest.mark.parametrize("change", ["add", "remove", "weigh", "reword"])
@pytest.mark.parametrize("by_check", [False, True], ids=["frozen", "checked"])
def test_key_points_change_after_the_scores_were_settled(tmp_path, change, by_check):
    """Random steps seldom come in this order."""
    with Teacher(tmp_path, ticks=True) as teacher:
        submissions = [("sun", text) for text in [*TEXTS, "rain"]]
        teacher.start(submissions, (3, 3), is_frozen=False, rubric=([1, 1], None))
        teacher.take_an_earlier_class(1, [("Sun", 3)])
        teacher.set_the_limit(40)
        for step in (
            lambda: teacher.spot_check(1, [True], True) if by_check else teacher.freeze(False),
            lambda: teacher.change_the_key_points(change, 1, 2),
            lambda: teacher.add_a_late_submission(("sun", "star"), None),
            lambda: teacher.grade_the_next_card(1, 5, with_group=True),
            lambda: teacher.answer_an_appeal(1, 1, 3),
            lambda: teacher.change_the_key_points("remove", 0, 2),
            lambda: teacher.undo_in_any_tab(0),
            lambda: teacher.freeze(rescore=False),
        ):
            step()
            teacher.all_agrees()


def test_the_preview_counts_a_late_answer_that_loses_its_twins_frozen_score(tmp_path):
    """It then follows an earlier class's grade, which lacks the new key point."""
    with Teacher(tmp_path, ticks=True) as teacher:
        teacher.start([("sun", "sun")] * 7, (3, 3), is_frozen=False, rubric=([1, 1], None))
        teacher.set_the_limit(0)
        teacher.freeze(rescore=False)
        teacher.set_the_limit(40)
        teacher.take_an_earlier_class(1, [("sun", 1)])
        teacher.add_a_late_submission(("sun", "sun"), None)
        teacher.change_the_key_points("add", 0, 1)
        assert teacher.plain.standing(1).scores[-1].is_unjudged


@pytest.mark.parametrize("change", ["add", "remove", "reword"])
def test_a_colleagues_sheets_come_back_after_the_key_points_changed(tmp_path, change):
    """They agree, differ only in ticks, and differ in the total. Then the key points start anew."""
    with Teacher(tmp_path, ticks=True) as teacher:
        submissions = [("sun", text) for text in [*TEXTS, "rain"]]
        teacher.start(submissions, (3, 3), is_frozen=True, rubric=([1, 1, -1], None))
        teacher.change_the_key_points(change, 2, 2)
        for pick, grade in enumerate(["same ticks", "same total", 3]):
            teacher.merge_a_sheet_twice(1, pick, grade, "TA 1", age=1)
            teacher.all_agrees()
        assert teacher.plain.questions[1].disputed() >= {1, 2}
        for step in (
            lambda: teacher.grade_the_next_card(1, 1, with_group=False),
            lambda: teacher.start_the_key_points_anew(None),
            lambda: teacher.start_the_key_points_anew(([-1], 3)),
            lambda: teacher.merge_a_sheet_twice(1, 5, 17, "TA 2", age=2),
        ):
            step()
            teacher.all_agrees()


@pytest.mark.parametrize(("ticks", "classes"), [(False, 20), (True, 10)], ids=["scores", "ticks"])
def test_any_sequence_of_steps(tmp_path, ticks, classes):
    played = settings(
        max_examples=classes,
        stateful_step_count=25,
        phases=[Phase.generate],  # shrinking would take minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Teacher(tmp_path, ticks), settings=played)
