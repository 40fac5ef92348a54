import pytest

from shortscore.scorer.flags.watch_words import watched


@pytest.mark.parametrize(
    ("word", "text", "is_found"),
    [
        ("die", "I want to DIE.", True),
        ("die", "a diet for the soldier", False),
        ("die", "i could die😢", True),
        ("suicid*", "Suicidal thoughts", True),
        ("suicid*", "antisuicide", False),
        ("hurt* myself", "I keep hurting\n  myself", True),
        ("hurt myself", "I hurt him, not myself", False),
        ("self-harm", "self harm", True),
        ("self harm", "self-harm", True),
        ("can't go on", "I cant go on", True),
        ("cant go on", "I can’t go on", True),
        ("stepdad", "my stepdad's belt", True),
        ("aide", "à l'aide", True),
        ("ayuda", "¡Ayuda!", True),
        ("STRASSE", "auf der Straße", True),
        ("tötet", "er to\u0308\u00adtet", True),
        ("自杀", "我想自杀了", True),
        ("自杀", "自己杀虫", False),
        ("मर", "वह मरा", False),
        ("मदद", "मेरी मदद।", True),
        ("🔪", "a🔪b", True),
        ("c++", "I like C++", True),
        ("c++", "ccc", False),
        ("h.lp", "help", False),
        ("(a|b", "a", False),
        (".*", "anything", False),
        ("*", "anything", False),
        (" ", "anything", False),
    ],
)
def test_what_a_watch_word_matches(word, text, is_found):
    assert watched([text], [word]) == [f'has the watch word "{word}"' * is_found]


def test_the_first_listed_word_is_named():
    texts = ["help, I am scared", "scared", "", "fine"]
    named = ['has the watch word "help"', 'has the watch word "scared"', "", ""]
    assert watched(texts, ["help", "scared"]) == named
    assert watched(texts, []) == [""] * 4
