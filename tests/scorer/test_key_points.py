"""The model of ticks, on model-written answers whose key points are known by construction."""

import json
import re
from dataclasses import replace
from itertools import product
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest

import shortscore
from shortscore.datasets.question import Question
from shortscore.datasets.results import UNJUDGED, Origin
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.grading.file_scores import score_question
from shortscore.grading.scores import rescored, wrong_ticks
from shortscore.scorer.explaining import explain
from shortscore.scorer.flag_rule import IN_DOUBT, TOO_FEW_GRADES, FlagRule
from shortscore.scorer.flags.flagger import COPIED, JUMBLED, NEGATED, PICTURE, RESPELT
from shortscore.scorer.model import train_question
from shortscore.scorer.planning import plan_question
from shortscore.scorer.saved_models.archive import load_models, model_bytes
from shortscore.scorer.tick_totals import total_chances, total_confidences
from shortscore.support.messages import keeping_notes

SENTENCES = (
    (("Plants take in sunlight", "It needs light from the sun"), ("Plants eat soil", "It rains")),
    (("They use carbon dioxide", "Carbon dioxide goes in"), ("They use salt", "Nitrogen goes in")),
    (("Oxygen comes out", "The leaf gives off oxygen"), ("Smoke comes out", "The leaf falls")),
)
GRADED = 40


def rubric_of(*worths, cap=None):
    return Rubric(tuple(KeyPoint(n, f"point {n}", w) for n, w in enumerate(worths, 1)), cap)


def class_of(rubric, size=120, graded=GRADED, judged=(1, 2, 3), seed=0):
    random = np.random.default_rng(seed)
    made = random.random((size, 3)) < 0.6
    texts = [
        ". ".join(random.choice(SENTENCES[k][not own[k]]) for k in random.permutation(3)) + "."
        for own in made
    ]
    truth = [
        Ticks(frozenset((np.flatnonzero(own) + 1).tolist()), frozenset(judged)) for own in made
    ]
    question = Question(
        "q",
        list(map(str, range(size))),
        texts,
        [rubric.total(own) if at < graded else None for at, own in enumerate(truth)],
        key_points=rubric,
        ticks=dict(enumerate(truth[:graded])),
        declared_scale=rubric.scale(),
    )
    return question, truth


def of_model(question, rule=None, model=None):
    scores = score_question(question, model or train_question(question), rule or FlagRule())
    found = {at: own for at, own in enumerate(scores) if own.origin is Origin.MODEL}
    assert len(found) > 40
    return found


def by_enumeration(rubric, chances):
    totals = dict.fromkeys(rubric.scale().values, 0.0)
    for made in product([False, True], repeat=len(chances)):
        ticks = Ticks(frozenset(np.flatnonzero(made) + 1), rubric.numbers)
        totals[rubric.total(ticks)] += np.where(made, chances, 1 - np.array(chances)).prod()
    return totals


RUBRICS = [
    rubric_of(1, 2, 0.5),
    rubric_of(*[1] * 7, cap=3),
    rubric_of(-1, -2, -2, cap=4),
    rubric_of(1, 1, 1, -0.5, 0, cap=2),
    rubric_of(0.33, 0.33, 0.33, cap=1),
]


@pytest.mark.parametrize("rubric", RUBRICS)
def test_the_chances_of_totals_are_those_of_all_ticks_counted_out(rubric):
    chances = np.random.default_rng(0).random((1, len(rubric.numbers)))
    found = {total: own[0] for total, own in total_chances(rubric, chances).items()}
    assert found == pytest.approx(by_enumeration(rubric, chances[0]))


@pytest.mark.parametrize("rubric", RUBRICS)
def test_the_confidence_allows_for_a_grader_whose_mood_settles_every_point(rubric):
    chances = np.random.default_rng(0).integers(1, 100, (3, len(rubric.numbers))) / 100
    found = total_confidences(rubric, chances)
    for row, own in enumerate(chances):
        totals = []
        for mood in np.arange(0.005, 1, 0.01):
            made = [
                c > (mood if p.points < 0 else 1 - mood) for p, c in zip(rubric, own, strict=True)
            ]
            totals.append(rubric.total(Ticks(frozenset(np.flatnonzero(made) + 1), rubric.numbers)))
        for total, apart in by_enumeration(rubric, own).items():
            expected = min(apart, (apart + totals.count(total) / 100) / 2)
            assert found[total][row] == pytest.approx(expected)


def test_errors_that_may_go_together_lower_the_confidence_and_never_raise_it():
    """Apart, the totals have the chances 0.54 and 0.48. Together, they have 0.3 and 0.6."""
    found = total_confidences(rubric_of(1, 1), np.array([[0.7, 0.4], [0.8, 0.6]]))
    assert (found[1][0], found[2][1]) == pytest.approx((0.42, 0.48))


def test_twenty_points_need_no_table_of_all_ticks():
    totals = total_chances(rubric_of(*[1] * 20), np.full((3000, 20), 0.5))
    assert totals[10] == pytest.approx(184_756 / 2**20)


def test_it_proposes_the_true_ticks_and_their_total():
    rubric = rubric_of(1, 2, -1)
    question, truth = class_of(rubric)
    for at, own in of_model(question).items():
        assert own.ticks == truth[at]
        assert own.score == rubric.total(truth[at])
        chances = np.array([[chance for _, chance in own.tick_chances]])
        assert own.confidence == pytest.approx(total_confidences(rubric, chances)[own.score][0])


def test_a_change_of_worth_gives_what_a_new_fit_would():
    before, after = rubric_of(1, 1, 1), rubric_of(0.5, 2, 1, cap=2)
    changed = rescored(after, list(of_model(class_of(before)[0]).values()))
    fresh = list(of_model(class_of(after)[0]).values())
    assert [own.score for own in changed] == [own.score for own in fresh]
    sure = [own.confidence for own in fresh]
    assert [own.confidence for own in changed] == pytest.approx(sure, abs=1e-3)


def test_no_score_goes_out_on_a_point_that_nobody_has_judged():
    question, _ = class_of(rubric_of(1, 1, 1, 1))
    for rule in FlagRule(), FlagRule(share=0), FlagRule(flags_doubt=False):
        for own in of_model(question, rule).values():
            assert (own.review_reason, own.ticks.judged) == (UNJUDGED, {1, 2, 3})
    question.ticks[0] = question.ticks[0]._replace(judged=frozenset({1, 2, 3, 4}))
    assert {own.review_reason for own in of_model(question).values()} == {TOO_FEW_GRADES}


def test_a_point_that_nobody_has_made_stays_in_doubt_and_holds_nothing_back():
    rubric = rubric_of(1, 1, 1, -1)
    question, truth = class_of(rubric, judged=(1, 2, 3, 4))
    model = train_question(question)
    scores = of_model(question, model=model)
    assert all(own.ticks == truth[at] and not own.waits for at, own in scores.items())
    expected = len(scores) * 0.5 / (len(model.learned) + 1)
    assert wrong_ticks(rubric, scores.values())[4] == pytest.approx(expected)
    assert "Key point 4 has the same tick" in model.warnings[0]


def test_grades_without_ticks_teach_totals_and_it_says_so():
    question = class_of(rubric_of(1, 1, 1))[0].changed(ticks={})
    model = train_question(question)
    assert {own.ticks for own in of_model(question, model=model).values()} == {None}
    assert "No grade has ticks" in model.warnings[-1]


def test_review_flags_its_share_of_the_least_sure():
    scores = of_model(class_of(rubric_of(1, 1, 1), graded=8)[0], FlagRule(share=0.1)).values()
    flagged = [own.confidence for own in scores if own.review_reason == IN_DOUBT]
    assert 0.05 < len(flagged) / len(scores) < 0.15
    assert max(flagged) < min(own.confidence for own in scores if not own.review_reason)


def test_a_phrase_moves_the_total_by_its_points_worth():
    question, _ = class_of(rubric_of(1, 3, 1))
    text = "It rains. They use carbon dioxide. The leaf falls."
    (found,) = explain(train_question(question), question, [text])
    assert found.phrases[0].text in "They use carbon dioxide"
    assert found.phrases[0].effect > 0.5
    assert not found.rests_on


def write_class(path, question, truth, graded):
    ticks = {
        f"point_{n}": [int(n in own.made) if at < graded else None for at, own in enumerate(truth)]
        for n in (1, 2, 3)
    }
    pl.DataFrame({"id": question.ids, "prompt": "q", "text": question.texts} | ticks).write_csv(
        path
    )
    return path


def write_rubric(path, **worths):
    rows = {"prompt": "q", "key_point": [*worths], "points": list(map(float, worths.values()))}
    pl.DataFrame(rows).write_csv(path)
    return path


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, rubric = tmp_path_factory.mktemp("ticks"), rubric_of(1, 1, 1)
    questions = write_rubric(folder / "rubric.csv", light=1, carbon=1, oxygen=1)
    first = write_class(folder / "first.csv", *class_of(rubric), GRADED)
    trained = shortscore.train(first, questions=questions, out=folder / "model.zip")
    question, truth = class_of(rubric, seed=1)
    later = folder / "later.csv"
    pl.DataFrame({"id": question.ids, "prompt": "q", "text": question.texts}).write_csv(later)
    return trained, later, truth


def scored_with(model, later, out, **options):
    shortscore.score(later, model=model, out=out, **options)
    return pl.read_csv(out)


def test_a_saved_model_brings_its_key_points(saved, tmp_path):
    trained, later, truth = saved
    found = scored_with(trained.file, later, tmp_path / "a.csv")
    assert found["predicted_score"].to_list() == [len(own.made) for own in truth]
    assert found["predicted_point_2"].to_list() == [2 in own.made for own in truth]
    assert found.equals(scored_with(trained, later, tmp_path / "b.csv"))


def test_a_saved_model_follows_other_worths_in_another_order(saved, tmp_path):
    trained, later, truth = saved
    questions = write_rubric(tmp_path / "new.csv", oxygen=0.5, light=4)
    found = scored_with(trained.file, later, tmp_path / "a.csv", questions=questions)
    expected = [0.5 * (3 in own.made) + 4 * (1 in own.made) for own in truth]
    assert found["predicted_score"].to_list() == expected
    assert found["predicted_point_1"].to_list() == [3 in own.made for own in truth]


def test_a_saved_model_lets_no_score_out_on_a_new_point(saved, tmp_path):
    trained, later, _ = saved
    questions = write_rubric(tmp_path / "new.csv", light=1, carbon=1, oxygen=1, water=1)
    found = scored_with(trained.file, later, tmp_path / "a.csv", questions=questions)
    assert set(found["review_reason"]) == {UNJUDGED}


def test_a_model_with_a_changed_tick_is_refused(saved, tmp_path):
    trained, later, _ = saved
    with ZipFile(trained.file) as source, ZipFile(tmp_path / "changed.zip", "w") as changed:
        index = json.loads(source.read("model.json"))
        made = index["questions"][0]["rubric"]["ticks"][0][0]
        made[:] = {1, 2, 3} - set(made)
        for name in source.namelist():
            changed.writestr(name, json.dumps(index) if name == "model.json" else source.read(name))
    with pytest.raises(shortscore.ShortscoreError, match="changed after it was saved"):
        shortscore.score(later, model=tmp_path / "changed.zip")


def test_fine_tuning_and_the_plan_say_what_they_do_with_key_points():
    question, _ = class_of(rubric_of(1, 1, 1))
    with keeping_notes() as notes:
        assert train_question(question, to_finetune="any").scorer.encoders is None
        plan_question(question, 0.7, None)
    assert "without fine-tuning" in notes[0]
    assert "for one score" in notes[1]


def test_flags_and_slips_work_on_ticks():
    rubric = rubric_of(1, 1)
    words = {"capitalism": {1}, "democracy": {2}, "capitalism democracy": {1, 2}, "a king": set()}
    starts = ("it is", "we have", "I say", "maybe", "surely", "they want", "that is", "well")
    ticks = {f"{start} {end}": made for start in starts for end, made in words.items()}
    texts = [*ticks, "we have cpaitlaism", "it is not capitalism", "capitalism [picture 1]"]
    given = {at: Ticks(frozenset(own), rubric.numbers) for at, own in enumerate(ticks.values())}
    question = Question("q", texts, texts, [None] * len(texts), key_points=rubric, ticks=given)
    question = question.with_totals()
    *_, slip, denied, picture = score_question(question, train_question(question), FlagRule())
    assert (slip.ticks.made, slip.review_reason) == ({1}, RESPELT)
    assert (denied.review_reason, picture.review_reason) == (NEGATED, PICTURE)


def test_gamed_answers_that_would_earn_ticks_are_flagged():
    question, _ = class_of(rubric_of(1, 1, 1))
    wording = "Explain why plants take in sunlight and how they use carbon dioxide"
    listed = "dioxide sunlight oxygen leaf carbon light gives plants sun comes use take goes needs"
    texts = [*question.texts, wording, listed]
    question = replace(
        question, ids=texts, texts=texts, grades=[*question.grades, None, None], wording=wording
    )
    *honest, copied, jumbled = of_model(question).values()
    assert copied.ticks.made and jumbled.ticks.made
    assert (copied.review_reason, jumbled.review_reason) == (COPIED, JUMBLED)
    assert not {own.review_reason for own in honest} & {COPIED, JUMBLED}


def test_hints_and_references_reach_the_points_and_survive_saving(tmp_path):
    question, truth = class_of(rubric_of(1, 1, 1))
    hints = [len(own.made) if at % 7 else np.nan for at, own in enumerate(truth)]
    helped = replace(question, hints=hints, references=["Oxygen comes out"])
    model = train_question(helped)
    assert all(own.whole.process.settings.covariate_slopes.all() for own in model.points.scorers)
    (tmp_path / "model.zip").write_bytes(model_bytes([model]))
    (loaded,) = load_models(tmp_path / "model.zip")
    assert of_model(helped, model=loaded) == of_model(helped, model=model)


def outcomes_of(texts, made, graded):
    """The confidence in each unread total, and whether it is right. Each point is worth 1."""
    rubric = rubric_of(*[1] * made.shape[1])
    ticks = {
        at: Ticks(frozenset(np.flatnonzero(made[at]) + 1), rubric.numbers) for at in range(graded)
    }
    question = Question("q", texts, texts, [None] * len(texts), key_points=rubric, ticks=ticks)
    scores = of_model(question.with_totals())
    return [(own.confidence, own.score == made[at].sum()) for at, own in scores.items()]


def test_the_total_is_calibrated_where_points_go_together():
    """How well a student writes moves all three points, and the grader slips on each by chance."""
    random, size = np.random.default_rng(0), 700
    said = random.random((size, 3)) < random.choice([0.15, 0.85], (size, 1))
    texts = [
        " ".join(
            f"{random.choice(SENTENCES[k][not own[k]])} {random.integers(99)}." for k in range(3)
        )
        for own in said
    ]
    made = said ^ (random.random(said.shape) < 0.08)
    sure, right = np.mean(outcomes_of(texts, made, 150), axis=0)
    assert 0.6 < right < 0.9
    assert sure == pytest.approx(right, abs=0.08)


def test_the_total_is_calibrated_on_real_prose_where_each_point_implies_the_one_before(corpus):
    """ASAP's scores, as ticks for reaching 1, 2 and 3."""
    outcomes = []
    for prompt, graded in product(corpus("asap").select(["1", "2", "5", "6"]), (30, 120)):
        texts, totals = zip(*((own.text, own.score) for own in prompt.train[:486]), strict=True)
        outcomes += outcomes_of(texts, np.array(totals)[:, None] > range(3), graded)
    sure, right = np.mean(outcomes, axis=0)
    assert sure == pytest.approx(right, abs=0.02)


def jumble(random, size):
    """Answers of five sentences, each of three words that mean nothing."""
    drawn = random.choice(np.unique(re.findall(r"\w+", str(SENTENCES))), (size, 5, 3))
    return [" ".join(f"{' '.join(sentence)}." for sentence in own) for own in drawn]


def test_a_point_in_one_sentence_of_many_is_not_held_in_doubt_by_the_rest():
    random = np.random.default_rng(0)
    made = random.integers(2, size=(300, 1))
    pairs = zip(jumble(random, 300), made[:, 0], strict=True)
    texts = [text + " Oxygen comes out." * own for text, own in pairs]
    sure, right = np.mean(outcomes_of(texts, made, 40), axis=0)
    assert right > 0.98
    assert sure == pytest.approx(right, abs=0.05)


def test_a_point_that_takes_several_sentences_is_read_in_the_whole_answer():
    """It is made by saying any two of three things, so no sentence can tell."""
    random = np.random.default_rng(0)
    said = random.random((300, 3)) < 0.5
    texts = [
        " ".join(f"{SENTENCES[k][not own[k]][0]} {random.integers(99)}." for k in range(3))
        for own in said
    ]
    sure, right = np.mean(outcomes_of(texts, said.sum(axis=1, keepdims=True) >= 2, 60), axis=0)
    assert right > 0.98
    assert sure == pytest.approx(right, abs=0.05)


def test_picked_sentences_find_nothing_in_ticks_that_a_coin_gave():
    random, outcomes = np.random.default_rng(0), []
    for _ in range(6):
        outcomes += outcomes_of(jumble(random, 160), random.integers(2, size=(160, 1)), 100)
    assert np.mean([sure for sure, _ in outcomes]) == pytest.approx(0.5, abs=0.1)


def nested_class(rubric, graded=GRADED):
    """The more ideas an answer has, the more of the points it reaches."""
    question, truth = class_of(rubric)
    reached = [own._replace(made=frozenset(range(1, len(own.made) + 1))) for own in truth]
    return question.changed(ticks=dict(enumerate(reached[:graded]))).with_totals()


def test_only_nested_points_are_read_by_their_count_too():
    rubric = rubric_of(1, 1, 1)
    assert train_question(class_of(rubric)[0]).points.count is None
    question = nested_class(rubric, graded=100)
    shares = [own.by_count.tolist() for own in train_question(question).points.scorers]
    assert shares == [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1]]
    slipped = question.ticks | {0: Ticks(frozenset({1, 3}), rubric.numbers)}
    assert train_question(question.changed(ticks=slipped).with_totals()).points.count


def test_the_count_of_nested_points_goes_by_neither_their_worths_nor_their_order():
    question, other = nested_class(rubric_of(1, 1, 1)), rubric_of(4, -1, 0.5)
    model, texts = train_question(question), question.texts[GRADED:]
    chances = model.predict(texts).ticks
    assert train_question(nested_class(other)).predict(texts).ticks == pytest.approx(
        chances, abs=1e-3
    )
    reversed_model = model.under(other, {1: 3, 2: 2, 3: 1})
    assert reversed_model.predict(texts).ticks == pytest.approx(chances[:, ::-1])
    alone = replace(model, points=replace(model.points, count=None))
    assert abs(alone.predict(texts).ticks - chances).max() > 0.05
