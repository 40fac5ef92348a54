"""What a person is shown while grading: the order, groups, suggestions and where it stands."""

import csv
import threading
from dataclasses import replace

import pytest

from shortscore.datasets.results import MODEL, PERSON
from shortscore.formats.reading import ReadOptions
from shortscore.grading.live import Desk, background
from shortscore.grading.project import Project

ENDINGS = [
    f"{place} {time}"
    for place in ("kitchen", "garden", "school", "cellar", "attic", "harbour", "forest", "market")
    for time in ("today", "often", "again", "slowly", "quickly")
]
RIGHT = [f"metal conducts heat well in the {ending}" for ending in ENDINGS]
WRONG = [f"wood feels cold and wet by a {ending}" for ending in ENDINGS]
MIXED = "metal conducts heat feels cold and wet"


@pytest.fixture
def desk_for(tmp_path):
    """A desk for one question on the scale 0, 1, whose answers have the positions given."""
    desks = []

    def make(texts, watch_words=(), ids=None):
        file = tmp_path / f"{len(desks)}.csv"
        with file.open("w", encoding="utf-8", newline="") as out:
            rows = zip(ids or range(len(texts)), texts, strict=True)
            csv.writer(out).writerows([("id", "text"), *rows])
        options = ReadOptions(id_column="id", scale="0,1")
        project = Project.create(file.with_suffix(".shortscore"), file, options)
        project.set_up(replace(project.options, watch_words=watch_words))
        desks.append(Desk(project))
        return desks[-1]

    yield make
    for desk in desks:
        desk.close()
        desk.project.close()


def teach(desk, each=12):
    """Grades the first of RIGHT and of WRONG, with which the class begins."""
    with desk.project.together():
        for at in range(each):
            desk.project.grade(0, [at], 1)
            desk.project.grade(0, [len(RIGHT) + at], 0)
    return desk.standing(0, wait=True)


def shown(card):
    return [card.positions, *(close.positions for close in card.close)]


def test_copies_and_close_answers_share_a_card_and_nobody_is_shown_twice(desk_for):
    texts = ["it melts", "it dissolves", "", "It disolves", "it  dissolves", "it never dissolves"]
    desk = desk_for([*texts, "It dissolves."])
    cards = desk.next_cards(0, 9)
    assert shown(cards[0])[:2] == [[1, 4], [6]]
    assert sorted(at for card in cards for own in shown(card) for at in own) == [0, 1, 3, 4, 5, 6]
    assert [[5]] in map(shown, cards)
    assert list(map(shown, desk.next_cards(0, 9, skip=[4, 3, 5, 6, 99]))) == [[[0]]]


def test_a_small_class_goes_like_after_like(desk_for):
    desk = desk_for([text for pair in zip(RIGHT[:4], WRONG[:4], strict=True) for text in pair])
    kinds = "".join(card.text[0] for card in desk.next_cards(0, 9))
    assert kinds in ("mmmmwwww", "wwwwmmmm")


def test_a_large_class_opens_with_its_most_frequent_answer_and_then_goes_by_doubt(desk_for):
    desk = desk_for([*RIGHT, *WRONG, MIXED, RIGHT[3], RIGHT[3]])
    assert desk.next_cards(0, 1)[0].positions == [3, 81, 82]
    desk.standing(0, wait=True)
    assert desk.next_cards(0, 1)[0].positions == [3, 81, 82]
    teach(desk)
    assert next(card for card in desk.next_cards(0, 99) if not card.reason).text == MIXED


def test_a_flagged_answer_comes_first_and_by_itself(desk_for):
    plain = "the metal spoon conducts the heat of the soup up to my hand"
    desk = desk_for([plain, plain, plain + ".", plain + " help"], watch_words=("help",))
    first, second = desk.next_cards(0, 9)
    assert (shown(first), first.reason) == ([[3]], 'has the watch word "help"')
    assert (shown(second), second.reason) == ([[0, 1], [2]], "")
    assert desk.standing(0).flagged == 1


def test_a_change_of_the_set_up_shows_at_once(desk_for):
    desk = desk_for(["sun", "sun", "help"])
    assert desk.next_cards(0, 1)[0].text == "sun"
    desk.project.set_up(replace(desk.project.options, watch_words=("help",)))
    assert desk.next_cards(0, 1)[0].text == "help"


def test_an_attempt_that_does_not_count_is_not_shown(desk_for):
    desk = desk_for(["first try", "other", "second try"], ids=["a", "b", "a"])
    assert {card.text for card in desk.next_cards(0, 9)} == {"other", "second try"}


def test_a_suggestion_needs_eight_matches_among_the_last_ten(desk_for):
    def suggestion_after(matches):
        for is_match in matches:
            desk.project.grade(0, [next(unread)], 1, suggested=float(is_match))
        return desk.card_for(0, 79).suggestion

    desk, unread = desk_for([*RIGHT, *WRONG]), iter(range(12, 40))
    teach(desk)
    assert (desk.predicted(0, 79), desk.predicted(0, 39), desk.predicted(0, 0)) == (0, 1, None)
    assert suggestion_after([True] * 9) is None
    assert suggestion_after([False]) == 0
    assert suggestion_after([False]) == 0
    assert suggestion_after([False]) is None


def test_a_group_is_one_match_however_large(desk_for):
    desk = desk_for([*RIGHT, *WRONG])
    teach(desk)
    desk.project.grade(0, range(12, 30), 1, suggested=1)
    assert desk.card_for(0, 79).suggestion is None


def test_standing_counts_copies_and_follows_an_undo(desk_for):
    def counts():
        standing = desk.standing(0, wait=True)
        return standing.read, standing.by_person, standing.left, standing.probably_wrong

    desk = desk_for(["sun", "sun", "moon", "", "star"])
    assert (desk.standing(0).answers, counts()) == (5, (0, 0, 4, None))
    desk.project.grade(0, [0], 1)
    assert counts() == (1, 2, 2, None)
    action = desk.project.grade(0, [2, 4], 0)
    assert counts() == (3, 4, 0, 0)
    desk.project.undo(action)
    assert counts() == (1, 2, 2, None)


def test_the_estimate_adds_up_the_doubts_in_the_scores_and_falls_to_nothing(desk_for):
    desk = desk_for([*RIGHT, *WRONG, MIXED, MIXED])
    standing, scores = teach(desk), desk.scores(0)
    assert [each.score for each in scores[:80]] == [1] * 40 + [0] * 40
    assert [each.scored_by for each in scores[:40]] == [PERSON] * 12 + [MODEL] * 28
    assert standing.is_fresh and standing.left == 58
    assert standing.probably_wrong == pytest.approx(sum(1 - each.confidence for each in scores))
    curve = dict(standing.curve)
    assert standing.probably_wrong == curve[0] > curve[20] == standing.after_20_more > 0
    assert standing.curve[-1] == (57, 0)


def test_grades_that_do_not_go_together_are_pointed_out(desk_for):
    desk = desk_for(["the sun", "the sun", "it dissolves", "It dissolves.", "it never dissolves"])
    for at, grade in enumerate([1, 0, 1, 0, 0]):
        desk.project.grade(0, [at], grade)
    assert not desk.standing(0, wait=True).failure
    assert [(found.positions, found.grades) for found in desk.contradictions(0)] == [
        ((0, 1), (1, 0)),
        ((2, 3), (1, 0)),
    ]
    desk.project.grade(0, [1, 3], 1)
    assert desk.contradictions(0) == []


def test_the_model_disputes_a_slip_among_consistent_grades(desk_for):
    desk = desk_for([*RIGHT, *WRONG])
    teach(desk, 35)
    assert desk.contradictions(0) == []
    desk.project.grade(0, [7], 0)
    desk.standing(0, wait=True)
    (found,) = desk.contradictions(0)
    assert (found.positions[0], found.grades) == (7, (0, 1)) and found.texts[1] in RIGHT


def test_comments_on_similar_answers_are_offered_before_the_most_used(desk_for):
    desk = desk_for([*RIGHT[:2], *WRONG[10:13], "no idea", "no idea", "no idea"])
    assert desk.offered_comments(0, 1) == []
    desk.project.comment(0, [5, 6, 7], "Ask me.")
    desk.project.comment(0, [2, 3], "Think of the metal.")
    desk.project.comment(0, [0], "Good.")
    assert desk.offered_comments(0, 1) == ["Good.", "Think of the metal.", "Ask me."]
    assert desk.offered_comments(0, 4)[0] == "Think of the metal."


def test_a_regrade_is_offered_the_copies_and_then_the_similar_answers(desk_for):
    desk = desk_for([RIGHT[0], WRONG[9], RIGHT[1], RIGHT[0], ""])
    assert [close.positions for close in desk.like(0, 0)] == [[3], [2]]
    assert desk.like(0, 4) == []


def test_grading_goes_on_after_a_failed_fit(desk_for, monkeypatch):
    def fail(progress):
        raise MemoryError

    desk = desk_for([*RIGHT, *WRONG])
    with monkeypatch.context() as patch:
        patch.setattr(background, "look_ahead", fail)
        standing = teach(desk)
        assert "MemoryError" in standing.failure and standing.probably_wrong is None
        assert desk.next_cards(0, 1) and desk.model(0) is None
        assert [each.score for each in desk.scores(0)[11:13]] == [1, None]
    desk.project.grade(0, [12], 1)
    assert not desk.standing(0, wait=True).failure and desk.scores(0)[13].score == 1


def test_a_card_does_not_wait_for_the_fit(desk_for, monkeypatch):
    def held(progress):
        started.set()
        go_on.wait(60)
        return look_ahead(progress)

    started, go_on, look_ahead = threading.Event(), threading.Event(), background.look_ahead
    monkeypatch.setattr(background, "look_ahead", held)
    desk = desk_for(["sun", "moon"])
    first = desk.next_cards(0, 1)[0]
    assert started.wait(60)
    with Project.open(desk.project.path) as elsewhere:
        elsewhere.grade(0, first.positions, 1)
    assert [card.text for card in desk.next_cards(0, 9)] == list({"sun", "moon"} - {first.text})
    assert not desk.standing(0).is_fresh
    go_on.set()
    assert desk.model(0).texts == [first.text]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["sun", "sun", "moon", ""], "3 written answers (2 different"),
        (RIGHT, "expect to read every one"),
        ([*RIGHT, *WRONG], "only a part"),
        ([f"{text} {text}" for text in (*RIGHT, *WRONG)], "most of them"),
    ],
)
def test_what_to_expect(desk_for, texts, expected):
    assert expected in Desk.expectation(desk_for(texts).project.question(0))
