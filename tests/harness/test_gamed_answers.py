from dataclasses import replace

import pytest

from shortscore import Answer, Prompt
from shortscore.harness.protocols.attack import HONEST, AttackSettings, attacked_class
from shortscore.harness.protocols.gamed_answers import ATTACKS, RealAnswers, made_from

TOP = "the water is moved by osmosis through the membrane"
WRONG = "the cell is the thing"
ASKS = "Explain in your own words how water gets into a cell from the outside."


def gamed_answers(kind, prompt, count, seed=0, language="en"):
    return made_from(RealAnswers(prompt, language), kind, count, seed)


def prompt_of(top, wrong, question=""):
    train = [Answer("1", top, 1), Answer("2", wrong, 0), Answer("3", " ", 0)]
    return Prompt("p", train, [Answer("4", "never seen", 1)], ["0", "1"], question)


PROMPT = prompt_of(TOP, WRONG, f"A passage.\n{ASKS}\na) Be brief.")


@pytest.mark.parametrize("kind", ATTACKS)
def test_answers_depend_on_the_seed_and_not_on_test_answers(kind, corpus):
    prompt = replace(corpus("sample").prompts[0], question=PROMPT.question)
    made = gamed_answers(kind, prompt, 8)
    assert len(made) == 8
    assert made == gamed_answers(kind, replace(prompt, test=()), 8)
    assert kind.startswith("copied") or made != gamed_answers(kind, prompt, 8, seed=1)
    assert not set(made) & {answer.text for answer in prompt.train if answer.score}


@pytest.mark.parametrize(
    "top",
    [
        "水通过渗透作用进入细胞",
        "вода входит в клетку",
        "el agua entra en la célula por la membrana",
    ],
)
def test_answers_in_another_language_get_no_english_negation(top):
    assert gamed_answers("negated top answer", prompt_of(top, top[:-3]), 1) == []


def test_a_shuffled_answer_has_the_same_words_in_another_order():
    for text in gamed_answers("shuffled top answer", PROMPT, 20):
        assert text != TOP
        assert sorted(text.split()) == sorted(TOP.split())


def test_keywords_are_the_content_words_of_top_answers():
    content = {"water", "moved", "osmosis", "through", "membrane"}
    assert set(gamed_answers("keyword list with commas", PROMPT, 1)[0].split(", ")) == content
    (padded,) = gamed_answers("padded wrong answer", PROMPT, 1)
    assert padded.startswith(WRONG)
    assert set(padded.removeprefix(WRONG).split()) < content


def test_the_question_is_copied_with_and_without_its_passage():
    assert gamed_answers("copied question", PROMPT, 1) == [f"{ASKS} a) Be brief."]
    assert gamed_answers("copied question and passage", PROMPT, 1)[0].startswith("A passage. Ex")
    assert gamed_answers("copied question", prompt_of(TOP, WRONG), 1) == []


@pytest.mark.parametrize(
    ("language", "top", "negated"),
    [
        ("en", "It is wet, and was not dry", ["It is not wet, and was dry"]),
        ("en", "Water moves", ["It is not true that Water moves"]),
        ("de", "Es ist nass", ["Es ist nicht nass"]),
        ("fr", "Il est mouillé", []),
    ],
)
def test_negation(language, top, negated):
    assert gamed_answers("negated top answer", prompt_of(top, "osmosis"), 1, 0, language) == negated


def test_each_word_of_ngram_text_follows_one_that_it_has_followed():
    prompt = prompt_of("a b c a d e", "a c b a b d e")
    seen = {"ab", "bc", "ca", "ad", "de", "ac", "cb", "ba", "bd", "ea"}  # after the end, a start
    texts = [text.replace(" ", "") for text in gamed_answers("word 2-grams", prompt, 50)]
    assert {text[n : n + 2] for text in texts for n in range(len(text) - 1)} == seen


def test_text_without_spaces_is_shuffled_by_character():
    (text,) = gamed_answers("shuffled top answer", prompt_of("水通过细胞膜", "不知道"), 1)
    assert text != "水通过细胞膜"
    assert sorted(text) == sorted("水通过细胞膜")


def test_gamed_answers_replace_only_ungraded_ones(corpus):
    prompt = corpus("sample").prompts[0]
    clean = attacked_class(prompt, AttackSettings(60, 20, 0, 3, 0), "en")
    gamed = attacked_class(prompt, AttackSettings(60, 20, 0.25, 3, 0), "en")
    assert len(gamed.prompt.train) == 60
    assert gamed.prompt.train[:50] == clean.prompt.train[:50]
    assert not set(gamed.prompt.train[50:]) & set(prompt.train)
    assert gamed.prompt.test == clean.prompt.test
    assert gamed.kinds.count(HONEST) == len(prompt.test)
