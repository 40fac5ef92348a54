"""Measure what ticks save against one score, on answers that are joined from several questions."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from shortscore import Answer, Corpus
from shortscore.datasets.corpora.catalog import CORPORA
from shortscore.datasets.question import Question
from shortscore.datasets.results import Origin, Scored
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.evaluation.metrics import calibration_error, calibration_sums
from shortscore.grading.file_scores import score_question
from shortscore.grading.reading.queue import are_ticks_trusted
from shortscore.grading.scores import wrong_ticks
from shortscore.harness.protocols.rounds import round_size
from shortscore.harness.workers import LocalExecutor, default_jobs
from shortscore.scorer.flag_rule import MAX_WRONG, FlagRule, knows_its_risk
from shortscore.scorer.model import train_question
from shortscore.scorer.reading_order import covering_rows, reading_order
from shortscore.scorer.training_set import training_set
from shortscore.support.arrays import FloatArray, IntArray, first_equals
from shortscore.support.seeds import generator
from studies import pages

PAGE = "docs/researchers/key-points.md"
JOINS = (("2", "3", "20"), ("3", "7", "8"), ("2", "4", "6", "7"))
SEEDS = range(5)
BEETLE_JOINS = 3  # for each seed, of three questions each
NESTED_PROMPTS, NESTED_CLASS = ("1", "2", "5", "6"), 486  # those of ASAP that go from 0 to 3
RANDOM_GRADES = (30, 120)


class TickedClass(NamedTuple):
    """Each key point is worth 1."""

    texts: list[str]
    made: IntArray  # a row for each answer, and a column for each key point

    @property
    def rubric(self) -> Rubric:
        return Rubric(tuple(KeyPoint(n + 1, "", 1) for n in range(self.made.shape[1])))

    def question(self, read: Sequence[int], by_ticks: bool) -> Question:
        rubric, grades = self.rubric, list[float | None]([None] * len(self.texts))
        ticks = {}
        for at in read:
            made = frozenset((np.flatnonzero(self.made[at]) + 1).tolist())
            grades[at], ticks[at] = float(len(made)), Ticks(made, rubric.numbers)
        question = Question("q", self.texts, self.texts, grades, declared_scale=rubric.scale())
        return question.changed(key_points=rubric, ticks=ticks) if by_ticks else question

    def calibration(self, scores: Sequence[Scored]) -> list[float]:
        rows = [at for at, own in enumerate(scores) if own.origin is Origin.MODEL]
        is_right = np.array([scores[at].score == self.made[at].sum() for at in rows])
        return calibration_sums(np.array([scores[at].confidence for at in rows]), is_right)


class Round(NamedTuple):
    """The class after a round of reading. The shares are of the whole class."""

    read: float
    wrong: float
    probably_wrong: float  # without the flagged, as on the page; 1 while it is not known
    flagged: float
    wrong_and_unflagged: float
    calibration: list[float]
    wrong_ticks: FloatArray
    expected_wrong_ticks: FloatArray
    cancelled: float  # a right total from wrong ticks
    preset: FloatArray  # for each answer of this round that came with ticks, the share wrong
    cards: int  # the answers of this round


Arms = Sequence[Sequence[list[Round]]]  # each class's rounds with one score, and then with ticks
TRULY, PROBABLY = attrgetter("wrong"), attrgetter("probably_wrong")


def joined(students: Sequence[Sequence[Answer]], *seed: object) -> TickedClass:
    """Each student's answers as sentences in random order."""
    random = generator("joined", *seed)
    texts = [
        " ".join(own[at].text.strip().rstrip(".") + "." for at in random.permutation(len(own)))
        for own in students
    ]
    return TickedClass(texts, np.array([[answer.score for answer in own] for own in students]))


def by_student(corpus: Corpus, ids: Sequence[str], seed: int) -> TickedClass:
    parts = [{answer.id: answer for answer in prompt.train} for prompt in corpus.select(ids)]
    students = [[part[id] for part in parts] for id in parts[0] if all(id in p for p in parts)]
    order = generator("students", seed).permutation(len(students))
    return joined([students[at] for at in order], *ids, seed)


def at_random(corpus: Corpus, seed: int) -> Iterator[TickedClass]:
    """Questions are drawn, and their answers are joined whoever wrote them."""
    random = generator("questions", seed)
    for drawn in random.permutation(len(corpus.prompts))[: 3 * BEETLE_JOINS].reshape(-1, 3):
        pools = [corpus.prompts[at].train for at in drawn]
        parts = [[pool[at] for at in random.permutation(len(pool))] for pool in pools]
        yield joined(list(zip(*parts, strict=False)), seed)


def nested(answers: Sequence[Answer]) -> TickedClass:
    """Real prose, with points that imply each other: it reaches 1, it reaches 2, it reaches 3."""
    made = [[answer.score > level for level in range(3)] for answer in answers]
    return TickedClass([answer.text for answer in answers], np.array(made, int))


def read_class(own: TickedClass, by_ticks: bool) -> list[Round]:
    """In the page's order, until few enough totals are wrong, in truth and by the model."""
    blank, size, totals = own.question([], by_ticks), len(own.texts), own.made.sum(axis=1)
    firsts, training = first_equals(blank.keys), training_set(blank, None)
    positions = np.array([answer.position for answer in training.answers])
    unread, flagged = np.bincount(firsts, minlength=size), np.zeros(size, bool)
    read, confidence, rounds = np.zeros(0, int), None, list[Round]()
    is_preset, differs, least = np.zeros(size, bool), np.zeros(own.made.shape, bool), np.ones(2)
    while least.max() > MAX_WRONG and unread.any():
        covering = read[:0]
        if confidence is None:
            known = np.flatnonzero(np.isin(positions, read))
            covering = positions[covering_rows(training.pool, training.texts, known)]
        cards = reading_order(unread, flagged, confidence, covering)[: round_size(len(read), size)]
        read, preset = np.union1d(read, cards), differs[cards[is_preset[cards]]].mean(axis=1)
        unread[read], question = 0, own.question(read.tolist(), by_ticks)
        model = train_question(question)
        scores = score_question(question, model, FlagRule(flags_doubt=False))
        if np.ptp(totals[read]):
            confidence = np.array([scored.confidence for scored in scores])
            flagged = np.array([bool(scored.review_reason) for scored in scores])
        doubts = None
        if model and knows_its_risk(model) and confidence is not None:
            doubts = 1 - confidence[~flagged]
            is_preset = ~flagged & [bool(s.tick_chances) and are_ticks_trusted(s) for s in scores]
        is_wrong = np.array([scored.score for scored in scores]) != totals
        given = [[s.ticks and p.number in s.ticks.made for p in own.rubric] for s in scores]
        differs = np.array(given, bool) != own.made
        rounds.append(
            Round(
                len(read) / size,
                float(is_wrong.mean()),
                1.0 if doubts is None else float(doubts.sum() / size),
                float(flagged.mean()),
                float((is_wrong & ~flagged).mean()),
                own.calibration(scores) if model and knows_its_risk(model) and unread.any() else [],
                differs.mean(axis=0),
                np.array([*wrong_ticks(own.rubric, scores).values()]) / size,
                float((differs.any(axis=1) & ~is_wrong).mean()),
                preset,
                len(cards),
            )
        )
        least = np.minimum(least, [rounds[-1].wrong, rounds[-1].probably_wrong])
    return rounds


def until(rounds: Sequence[Round], wrong: Callable[[Round], float]) -> Sequence[Round]:
    """Up to the first that is within the limit."""
    return rounds[: next((n for n, own in enumerate(rounds, 1) if wrong(own) <= MAX_WRONG), None)]


def at_limit(
    rounds: Sequence[Round], wrong: Callable[[Round], float], figure: Callable[[Round], float]
) -> float:
    """Between the two rounds in which `wrong` falls to the limit."""
    last = until(rounds, wrong)[:-3:-1]
    return float(np.interp(MAX_WRONG, [*map(wrong, last)], [*map(figure, last)]))


def spread(shares: Sequence[float]) -> str:
    return f"{np.mean(shares):.1%} ({min(shares):.0%} to {max(shares):.0%})"


def reading_row(arms: Arms) -> list[str]:
    shares = [[at_limit(own, TRULY, attrgetter("read")) for own in arm] for arm in arms]
    sums = [[s for own in arm for r in until(own, TRULY) for s in r.calibration] for arm in arms]
    saved = 1 - np.mean(shares[1]) / np.mean(shares[0])
    return [*map(spread, shares), f"{saved:.0%}", *(f"{calibration_error(s):.3f}" for s in sums)]


def stopping_row(arms: Arms) -> list[str]:
    """A person reads the flagged answers too."""
    read = [[at_limit(own, PROBABLY, lambda r: r.read + r.flagged) for own in arm] for arm in arms]
    wrong = [[at_limit(own, PROBABLY, lambda r: r.wrong_and_unflagged) for own in a] for a in arms]
    saved = 1 - np.mean(read[1]) / np.mean(read[0])
    return [*(f"{np.mean(own):.1%}" for own in read), f"{saved:.0%}", *map(spread, wrong)]


def ticks_row(arms: Arms) -> list[str]:
    last = [until(own, TRULY)[-1] for own in arms[1]]
    wrong = np.mean([(own.wrong_ticks, own.expected_wrong_ticks) for own in last], axis=0)
    cancelled = f"{np.mean([own.cancelled for own in last]):.1%}"
    return [*(", ".join(f"{share:.1%}" for share in own) for own in wrong), cancelled]


def preset_row(arms: Arms) -> list[str]:
    rounds = [each for own in arms[1] for each in until(own, PROBABLY)]
    wrong = np.concatenate([own.preset for own in rounds])
    shares = len(wrong) / sum(own.cards for own in rounds), wrong.mean(), (wrong > 0).mean()
    return [f"{share:.0%}" for share in shares]


def read_both_ways(classes: Sequence[TickedClass]) -> Arms:
    calls = [(own, by_ticks) for own in classes for by_ticks in (False, True)]
    done = dict(LocalExecutor(default_jobs()).map(read_class, calls))
    return [[done[at] for at in range(first, len(calls), 2)] for first in (0, 1)]


def calibration_row(name: str, classes: Sequence[TickedClass]) -> list[str]:
    """From random grades, since the order of reading leaves the surest answers."""
    pairs = np.triu_indices(classes[0].made.shape[1], 1)
    correlations = [np.asarray(np.corrcoef(own.made.T))[pairs] for own in classes]
    row = [name, f"{np.mean(correlations):.2f}"]
    for by_ticks in (False, True):
        sums, outcomes, missed = [], [], []
        for own, count in ((own, count) for own in classes for count in RANDOM_GRADES):
            question = own.question(range(count), by_ticks)
            scores = score_question(question, train_question(question), FlagRule())
            sums += own.calibration(scores)
            truths = list(zip(scores, own.made.sum(axis=1), strict=True))
            outcomes += [(s.confidence, s.score == t) for s, t in truths if not s.is_grade]
            missed.append(np.mean([s.score != t and not s.review_reason for s, t in truths]))
        sure, right = np.array(outcomes, float).mean(axis=0)
        row += [f"{sure:.1%}, {right:.1%}", f"{calibration_error(sums):.3f}"]
        row.append(f"{np.mean(missed):.1%} (at most {max(missed):.1%})")
    return row


if __name__ == "__main__":
    powergrading, beetle, asap = (
        CORPORA.create(name).load(None) for name in ("powergrading", "beetle", "asap")
    )
    joins = {
        f"Powergrading {', '.join(ids)}": [by_student(powergrading, ids, seed) for seed in SEEDS]
        for ids in JOINS
    }
    prose = {"ASAP, nested": [nested(p.train[:NESTED_CLASS]) for p in asap.select(NESTED_PROMPTS)]}
    checked = [calibration_row(*own) for own in (joins | prose).items()]
    joins["Beetle"] = [own for seed in SEEDS for own in at_random(beetle, seed)]
    done = {name: read_both_ways(classes) for name, classes in (joins | prose).items()}
    read = "read, one score", "read, ticks", "less by"
    columns = {
        "reading": (reading_row, [*read, "calibration error, one score", "with ticks"]),
        "stopping": (stopping_row, [*read, "then wrong, one score", "with ticks"]),
        "ticks": (ticks_row, ["each point wrong", "as the model expects", "cancelled"]),
        "preset": (preset_row, ["come with ticks", "of those ticks, wrong", "answers to correct"]),
    }
    tables = {
        table: pages.table(["class", *heads], [[name, *row(arms)] for name, arms in done.items()])
        for table, (row, heads) in columns.items()
    }
    faults = "error", "wrong and unflagged"
    sure = "one score: confidence, right", *faults, "ticks: confidence, right", *faults
    tables["calibration"] = pages.table(["class", "correlation of points", *sure], checked)
    pages.fill(PAGE, tables)
