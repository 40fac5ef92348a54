"""What a person is shown while grading: the order, groups, suggestions and where it stands."""

import csv
import threading
from dataclasses import replace

import pytest

from shortscore.datasets.results import Origin
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.project_scores import question_scores
from shortscore.grading.reading import fits
from shortscore.grading.reading.progress import expectation
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.project import Project

ENDINGS = [
    f"{place} {time}"
    for place in ("kitchen", "garden", "school", "cellar", "attic", "harbour", "forest", "market")
    for time in ("today", "often", "again", "slowly", "quickly")
]
RIGHT = [f"metal conducts heat well in the {ending}" for ending in ENDINGS]
WRONG = [f"wood feels cold and wet by a {ending}" for ending in ENDINGS]
MIXED = "metal conducts heat feels cold and wet"


@pytest.fixture
def queue_for(tmp_path):
    """A queue for one question on the scale 0, 1, whose answers have the positions given."""
    queues = []

    def make(texts, watch_words=(), ids=None):
        file = tmp_path / f"{len(queues)}.csv"
        with file.open("w", encoding="utf-8", newline="") as out:
            rows = zip(ids or range(len(texts)), texts, strict=True)
            csv.writer(out).writerows([("id", "text"), *rows])
        options = ReadOptions(id_column="id", scale="0,1")
        project = Project.create(file.with_suffix(".shortscore"), file, options)
        project.set_up(replace(project.options, watch_words=watch_words))
        queues.append(ReadingQueue(project))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()
        queue.project.close()


def teach(queue, each=12):
    """Grades the first of RIGHT and of WRONG, with which the class begins."""
    with queue.project.together():
        for at in range(each):
            queue.project.grade(0, [at], 1)
            queue.project.grade(0, [len(RIGHT) + at], 0)
    return queue.progress(0, wait=True)


def shown(card):
    return [card.positions, *(close.positions for close in card.close)]


def test_copies_and_close_answers_share_a_card_and_nobody_is_shown_twice(queue_for):
    texts = ["it melts", "it dissolves", "", "It disolves", "it  dissolves", "it never dissolves"]
    queue = queue_for([*texts, "It dissolves."])
    cards = queue.next_cards(0, 9)
    assert shown(cards[0])[:2] == [[1, 4], [6]]
    assert sorted(at for card in cards for own in shown(card) for at in own) == [0, 1, 3, 4, 5, 6]
    assert [[5]] in map(shown, cards)
    assert list(map(shown, queue.next_cards(0, 9, skip=[4, 3, 5, 6, 99]))) == [[[0]]]


def test_a_class_opens_with_its_most_frequent_answer_and_then_goes_by_doubt(queue_for):
    queue = queue_for([*RIGHT, *WRONG, MIXED, RIGHT[3], RIGHT[3]])
    assert queue.next_cards(0, 1)[0].positions == [3, 81, 82]
    queue.progress(0, wait=True)
    assert queue.next_cards(0, 1)[0].positions == [3, 81, 82]
    teach(queue)
    assert next(card for card in queue.next_cards(0, 99) if not card.reason).text == MIXED


def test_a_flagged_answer_comes_first_and_by_itself(queue_for):
    plain = "the metal spoon conducts the heat of the soup up to my hand"
    queue = queue_for([plain, plain, plain + ".", plain + " help"], watch_words=("help",))
    first, second = queue.next_cards(0, 9)
    assert (shown(first), first.reason) == ([[3]], 'has the watch word "help"')
    assert (shown(second), second.reason) == ([[0, 1], [2]], "")
    assert queue.progress(0).flagged == 1


def test_a_change_of_the_set_up_shows_at_once(queue_for):
    queue = queue_for(["sun", "sun", "help"])
    assert queue.next_cards(0, 1)[0].text == "sun"
    queue.project.set_up(replace(queue.project.options, watch_words=("help",)))
    assert queue.next_cards(0, 1)[0].text == "help"


def test_an_attempt_that_does_not_count_is_not_shown(queue_for):
    queue = queue_for(["first try", "other", "second try"], ids=["a", "b", "a"])
    assert {card.text for card in queue.next_cards(0, 9)} == {"other", "second try"}


def test_a_suggestion_needs_eight_matches_among_the_last_ten(queue_for):
    def suggestion_after(matches):
        for is_match in matches:
            queue.project.grade(0, [next(unread)], 1, suggested=float(is_match))
        return queue.next_cards(0, 1, skip=range(79))[0].suggestion

    queue, unread = queue_for([*RIGHT, *WRONG]), iter(range(12, 40))
    teach(queue)
    assert (queue.predicted(0, 79), queue.predicted(0, 39), queue.predicted(0, 0)) == (0, 1, None)
    assert suggestion_after([True] * 9) is None
    assert suggestion_after([False]) == 0
    assert suggestion_after([False]) == 0
    assert suggestion_after([False]) is None


def test_a_group_is_one_match_however_large(queue_for):
    queue = queue_for([*RIGHT, *WRONG])
    teach(queue)
    queue.project.grade(0, range(12, 30), 1, suggested=1)
    assert queue.next_cards(0, 1, skip=range(79))[0].suggestion is None


def test_standing_counts_copies_and_follows_an_undo(queue_for):
    def counts():
        progress = queue.progress(0, wait=True)
        return progress.left, progress.waiting, progress.probably_wrong

    queue = queue_for(["sun", "sun", "moon", "", "star"])
    assert (queue.progress(0).answers, counts()) == (5, (4, 4, None))
    queue.project.grade(0, [0], 1)
    assert counts() == (2, 2, None)
    action = queue.project.grade(0, [2, 4], 0)
    assert counts() == (0, 0, 0)
    queue.project.undo(action)
    assert counts() == (2, 2, None)


def test_the_estimate_adds_up_the_doubts_in_the_scores_and_falls_to_nothing(queue_for):
    queue = queue_for([*RIGHT, *WRONG, MIXED, MIXED])
    progress, scores = teach(queue), question_scores(queue, 0)
    assert [each.score for each in scores[:80]] == [1] * 40 + [0] * 40
    assert [each.origin for each in scores[:40]] == [Origin.READ] * 12 + [Origin.MODEL] * 28
    assert progress.is_fresh and progress.left == 58
    assert progress.probably_wrong == pytest.approx(sum(1 - each.confidence for each in scores))
    curve = dict(progress.curve)
    assert pytest.approx(progress.probably_wrong) == curve[0] > curve[20] > 0
    assert progress.curve[-1] == (57, 0)


def test_grades_that_do_not_go_together_are_pointed_out(queue_for):
    queue = queue_for(["the sun", "the sun", "it dissolves", "It dissolves.", "it never dissolves"])
    for at, grade in enumerate([1, 0, 1, 0, 0]):
        queue.project.grade(0, [at], grade)
    assert not queue.progress(0, wait=True).failure
    assert [(found.positions, found.grades) for found in queue.contradictions(0)] == [
        ((0, 1), (1, 0)),
        ((2, 3), (1, 0)),
    ]
    queue.project.grade(0, [1, 3], 1)
    assert queue.contradictions(0) == []


def test_the_model_disputes_a_slip_among_consistent_grades(queue_for):
    queue = queue_for([*RIGHT, *WRONG])
    teach(queue, 35)
    assert queue.contradictions(0) == []
    queue.project.grade(0, [7], 0)
    queue.progress(0, wait=True)
    (found,) = queue.contradictions(0)
    assert (found.positions[0], found.grades) == (7, (0, 1)) and found.texts[1] in RIGHT


def test_the_model_disputes_a_slip_among_consistent_ticks(queue_for):
    queue, rubric = queue_for([*RIGHT, *WRONG]), Rubric((KeyPoint(1, "a", 1), KeyPoint(2, "b", 2)))
    both, neither = Ticks(rubric.numbers, rubric.numbers), Ticks(frozenset(), rubric.numbers)
    queue.project.set_key_points(0, rubric)
    with queue.project.together():
        for at in range(35):
            queue.project.grade(0, [at], ticks=both)
            queue.project.grade(0, [len(RIGHT) + at], ticks=neither)
    queue.progress(0, wait=True)
    assert queue.contradictions(0) == []
    queue.project.grade(0, [7], ticks=neither)
    queue.progress(0, wait=True)
    (found,) = queue.contradictions(0)
    assert (found.positions[0], found.grades) == (7, (0, 3)) and found.texts[1] in RIGHT


def test_comments_on_similar_answers_are_offered_before_the_most_used(queue_for):
    queue = queue_for([*RIGHT[:2], *WRONG[10:13], "no idea", "no idea", "no idea"])
    assert queue.offered_comments(0, 1) == []
    queue.project.comment(0, [5, 6, 7], "Ask me.")
    queue.project.comment(0, [2, 3], "Think of the metal.")
    queue.project.comment(0, [0], "Good.")
    assert queue.offered_comments(0, 1) == ["Good.", "Think of the metal.", "Ask me."]
    assert queue.offered_comments(0, 4)[0] == "Think of the metal."


def test_a_regrade_is_offered_the_copies_and_then_the_similar_answers(queue_for):
    queue = queue_for([RIGHT[0], WRONG[9], RIGHT[1], RIGHT[0], ""])
    assert [close.positions for close in queue.like(0, 0)] == [[3], [2]]
    assert queue.like(0, 4) == []


def test_grading_goes_on_after_a_failed_fit(queue_for, monkeypatch):
    def fail(snapshot):
        raise MemoryError

    queue = queue_for([*RIGHT, *WRONG])
    with monkeypatch.context() as patch:
        patch.setattr(fits, "fit_question", fail)
        progress = teach(queue)
        assert "MemoryError" in progress.failure and progress.probably_wrong is None
        assert queue.next_cards(0, 1) and queue.describe_model(0) == "No model was trained."
        assert [each.score for each in question_scores(queue, 0)[11:13]] == [1, None]
    queue.project.grade(0, [12], 1)
    assert not queue.progress(0, wait=True).failure and question_scores(queue, 0)[13].score == 1


def test_a_card_does_not_wait_for_the_fit(queue_for, monkeypatch):
    def held(snapshot):
        started.set()
        go_on.wait(60)
        return fit_question(snapshot)

    started, go_on, fit_question = threading.Event(), threading.Event(), fits.fit_question
    monkeypatch.setattr(fits, "fit_question", held)
    queue = queue_for(["sun", "moon"])
    first = queue.next_cards(0, 1)[0]
    assert started.wait(60)
    with Project.open(queue.project.path) as elsewhere:
        elsewhere.grade(0, first.positions, 1)
    assert [card.text for card in queue.next_cards(0, 9)] == list({"sun", "moon"} - {first.text})
    assert not queue.progress(0).is_fresh
    go_on.set()
    assert "from 1 graded answer." in queue.describe_model(0)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["sun", "sun", "moon", ""], "3 written answers (2 different"),
        (RIGHT, "expect to read every one"),
        ([*RIGHT, *WRONG], "only a part"),
        ([f"{text} {text}" for text in (*RIGHT, *WRONG)], "most of them"),
    ],
)
def test_what_to_expect(queue_for, texts, expected):
    assert expected in expectation(queue_for(texts).project.question(0))


def test_an_earlier_class_spares_a_small_one_the_warning(queue_for):
    question = queue_for(RIGHT).project.question(0).changed(examples=[(RIGHT[0], 2)])
    assert "earlier class" in expectation(question) and "every one" not in expectation(question)
