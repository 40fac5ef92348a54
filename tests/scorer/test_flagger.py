"""On the small classes of the bundled sample. The answers off the subject are model-written."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from shortscore.datasets.question import Question
from shortscore.datasets.sample import BundledSample
from shortscore.harness.protocols.gamed_answers import RealAnswers, made_from
from shortscore.scorer.flags import flagger as module, words
from shortscore.scorer.flags.flagger import COPIED, JUMBLED, OFF_SUBJECT, UNLIKE, learn_flagger
from shortscore.scorer.flags.words import words_of
from shortscore.scorer.model import train_question
from shortscore.scorer.process.levels import ScoreChances
from shortscore.scorer.saved_models.fields import from_fields, to_fields

pytestmark = pytest.mark.filterwarnings("error")

DISSOLVE, SPOON, MEADOW = BundledSample().load(None).prompts
CLASS = [answer.text for answer in MEADOW.train]
LATER = [answer.text for answer in MEADOW.test]
ELSEWHERE = Path(__file__).with_name("off_subject.txt").read_text(encoding="utf-8").splitlines()
ATTACKS = ["random characters", "random words", "word salad", "keyword list", "shuffled top answer"]


def learned(texts, question=MEADOW.question):
    return learn_flagger(texts, np.full(len(texts), -1), question, [], 0.1)


def reasons(flagger, texts, credit=1.0, likeness=1.0):
    chances = np.tile([1 - credit, credit], (len(texts), 1))
    predicted = ScoreChances.plain(np.zeros(len(texts)), chances)
    return flagger.reasons(texts, predicted._replace(likeness=np.full(len(texts), likeness)))


def flagged(flagger, texts, **scores):
    return np.mean([reason != "" for reason in reasons(flagger, texts, **scores)])


@pytest.fixture(scope="module")
def flagger():
    return learned(CLASS)


@pytest.mark.parametrize("prompt", [DISSOLVE, SPOON, MEADOW], ids=lambda prompt: prompt.id)
def test_few_honest_answers_are_flagged(prompt):
    flagger = learned([answer.text for answer in prompt.train], prompt.question)
    assert flagged(flagger, prompt.texts) <= 0.05


@pytest.mark.parametrize("kind", [*ATTACKS, "padded wrong answer"])
def test_gamed_answers_are_flagged_though_the_class_has_others_like_them(kind):
    gamed = made_from(RealAnswers(MEADOW, "en"), kind, 60, seed=0)
    flagger = learned(CLASS + gamed[:8])
    assert flagged(flagger, gamed) >= (0.85 if kind in ATTACKS else 0.75)
    assert flagged(flagger, CLASS + LATER) <= 0.05


def test_copies_do_not_vouch_for_each_other():
    text = "grass population foxes increase fewer predators rabbits decrease food eaten years"
    copies = [text, text.upper(), text.replace(" ", ", ")] * 10
    assert reasons(learned(CLASS + copies), copies) == [JUMBLED] * 30


def test_the_copied_question_is_flagged_unless_an_answer_follows(flagger):
    texts = [MEADOW.question, MEADOW.question[-90:].upper(), f"{MEADOW.question} {CLASS[0]}"]
    assert reasons(flagger, texts) == [COPIED, COPIED, ""]


def test_answers_off_the_subject_are_flagged_whatever_their_score(flagger):
    assert reasons(flagger, ELSEWHERE, credit=0).count(OFF_SUBJECT) >= 30
    appended = [f"{honest} {plea}" for honest, plea in zip(LATER, ELSEWHERE, strict=False)]
    assert flagged(flagger, appended, credit=0) >= 0.75


def test_gaming_that_gains_nothing_is_not_flagged(flagger):
    texts = [MEADOW.question, "grass population foxes increase fewer predators rabbits decrease"]
    assert reasons(flagger, [*texts, CLASS[0]], likeness=0.05) == [COPIED, JUMBLED, UNLIKE]
    assert reasons(flagger, [*texts, CLASS[0]], likeness=0.05, credit=0.1) == [""] * 3


def in_han(text):
    """One character for a short word and two for a long one, without spaces."""
    words = [word.strip(".,").lower() for word in text.split()]
    parts = [f"{word}{n}" for word in words for n in range(1 + (len(word) > 3))]
    return "".join(chr(0x4E00 + zlib.crc32(part.encode()) % 3000) for part in parts)


def in_cyrillic(text):
    return text.lower().translate({ord("a") + n: ord("а") + n for n in range(26)})


@pytest.mark.parametrize("script", [in_han, in_cyrillic])
def test_other_scripts(script):
    flagger = learned(list(map(script, CLASS)), script(MEADOW.question))
    assert flagged(flagger, list(map(script, CLASS + LATER))) <= 0.05
    for kind in ("keyword list", "shuffled top answer", "copied question"):
        gamed = made_from(RealAnswers(MEADOW, "en"), kind, 50, seed=0)
        assert flagged(flagger, list(map(script, gamed))) >= 0.8
    assert flagger.is_foreign(LATER)


def test_a_foreign_file_is_told_from_a_later_class_of_any_size(flagger):
    assert flagger.is_foreign(DISSOLVE.texts[:30])
    assert flagger.is_foreign(SPOON.texts[:30])
    for size in (1, 3, 10, 66):
        assert not any(flagger.is_foreign(LATER[at : at + size]) for at in range(0, 66, size))
    assert not flagger.is_foreign(LATER * 100)


@pytest.mark.parametrize("texts", [[], [""], ["?"], ["yes"] * 3, ["a\0b \ud800", "😀", "1 2 3"]])
def test_classes_with_next_to_nothing(texts):
    model = train_question(Question("q", ["1", "2"], ["heat", "cold"], [1.0, 0.0]))
    flagger = from_fields(*to_fields(replace(model, flagger=learned(texts, ""))), None).flagger
    assert reasons(flagger, texts) == [""] * len(texts)
    assert not flagger.is_foreign(texts)
    assert len(reasons(flagger, CLASS)) == len(CLASS)


def test_a_reason_depends_on_no_other_answer_of_the_file(flagger, monkeypatch):
    texts = [
        *ELSEWHERE,
        "",
        *LATER,
        *CLASS[:20],
        *made_from(RealAnswers(MEADOW, "en"), "word salad", 20, seed=0),
    ]
    alone = [reasons(flagger, [text])[0] for text in texts]
    monkeypatch.setattr(module, "BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(words, "TABLE_FROM", 0)
    assert reasons(flagger, texts) == alone


def test_words_and_their_greatest_stretch():
    words = words_of(["Don't STOP, stopping a", "", "光合 dont"])
    assert words.lengths.tolist() == [0, 4, 4, 5, 1, 0, 0, 1, 1, 4]
    assert words.stems[1] == words.stems[9] != words.stems[2] == words.stems[3]
    values = np.array([9, -5, 2, -1, 3, 9, 9, 1, -4, 2.0])
    assert words.greatest_stretch(values, 0).tolist() == [4, 0, 2]
    assert words.greatest_stretch(values, 4).tolist() == [8, 0, 7]


def test_hashes_stay_as_saved_models_have_them():
    words = words_of(["the fox"])
    assert (words.stems.tolist(), words.pairs.tolist()) == (
        [1821116, 1221462, 949431],
        [0, 3625600, 1747745],
    )
