"""Grading by key points, by keyboard alone on a small laptop. The answers are model-written."""

import itertools
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.grading.audit.appeals import reasons_for
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.audit.spot_check import start_check
from shortscore.grading.project_scores import question_scores
from shortscore.grading.reading import fits
from shortscore.web.grades import stamp

expect.set_options(timeout=20_000)

CLAUSES = ("Light is absorbed", "water gets split", "sugar comes out")
OPENINGS = ("So", "Well", "I think", "Basically", "First", "In short", "Here", "Overall")


def rubric(*worths, cap=None):
    points = enumerate(worths, 1)
    return Rubric(tuple(KeyPoint(n, f"Point {n}", worth) for n, worth in points if worth), cap)


def ticks(*made, of=3, is_overridden=False):
    return Ticks(frozenset(made), frozenset(range(1, of + 1)), is_overridden)


def made(served):
    own = served.project.question(0)
    return [own.ticks.get(at) and sorted(own.ticks[at].made) for at in range(len(own.texts))]


def keys(page, *pressed):
    page.wait_for_selector(".ticks[data-ready]")
    for key in pressed:
        page.keyboard.press(key)


def grade(page, *pressed):
    keys(page, *pressed)
    expect(page.locator("#status")).to_contain_text("Saved")


def ticked(page):
    return page.eval_on_selector_all(
        ".key-points input", "all => all.flatMap((box, at) => box.checked ? [at + 1] : [])"
    )


@pytest.fixture
def page(page):
    page.set_viewport_size({"width": 1366, "height": 650})
    return page


@pytest.fixture
def with_points(quiz):
    def serve(texts, key_points):
        served = quiz(texts)
        served.project.set_key_points(0, key_points)
        return served

    return serve


@pytest.fixture
def taught(with_points):
    """The model has learned three key points from 42 answers, and 14 are left."""
    subsets = [own for size in (1, 2, 3) for own in itertools.combinations((1, 2, 3), size)]
    truth = {
        f"{opening} {' and '.join(CLAUSES[n - 1] for n in own)}": list(own)
        for opening in OPENINGS
        for own in subsets
    }
    served = with_points(list(truth), rubric(1, 1, 1))
    with served.project.together():
        for at, own in enumerate(list(truth.values())[:42]):
            served.project.grade(0, [at], ticks=ticks(*own))
    served.queue.progress(0, wait=True)
    served.truth = truth
    return served


def test_ticks_are_given_overridden_and_undone(with_points, page):
    texts = ["It makes energy", "It makes energy", "it makes energy", "Green", "Blue"]
    served = with_points(texts, rubric(2, 1, -0.5, *[1] * 8, cap=3))
    served.open(page, "/q/0/grade")
    expect(page.locator("#reach")).to_have_text("Your grade for 3 students")
    keys(page, "1", "2", "3", "0", "q", "2")
    expect(page.locator(".ticks output")).to_have_text("2.5 of 3")
    grade(page, "m", "O", "Enter", "Enter")
    assert made(served)[:3] == [[1, 3, 10, 11]] * 3
    assert served.project.comments(0) == {0: "O", 1: "O", 2: "O"}
    keys(page, "2", "=", "4", "Enter")
    assert not page.locator(".ticks form input").evaluate("field => field.validity.valid")
    grade(page, "Backspace", "0", ".", "7", "Enter")
    grade(page, "Enter")
    expect(page.locator("#graded")).to_have_text("5 of 5 answers graded")
    assert served.project.question(0).grades[:3] == [2.5] * 3
    assert sorted(zip(served.project.question(0).grades, made(served), strict=True))[:2] == [
        (0, []),
        (0.7, [2]),
    ]
    page.keyboard.press("z")
    page.keyboard.press("z")
    expect(page.locator("#graded")).to_have_text("3 of 5 answers graded")
    assert made(served)[3:] == [None, None]
    assert ticked(page) == [2]


def test_eight_key_points_and_sixty_words_fit(with_points, page, check_accessibility):
    line = "Says that the light reactions split water, which is where the oxygen comes from"
    points = Rubric(tuple(KeyPoint(number, line, 1) for number in range(1, 9)))
    served = with_points(["Chlorophyll absorbs the sunlight's energy, " * 12], points)
    served.open(page, "/q/0/grade")
    keys(page, "1")
    for part in ("#answer", "#bar", ".key-points label:last-child"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#more")).to_be_hidden()
    check_accessibility(page)
    page.keyboard.press("l")
    page.wait_for_url("**/q/0/rubric")


def test_a_long_list_scrolls_and_names_the_ticks_out_of_view(taught, page, check_accessibility):
    line = "Says that the light reactions split water, which is where the oxygen comes from. " * 6
    points = (own._replace(text=f"{own.text}: {line * 2}") for own in rubric(1, 1, 1))
    taught.project.set_key_points(0, Rubric(tuple(points)))
    taught.project.comment(0, [0], "An earlier comment, which takes room as an offer.")
    taught.open(page, "/q/0/grade")
    keys(page)
    while 3 not in taught.truth[page.inner_text("#answer")]:
        answer = page.inner_text("#answer")
        keys(page, "s")
        expect(page.locator("#answer")).not_to_have_text(answer)
    expect(page.locator(".key-points label").last).not_to_be_in_viewport()
    expect(page.locator(".out-of-view")).to_contain_text("3 Point 3: Says")
    expect(page.locator("#bar")).to_be_in_viewport(ratio=1)
    check_accessibility(page)
    keys(page, "3")
    expect(page.locator(".out-of-view")).not_to_contain_text("Point 3")


def test_a_question_with_key_points_can_be_made_a_bonus_and_back(with_points, page):
    served = with_points(["Red"], rubric(1, 1.5))
    for was, chosen in (("2.5", "0"), ("0", "2.5")):
        served.open(page, "/setup")
        expect(page.get_by_label("Points possible")).to_have_value(was)
        page.get_by_label("Points possible").select_option(chosen)
        with page.expect_navigation():
            page.get_by_role("button", name="Save the set-up").press("Enter")
        assert served.project.settings(0).points_possible == float(chosen)


def test_the_models_ticks_are_confirmed_but_never_unseen(taught, page, check_accessibility):
    taught.open(page, "/q/0/grade")
    expect(page.locator(".ticks .suggestion")).to_contain_text("the model's")
    truth = taught.truth[page.inner_text("#answer")]
    assert ticked(page) == truth
    expect(page.locator(".key-points .suggested")).to_have_count(len(truth))
    check_accessibility(page)
    keys(page)
    page.keyboard.down("Enter")
    page.wait_for_timeout(50)
    page.wait_for_selector(".ticks[data-ready]")
    page.keyboard.down("Enter")  # held
    page.keyboard.up("Enter")
    assert len(taught.project.in_force(0)) == 43
    keys(page)
    # The page's own clock keeps these presses close together on a busy machine too.
    page.evaluate("""async () => {
      for (let press = 0; press < 6; press++) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        await new Promise((done) => setTimeout(done, 200));
      }
    }""")
    expect(page.locator("#graded")).to_have_text("44 of 56 answers graded")
    assert all(
        own in (None, true) for own, true in zip(made(taught), taught.truth.values(), strict=True)
    )


def test_a_new_key_point_is_asked_alone_and_grades_without_ticks_last(quiz, page):
    served = quiz(["Red", "Red", "Green", "Blue", "Black"])
    project = served.project
    project.grade(0, [3], 1)
    project.set_key_points(0, rubric(1, 1))
    project.grade(0, [0, 1], ticks=ticks(2, of=2))
    project.grade(0, [2], ticks=ticks(1, of=2))
    project.set_key_points(0, rubric(1, 1, 2))
    served.open(page, "/q/0/grade")
    expect(page.locator("#answer")).to_have_text("Red")
    assert ticked(page) == [2]
    expect(page.locator("#unticked")).to_contain_text("2 graded answers will come again for a new")
    grade(page, "1", "3")
    expect(page.locator("#answer")).to_have_text("Green")
    grade(page, "Enter")
    assert made(served) == [[2, 3], [2, 3], [1], None, None]
    expect(page.locator("#answer")).to_have_text("Black")
    grade(page, "Enter")
    assert not served.queue.progress(0).waiting
    expect(page.locator("#scale")).to_contain_text("Its grade of 1 has no ticks")
    grade(page, "3", "Enter")
    assert project.question(0).grades == [3, 3, 1, 2, 0]


def test_only_grades_are_said_to_come_again_for_a_new_key_point(taught, page):
    taught.project.set_key_points(0, rubric(*[1] * 20))
    assert taught.queue.progress(0, wait=True).flagged == 56  # the model's scores wait too
    taught.open(page, "/q/0/grade")
    expect(page.locator("#unticked")).to_contain_text("42 graded answers will come again")


def test_a_tab_with_other_key_points_or_ticks_saves_nothing(with_points, page):
    served = with_points(["Red", "Red", "Green"], rubric(1, 1, 1))
    served.open(page, "/q/0/grade")
    expect(page.locator("#answer")).to_have_text("Red")
    served.project.grade(0, [0], ticks=ticks(2))
    keys(page, "1", "Enter")  # the same total
    expect(page.locator("#unsaved")).to_contain_text("✓ Point 2")
    with page.expect_request("**/cards") as refill:  # or else it may meet the change below
        page.get_by_role("button", name="Save mine instead").press("Enter")
    refill.value.response()
    expect(page.locator("#status")).to_contain_text("Saved 1")
    served.project.set_key_points(0, rubric(1, 5, 1))
    old = {"positions": [2], "seen": served.project.revision, "score": None, "ticks": [2]}
    for body in (old | {"rubric": stamp(rubric(1, 1, 1))}, old | {"score": "1", "ticks": None}):
        assert "were changed" in served.client.post("/q/0/save", json=body).json()["error"]
    assert made(served) == [[1], [1], None]
    page.evaluate("setTimeout(() => dispatchEvent(new Event('focus')), 200)")
    expect(page.locator(".ticks output")).to_have_text("0 of 7")


@pytest.mark.parametrize(
    ("score", "own"), [(None, [4]), ("1", None), ("4", [1]), ("-1", [1]), ("nan", []), ("x", [])]
)
def test_bad_ticks_save_nothing(with_points, score, own):
    served = with_points(["Red"], rubric(1, 1, 1))
    body = {"positions": [0], "seen": served.project.revision, "score": score, "ticks": own}
    body["rubric"] = stamp(served.project.settings(0).key_points)
    assert served.client.post("/q/0/save", json=body).status_code == 400
    assert served.project.question(0).grades == [None]


def test_a_change_of_worth_needs_no_fit_and_freezes_nothing_stale(taught, monkeypatch):
    project, fitted = taught.project, threading.Event()
    monkeypatch.setattr(fits, "fit_question", lambda _: fitted.set())
    for worths in ((4, 2, 1), (4, 0, 1)):
        project.set_key_points(0, rubric(*worths))
        freeze_scores(project, taught.queue, rescore=True)
        totals = [sum(worths[n - 1] for n in own) for own in taught.truth.values()]
        assert [own.score for own in project.frozen_scores.questions[0]] == totals
        assert taught.queue.progress(0).is_fresh
    # No two sets of ticks now have the same total, so it is right only if each tick is.
    last = question_scores(taught.queue, 0)[-1]
    chances = dict(last.tick_chances)
    assert last.confidence == pytest.approx(chances[1] * chances[3])
    assert not fitted.is_set()


def test_ticks_that_differ_under_one_total_contradict(with_points, page):
    served = with_points(["Red", "Red", "Red"], rubric(1, 1, 1))
    served.project.grade(0, [0, 1], ticks=ticks(1))
    assert not served.queue.contradictions(0)
    served.project.grade(0, [1], ticks=ticks(2))
    assert [pair.positions for pair in served.queue.contradictions(0)] == [(0, 1)]
    assert served.queue.progress(0).flagged == 1
    served.open(page, "/q/0/stop?wait")
    page.locator("#pairs-title").press("Enter")
    expect(page.locator(".ticked")).to_have_text(["✓ Point 1", "✓ Point 2"])
    page.locator("[data-change]").last.press("Enter")
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport(ratio=1)
    keys(page, "1", "2", "Enter")
    expect(page.locator(".side").last).to_contain_text("Saved")
    assert made(served) == [[1], [1], None]
    assert served.queue.progress(0).flagged == 0


def test_a_flagged_answer_comes_without_the_models_ticks(taught):
    taught.project.set_up(replace(taught.project.options, watch_words=("overall",)))
    taught.queue.progress(0, wait=True)
    cards = taught.queue.next_cards(0, 14)
    assert {(bool(card.reason), bool(card.tick_chances)) for card in cards} == {
        (True, False),
        (False, True),
    }


def test_ticks_are_changed_in_all_answers_and_on_appeal(taught, page, check_accessibility):
    taught.open(page, "/q/0/answers?order=file")
    expect(page.locator(".ticked").first).to_have_text("✓ Point 1")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("#reach")).to_contain_text("reaches 1 student")
    grade(page, "1", "2", "Enter")
    expect(page.locator(".ticked").first).to_have_text("✓ Point 2")
    page.goto(f"{taught.url}/students/55")
    expect(page.get_by_role("list", name="Key points").locator(".good")).to_have_count(3)
    page.locator(".regrade summary").press("Enter")
    expect(page.locator(".key-points .suggested")).to_have_count(3)
    expect(page.locator(".reach")).to_contain_text("reaches")
    check_accessibility(page)
    keys(page, "3", "Enter")
    expect(page.locator(".alike")).to_contain_text("Saved.")
    assert (made(taught)[0], made(taught)[55]) == ([2], [1, 2])
    expect(page.locator(".alike")).to_be_focused()


def test_an_appeal_offers_only_the_tick_that_it_changed(with_points, page):
    texts = [f"The leaf takes in light and makes sugar from it{end}" for end in ("", *" .!?;")]
    texts[1] += "too"
    served = with_points(texts, rubric(1, 1, -0.5))
    for at, own in enumerate([(3,), (2, 3), (), (1, 2), (2,), (1, 3)]):
        is_typed = own == (2,)
        served.project.grade(0, [at], 0.25, ticks=ticks(*own, is_overridden=is_typed))
    freeze_scores(served.project, served.queue)
    served.open(page, "/students/0")
    badges = page.get_by_role("list", name="Key points").locator(".badge")
    expect(badges).to_have_text(["Lacks", "Lacks", "Mistake"])
    page.locator(".regrade summary").press("Enter")
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport(ratio=1)
    keys(page, "1", "Enter")
    expect(page.locator(".alike")).to_be_focused()
    expect(page.locator(".alike legend")).to_be_in_viewport()
    expect(page.locator(".alike label")).to_have_count(3)  # the other two have that tick
    expect(page.locator(".alike")).to_contain_text("now 0.5 · would get 1.5")
    for box in page.locator(".alike input").all():
        box.press("Space")
    page.keyboard.press("Enter")
    expect(page.locator(".alike .done")).to_have_text("Regraded 3 more students.")
    assert made(served) == [[1, 3], [1, 2, 3], [1], [1, 2], [1, 2], [1, 3]]
    assert served.project.question(0).grades == [0.5, 1.5, 1, 2, 0.25, 0.5]
    page.goto(f"{served.url}/students/3")
    expect(badges).to_have_text(["Has", "Has", "Avoided"])
    page.goto(f"{served.url}/finish")  # the typed score is as it was, and is listed for its ticks
    expect(page.locator(".differences tr", has_text="Student 5")).to_contain_text("other ticks")


def test_the_spot_check_is_blind_and_counts_ticks_that_cancel(taught, page, check_accessibility):
    taught.open(page, "/q/0/stop")
    expect(page.locator("#points tbody tr")).to_have_count(3)
    start_check(taught.project, taught.queue, 0)
    cards = taught.client.post("/q/0/cards", json={}).json()["cards"]
    assert cards and not any(card["chances"] or card["ticks"] for card in cards)
    page.goto(f"{taught.url}/q/0/check")
    expect(page.locator("#answer")).not_to_be_empty()
    assert ticked(page) == []
    truth = taught.truth[page.inner_text("#answer")]
    grade(page, *map(str, {1, 2} ^ set(truth)), "Enter")
    assert ticked(page) == []
    page.keyboard.press("z")
    expect(page.locator("#status")).to_contain_text("Undone")
    assert ticked(page) == sorted({1, 2} ^ set(truth))
    grade(page, "Enter")
    page.goto(f"{taught.url}/q/0/stop")
    expect(page.locator("#points td:last-child")).to_have_text(["1", "1", "none"])
    check_accessibility(page)


def test_an_appeal_and_the_record_follow_a_change_of_worth(taught):
    served = taught
    freeze_scores(served.project, served.queue)
    served.project.set_key_points(0, rubric(1, 1, 0.5))
    given = question_scores(served.queue, 0, served.project.frozen_scores)[-1]
    assert (given.score, given.ticks.made) == (2.5, {1, 2, 3})
    reasons = reasons_for(served.project, 0, 55, given)
    assert any(phrase.effect > 0 for phrase in reasons.explanation.phrases)
    freeze_scores(served.project, served.queue)
    record = " ".join(served.client.get("/record").text.split())
    assert "Key points as set" in record and "<bdi>Point 3</bdi> (1)." in record
    assert "out of 2.5" in record and "<bdi>Point 3</bdi> (0.5)." in record
