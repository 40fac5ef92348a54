"""A class as the manual describes it, written plainly and without any of shortscore's code."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

# The stand-in model's chance of a wrong score for each answer. No sum of these is a half.
WRONG = {"sun": 0.011, "Sun": 0.023, "moon": 0.047, "star": 0.131, "rain": 0.293, "fog": 0.619}
WRONG |= {"odd one": 0.173, "help me": 0.071}
ODD, WATCHED, ENOUGH = "odd one", "help", 2


def guess(text, taught):
    """The stand-in model: a score that any new grade can move, and its chance of being wrong."""
    grades = sorted({grade for _, grade in taught})
    score = grades[(len(text) + sum(grade + 1 for _, grade in taught)) % len(grades)]
    return score, WRONG[text] if len({text for text, _ in taught}) >= ENOUGH else None


class Ticked(NamedTuple):
    made: frozenset  # the numbers of key points
    judged: frozenset
    override: int | None = None


class Points(NamedTuple):
    """A question's key points."""

    worths: dict  # by number
    cap: int | None = None
    hard: int | None = None  # the one key point that the stand-in model doubts
    reworded: frozenset = frozenset()

    def text(self, number):
        kind = "Hard point" if number == self.hard else "Point"
        return f"{kind} {number}" + " in other words" * (number in self.reworded)

    def sentence(self, number):
        """Every second key point has none."""
        return f"Think of {self.text(number)}." * (number % 2)

    def wrong(self, text, made):
        return WRONG[text] * (self.total(made) != self.total(made ^ {self.hard}))

    @property
    def gains(self):
        return {number: worth for number, worth in self.worths.items() if worth > 0}

    @property
    def full(self):
        return self.cap or sum(self.gains.values())

    def total(self, made):
        earned = sum(self.gains.get(number, 0) for number in made) if self.gains else self.full
        lost = sum(min(self.worths.get(number, 0), 0) for number in made)
        return max(min(earned, self.full) + lost, 0)

    @property
    def sums(self):
        sizes = range(len(self.worths) + 1)
        return {0, *(self.total(made) for n in sizes for made in combinations(self.worths, n))}

    def feedback(self, ticks):
        """For each fault that it has, and for what it misses unless it has reached the cap."""
        if ticks.override is not None and ticks.override >= self.full:
            return []
        is_capped = sum(self.gains.get(number, 0) for number in ticks.made) >= self.full
        return [
            self.sentence(n) or f"{'Missing' if worth > 0 else 'Mistake'}: {self.text(n)}"
            for n, worth in self.worths.items()
            if (n in ticks.made if worth < 0 else n in ticks.judged - ticks.made and not is_capped)
        ]


def guess_ticks(text, taught, points):
    """The stand-in model of ticks, and its chance of a wrong total.

    It learns each key point by itself, and has no use for the worths.
    """

    def has(number):
        known = {(own, number in ticks.made) for own, ticks in taught if number in ticks.judged}
        return (len(text) + number + sum(1 + is_made for _, is_made in known)) % 3

    made = frozenset(filter(has, points.worths))
    return made, points.wrong(text, made) if len({own for own, _ in taught}) >= ENOUGH else None


def shared_numbers(then, now):
    """Of the key points that have the same text in both."""
    return {n for n in then.worths.keys() & now.worths.keys() if then.text(n) == now.text(n)}


def some_grade(code, points, scale):
    """Its bits say which key points are ticked, and from 16 on a score overrides their sum."""
    if not points:
        return scale[:3][code % len(scale[:3])]
    made = frozenset(n for place, n in enumerate(points.worths) if code >> place & 1)
    return Ticked(made, frozenset(points.worths), code % (points.full + 1) if code >= 16 else None)


def regraded_like(own, grade, changed):
    """After an appeal that `changed` some ticks, a similar answer keeps its other ticks."""
    if not (changed and own.ticks):
        return grade
    source = {n: own.ticks if n in own.ticks.judged - changed else grade for n in grade.judged}
    made = frozenset(n for n, ticks in source.items() if n in ticks.made)
    return Ticked(made, grade.judged, own.ticks.override)


class Given(NamedTuple):
    score: int | None
    by: str  # own, copy, earlier, empty, model or nobody
    is_flagged: bool = False
    is_held: bool = False
    wrong: float | None = None
    is_live: bool = False  # the newest model's, and so free to move
    is_disputed: bool = False
    ticks: Ticked | None = None
    is_unjudged: bool = False  # it is flagged because it lacks a key point

    @property
    def waits(self):
        return self.score is None or self.is_flagged or self.is_held

    @property
    def is_grade(self):
        return self.by in ("own", "copy", "earlier")

    @property
    def look(self):
        return self.score, self.ticks.made if self.ticks else frozenset()

    def differs(self, other):
        """Two sums differ only in ticks that both have judged."""
        if (own := self.ticks) and (theirs := other.ticks):
            if (own.made ^ theirs.made) & own.judged & theirs.judged:
                return True
            if own.override is None and theirs.override is None:
                return False
        return self.score != other.score

    def judges_more(self, other):
        return bool(
            self.ticks and self.ticks.judged - (other.ticks.judged if other.ticks else set())
        )


class Basis(NamedTuple):
    """What a spot check or an acceptance was about."""

    last_number: int
    levels: list
    points: Points | None


@dataclass
class Check:
    basis: Basis
    scores: dict  # by text, each a `Given`
    signed: int | None = None
    has_gone_on: bool = False  # since the sign-off


@dataclass
class Question:
    texts: list
    grades: dict = field(default_factory=dict)  # for each position, the (action, grade) not undone
    comments: dict = field(default_factory=dict)
    # By colleague and position, the last action and grade, and what that was worth then.
    sheets: dict = field(default_factory=dict)
    merged: dict = field(default_factory=dict)  # the colleague of each action from a sheet
    earlier: list = field(default_factory=list)  # each a text, its grade, and its total then
    frozen: list = field(default_factory=list)
    frozen_out_of: tuple = (2, 2)
    frozen_points: Points | None = None
    top: int = 2  # the points possible
    scale: list = field(default_factory=lambda: [0, 1, 2])  # while it has no key points
    is_skipped: bool = False
    accepted: tuple | None = None  # the figure, and its basis
    last_check: Check | None = None
    bound: int | None = None  # as the page shows it; its arithmetic has tests of its own
    points: Points | None = None
    rubrics: list = field(default_factory=list)  # all that it has had

    @property
    def last_number(self):
        return max((max(own.worths) for own in self.rubrics), default=0)

    @property
    def levels(self):
        """Beside key points, every sum and every score that a person gave."""
        if not self.points:
            return self.scale
        grades = [*map(self.own, self.grades), *(grade for _, grade, _ in self.earlier)]
        return sorted(self.points.sums | {self.worth(own).score for own in grades} - {None})

    @property
    def out_of(self):
        """The highest level, and the points possible."""
        return self.top if self.points else self.scale[-1], self.top

    def change_points(self, points):
        """An earlier class's grades without ticks are forgotten if the full score changes."""
        before, self.scale, self.points = self.out_of, self.levels, points
        if points:
            self.top = points.full
            self.rubrics.append(points)
        if self.out_of != before:
            self.earlier = [own for own in self.earlier if self.worth(own[1]).ticks]

    def take_earlier(self, graded, theirs):
        """Ticks of key points with the same text hold on any scale. Scores are from 0 to 2."""
        if not self.points:
            if self.top != 2 or (not theirs and self.scale[-1] != 2):
                return
            if theirs:
                self.change_points(theirs)
            self.scale = [0, 1, 2]
        for text, grade in graded:
            if theirs:
                known = frozenset(shared_numbers(theirs, self.points))
                new = text, Ticked(grade.made & known, known), theirs.total(grade.made)
            else:
                new = text, grade, grade
            self.earlier += [new] * (new not in self.earlier)

    @property
    def basis(self):
        return Basis(self.last_number, self.levels, self.points)

    def accept(self, figure):
        """It is for the key points' own sums, whatever other scores people have given."""
        levels = sorted(self.points.sums) if self.points else self.scale
        self.accepted = figure, self.basis._replace(levels=levels)

    def still_is(self, basis):
        """A check or an acceptance ends with a further key point, or else with another scale."""
        return basis.last_number == self.last_number and (self.points or basis.levels == self.scale)

    @property
    def check(self):
        """Scores without ticks cannot follow a change of worth."""
        if not (check := self.last_check) or not self.still_is(check.basis):
            return None
        has_ticks = all(own.ticks for own in check.scores.values())
        return check if has_ticks or not self.points or self.is_worth(check.basis.points) else None

    def is_worth(self, then):
        return (then.worths, then.full) == (self.rubrics[-1].worths, self.rubrics[-1].full)

    @property
    def is_blind(self):
        return bool(self.check and (self.check.signed is None or self.check.has_gone_on))

    def own(self, at):
        return self.grades[at][-1][1] if self.grades.get(at) else None

    def alike(self, at):
        return [other for other, text in enumerate(self.texts) if text == self.texts[at]]

    def differs(self, at, grade):
        return self.own(at) is not None and self.worth(self.own(at)).differs(self.worth(grade))

    def read(self, grade, then, *, is_reworded):
        """What a sheet's grade says today, and whether the sheet is refused.

        Each tick follows its key point's text. A score that is not their sum overrides it.
        """
        score, now = grade.override if then else grade, self.points
        if self.is_skipped or (not now and score not in self.scale):
            return None, True
        if not now:
            return score, False
        known = then and (grade.judged if is_reworded else frozenset(shared_numbers(then, now)))
        if not known:
            return score, score is None or score > self.top
        made = grade.made & known
        score = None if score in (then.total(grade.made), now.total(made)) else score
        return Ticked(made, known, score), (score or 0) > self.top

    def is_news(self, colleague, at, grade):
        """Of a sheet, only the changes are taken."""
        if (colleague, at) not in self.sheets:
            return True
        new, old = self.worth(grade), self.sheets[colleague, at][2]
        return new.differs(old) or new.judges_more(old)

    def merge(self, colleague, at, grade, action):
        """It replaces nobody's grade but the colleague's own, or an equal one that lacked ticks."""

        def is_theirs(at):
            return all(self.merged.get(own) == colleague for own, _ in self.grades.get(at, ()))

        alike, is_new = self.alike(at), self.own(at) is None
        agrees = not any(self.differs(other, grade) for other in alike)
        own = self.worth(self.own(at))
        is_overridden = own.ticks and own.ticks.override is not None
        adds = is_new or (self.worth(grade).judges_more(own) and not is_overridden)
        if (adds and agrees) or (not is_new and is_theirs(at)):
            copies = [own for own in alike if (colleague, own) not in self.sheets]
            positions = {at, *copies} if all(map(is_theirs, alike)) else {at}
            grade = self.completed(at, grade)
            for own in positions:
                self.grades.setdefault(own, []).append((action, grade))
        self.sheets[colleague, at] = action, grade, self.worth(grade)
        self.merged[action] = colleague

    def completed(self, at, grade):
        """An answer keeps the ticks that a person gave it for key points which a sheet lacks."""
        old = self.worth(self.own(at)) if self.own(at) is not None else self.copied(self.texts[at])
        if not (isinstance(grade, Ticked) and old and old.ticks):
            return grade
        made = grade.made | old.ticks.made - grade.judged
        return grade._replace(made=made, judged=grade.judged | old.ticks.judged)

    def disputed(self):
        """Where a colleague's grade is not the one in force, and the teacher has not said since."""
        found = set()
        for (_, at), (since, grade, _) in self.sheets.items():
            waiting = [
                own
                for own in self.alike(at)
                if all(a <= since or a in self.merged for a, _ in self.grades.get(own, ()))
            ]
            differs = any(self.differs(own, grade) for own in waiting)
            if at in waiting and (differs or all(self.own(p) is None for p in self.alike(at))):
                found.update(waiting)
        return found

    def with_disputes(self, scores):
        disputed = self.disputed()
        flag = {"is_flagged": True, "is_held": False, "is_disputed": True, "is_unjudged": False}
        return [own._replace(**flag) if at in disputed else own for at, own in enumerate(scores)]

    def grade(self, code):
        """One of the grades that can be given now, for any number from 0."""
        return None if code is None else some_grade(code, self.points, self.scale)

    def worth(self, grade, by="own"):
        """Under the key points as they are now. Ticks that lack one are flagged.

        A grade whose key points have all been removed keeps its last total, without ticks.
        """
        if not isinstance(grade, Ticked):
            return Given(grade, by)
        last = [own for own in self.rubrics if grade.judged & set(own.worths)][-1]
        score = last.total(grade.made) if grade.override is None else grade.override
        if last is not self.points:
            return Given(score, by)
        numbers = set(last.worths)
        ticks = Ticked(grade.made & numbers, grade.judged & numbers, grade.override)
        lacks = ticks.override is None and ticks.judged != numbers
        return Given(score, by, lacks, ticks=ticks, is_unjudged=lacks)

    def rescored(self, old, text, then):
        """A fixed score follows its ticks. Other worths than `then` bring another risk."""
        if not old.ticks:
            return old
        new, last = self.worth(old.ticks), self.rubrics[-1]
        if old.by == "model" and set(last.worths) - old.ticks.judged:
            return Given(None, "nobody")
        if old.by == "model" and not self.is_worth(then):
            wrong = None if old.wrong is None else last.wrong(text, old.ticks.made)
            old = old._replace(is_held=not old.is_flagged, wrong=wrong)
        if new.is_unjudged and not old.is_disputed:
            old = old._replace(is_unjudged=True)
        is_flagged = old.is_flagged or new.is_flagged
        return old._replace(score=new.score, ticks=new.ticks, is_flagged=is_flagged)

    @property
    def checked(self):
        check = self.check
        scores = check.scores if check else {}
        return {text: self.rescored(own, text, check.basis.points) for text, own in scores.items()}

    def lacks_ticks(self, given):
        judged = given.ticks.judged if given.ticks else set()
        return bool(self.points and given.is_grade and judged != set(self.points.worths))

    def graded(self):
        """Pairs of a text and a grade: this class's, and an earlier one's."""
        own = [(text, self.own(at)) for at, text in enumerate(self.texts)]
        return [pair for pair in own if pair[1] is not None], [each[:2] for each in self.earlier]

    def copied(self, text):
        """The commonest grade of identical answers, which is flagged if they differ."""
        for by, graded in zip(("copy", "earlier"), self.graded(), strict=True):
            if grades := Counter(self.worth(g, by) for other, g in graded if other == text):
                usual = grades.most_common(1)[0][0]
                return usual._replace(is_flagged=True) if len(grades) > 1 else usual
        return None

    def proposal(self, text):
        """Until there are ticks, it learns from the scores."""
        graded = [(own, self.worth(g)) for pairs in self.graded() for own, g in pairs if own]
        if taught := {(own, given.ticks) for own, given in graded if given.ticks}:
            made, wrong = guess_ticks(text, taught, self.points)
            given = self.worth(Ticked(made, frozenset(self.points.worths)), "model")
            return given._replace(wrong=wrong, is_live=True)
        if not graded:
            return None
        score, wrong = guess(text, {(own, given.score) for own, given in graded})
        return Given(score, "model", wrong=wrong, is_live=True)

    def as_frozen(self, old):
        """An unread score without ticks is gone while the question is out of another number."""
        is_bare = old.by in ("model", "earlier") and not (old.ticks and self.worth(old.ticks).ticks)
        return Given(None, "nobody") if is_bare and self.out_of != self.frozen_out_of else old

    def given(self, is_watching, frozen):
        """Before the risk is weighed, so every score of the model that never went out is held."""
        own = {at: self.own(at) for at in range(len(self.texts)) if self.own(at) is not None}
        checked, disputed, kept = self.checked, self.disputed(), {}
        for at, old in enumerate(map(self.as_frozen, frozen)):
            old = self.rescored(old, self.texts[at], self.frozen_points)
            is_moved = self.texts[at] in checked and checked[self.texts[at]].score != old.score
            is_moot = old.is_unjudged and not (old.ticks and self.worth(old.ticks).is_unjudged)
            if (
                at not in own
                and old.by != "own"
                and (self.points or old.score in (None, *self.scale))
                and (at in disputed or not (old.is_disputed or is_moot))
                and (old.by in ("copy", "earlier") or not is_moved)
            ):
                kept[at] = old._replace(is_live=False)
        twins = {self.texts[at]: old for at, old in kept.items() if old.by == "model"}

        def of_text(text):
            is_watched = is_watching and WATCHED in text
            if not text:
                return Given(0, "empty")
            if usual := self.copied(text):
                return usual._replace(is_flagged=True, is_unjudged=False) if is_watched else usual
            newest = self.proposal(text)
            if not newest and text not in checked:
                return Given(None, "nobody", is_watched)
            is_flagged = is_watched or (text == ODD and bool(newest))
            return checked.get(text, newest)._replace(
                is_flagged=is_flagged, is_held=not is_flagged, is_live=text not in checked
            )

        return self.with_disputes(
            self.worth(own[at]) if at in own else kept.get(at) or twins.get(text) or of_text(text)
            for at, text in enumerate(self.texts)
        )


class Standing(NamedTuple):
    scores: list  # by position
    figure: int | None
    held: int  # with all of the question's unread scores
    flagged: int
    left: set  # positions


@dataclass
class PlainClass:
    """Each student answers every question, so a position is one submission."""

    owners: list
    questions: list
    attempt: str = "last"
    is_watching: bool = False
    limit: float = 5
    kept: dict | None = None  # by student, by question number
    kept_at: dict | None = None  # by student, the position that counted then

    @property
    def frozen(self):
        scores = self.kept and self._each(self.kept, Question.as_frozen)
        for student, answers in (scores or {}).items():
            for number, own in answers.items():
                if self.kept_at[student] in self.questions[number].disputed():
                    answers[number] = own._replace(is_flagged=True, is_disputed=True)
        return scores

    def on_the_page(self, scores):
        """A spot check hides the model's scores."""

        def shown(question, own):
            is_hidden = question.is_blind and not question.is_skipped and own.by == "model"
            return Given(None, "nobody") if is_hidden else own

        return self._each(scores, shown)

    def _each(self, scores, change):
        return {
            student: {n: change(self.questions[n], own) for n, own in answers.items()}
            for student, answers in scores.items()
        }

    def counting(self):
        """By student, the position that counts."""
        found = {}
        for at, owner in enumerate(self.owners):
            if self.attempt == "last" or owner not in found:
                found[owner] = at
        return found

    def numbers(self):
        return [number for number, own in enumerate(self.questions) if not own.is_skipped]

    def standing(self, number, *, rescore=False):
        question, counting = self.questions[number], self.counting().values()
        scores = question.given(self.is_watching, [] if rescore else question.frozen)
        left = {at for at in counting if scores[at].waits or scores[at].by == "model"}
        chances = [scores[at].wrong for at in left if not scores[at].is_flagged]
        risk = None if None in chances else sum(chances)
        figure = None if risk is None else round(risk)
        if check := question.check:
            is_accepted, is_within = (
                check.signed is not None and question.bound <= check.signed,
                False,
            )
        else:
            most, basis = question.accepted or (0, None)
            is_accepted = risk is not None and basis and question.still_is(basis) and figure <= most
            is_within = risk is not None and risk <= self.limit / 100 * len(counting)
        if is_accepted or is_within:
            scores = [
                own._replace(is_held=not is_accepted and (own.wrong is None or own.wrong > 0.5))
                if own.is_held
                else own
                for own in scores
            ]
        held = 0 if is_within else sum(scores[at].is_held for at in left)
        flagged = sum(scores[at].is_flagged or scores[at].is_held for at in left) - held
        return Standing(scores, figure, held, flagged, left)

    def offered(self, number):
        """The positions that are left, and those whose grade stands although it lacks ticks."""
        question, standing = self.questions[number], self.standing(number)
        written = (at for at in self.counting().values() if question.texts[at])
        return standing.left | {at for at in written if question.lacks_ticks(standing.scores[at])}

    def present(self, *, rescore=False):
        scores = {n: self.standing(n, rescore=rescore).scores for n in self.numbers()}
        return {
            student: {number: own[at] for number, own in scores.items()}
            for student, at in self.counting().items()
        }

    def freeze(self, *, rescore):
        self.kept, self.kept_at = self.present(rescore=rescore), self.counting()
        for number, question in enumerate(self.questions):
            scores = self.standing(number, rescore=rescore).scores
            question.frozen = [] if question.is_skipped else scores
            question.frozen_out_of, question.frozen_points = question.out_of, question.points

    def sheets(self):
        """By student and question, the answer, its score, what that is out of, and the remarks.

        Frozen scores are of the key points that they were frozen with, but comments are the latest.
        Where two graders differ, the comment waits too.
        """

        def part(question, at, own):
            points = (self.kept and question.frozen_points) or question.points
            if question.points and question.is_worth(points):
                points = question.points  # in the latest words
            ticks, remarks = own.ticks, []
            if points and own.by == "empty":
                ticks = Ticked(frozenset(), frozenset(points.worths))
            if ticks and not own.waits:
                remarks = points.feedback(ticks)
            remarks += filter(None, [not own.is_disputed and question.comments.get(at)])
            return question.texts[at], own, points.full if points else question.top, remarks

        counting = self.kept_at or self.counting()
        return {
            student: {n: part(self.questions[n], counting[student], own) for n, own in each.items()}
            for student, each in (self.frozen or self.present()).items()
        }

    def differences(self, *, rescore=False, on_the_page=True):
        """Pairs of a student and a question."""

        def seen(scores):
            return {
                (student, number): own
                for student, answers in (
                    self.on_the_page(scores) if on_the_page else scores
                ).items()
                for number, own in answers.items()
            }

        def is_same(old, new):
            """Other ticks give other feedback, but a key point that was removed gives none."""
            if not (old and new) or (old.score, old.waits) != (new.score, new.waits):
                return False
            return not new.ticks or (
                old.ticks and old.ticks.made & new.ticks.judged == new.ticks.made
            )

        if self.frozen is None:
            return set()
        old, new = seen(self.frozen), seen(self.present(rescore=rescore))
        return {pair for pair in old | new if not is_same(old.get(pair), new.get(pair))}


def totals(scores):
    """By student, None where it waits. A question that nobody has begun is in no total."""
    origins = {}
    for answers in scores.values():
        for number, own in answers.items():
            origins.setdefault(number, set()).add(own.by)
    begun = [n for n, by in origins.items() if by - {"nobody", "empty"} or by == {"empty"}]

    return {
        student: None
        if not begun or any(own.waits for own in answers.values())
        else sum(answers[number].score for number in begun)
        for student, answers in scores.items()
    }
