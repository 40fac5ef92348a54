"""Which answers may share one grade, and how their differences are marked."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from shortscore.grading.reading.likeness import Likeness, differences, means_the_same

# So long that no single word is a large share of it.
ENGLISH = "In the experiment that we did in the classroom last week we could all see that {}"
CHINESE = "在我们上个星期在教室里做的那个实验里大家都可以清楚地看到{}"


def are_close(frame, first, other):
    likeness, among = Likeness([frame.format(first), frame.format(other)]), np.ones(2, bool)
    assert bool(likeness.close(0, among)) == bool(likeness.close(1, among))
    return likeness.close(0, among) == [1]


@pytest.mark.parametrize(
    ("frame", "first", "other"),
    [
        ("{}", "the Bill of Rights", "The bill of rights."),
        ("{}", "to declare independence", "to declare independance"),
        (ENGLISH, "the salt dissolves", "the salt disolves"),
        (ENGLISH, "leaves receive light", "leaves recieve light"),
        (ENGLISH, "photosynthesis stops", "photo synthesis stops"),
        (ENGLISH, "the salt dissolves", "salt dissolves"),
        (CHINESE, "盐在水里溶解", "盐在水里溶解了。"),
    ],
)
def test_spelling_punctuation_and_a_small_word_leave_answers_close(frame, first, other):
    assert are_close(frame, first, other)


@pytest.mark.parametrize(
    ("frame", "first", "other"),
    [
        (ENGLISH, "it is soluble", "it is not soluble"),
        (ENGLISH, "it does melt", "it doesn’t melt"),
        (ENGLISH, "it can melt", "it can't melt"),
        (ENGLISH, "it is soluble", "it is insoluble"),
        (ENGLISH, "it is biotic", "it is abiotic"),
        (ENGLISH, "es sich löst", "es sich nicht löst"),
        (ENGLISH, "it boils at 100 degrees", "it boils at 1000 degrees"),
        (ENGLISH, "it melts at 5 degrees", "it melts at -5 degrees"),
        (ENGLISH, "eight cells divide", "eighty cells divide"),
        (ENGLISH, "twenty cells divide", "twenty one cells divide"),
        (ENGLISH, "x < y", "x > y"),
        (ENGLISH, "the mass will increase", "the mass will decrease"),
        (ENGLISH, "it is endothermic", "it is exothermic"),
        (ENGLISH, "it is hypertonic", "it is hypotonic"),
        (ENGLISH, "it is mitosis", "it is meiosis"),
        (ENGLISH, "it is an alkane", "it is an alkene"),
        (ENGLISH, "it is microscopic", "it is macroscopic"),
        (ENGLISH, "A heats B", "B heats A"),
        (ENGLISH, "it is warm", "it is warm because the metal conducts heat"),
        (CHINESE, "盐会溶解", "盐不会溶解"),
        (CHINESE, "温度升高", "温度降低"),
        (CHINESE, "有十个细胞", "有三十个细胞"),
        (CHINESE, "猫吃鱼", "鱼吃猫"),
    ],
)
def test_a_negation_a_number_or_another_word_sets_them_apart(frame, first, other):
    assert not are_close(frame, first, other)


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("the Bill of Rights", "The bill of rights."),
        ("It doesn't melt", "it doesn’t melt"),
        ("盐会溶解", "盐会溶解。"),
    ],
)
def test_capitals_a_full_stop_and_the_shape_of_an_apostrophe_are_harmless(first, other):
    assert means_the_same(first, other) and means_the_same(other, first)


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("the salt dissolves", "the salt hardly dissolves"),
        ("das Salz löst sich", "das Salz löst sich kaum"),
        ("few cells divide", "a few cells divide"),
        ("it melts at 5", "it melts at \u20135"),
        ("it is hypertonic", "it is hypotonic"),
        ("the link is causal", "the link is casual"),
        ("no, it melts", "no it melts"),
        ("it is 5", "it is 5!"),
        ("it is CO", "it is Co"),
        ("5 Mg", "5 mg"),
        ("Aa is a carrier", "aa is a carrier"),
        ("it is Aabb", "it is aabb"),
        ("done = True", "done = true"),
        ("if a:\n    b\n    c", "if a:\n    b\nc"),
    ],
)
def test_any_other_difference_may_change_the_meaning(first, other):
    assert not means_the_same(first, other) and not means_the_same(other, first)


def test_differences_are_marked_by_the_word_and_in_chinese_by_the_character():
    assert differences("the salt dissolves fast", "salt disolves fast.") == [
        ("the ", "missing"),
        ("salt ", "same"),
        ("dissolves ", "missing"),
        ("disolves ", "added"),
        ("fast", "same"),
        (".", "added"),
    ]
    assert differences("盐溶解", "盐溶解了") == [("盐溶解", "same"), ("了", "added")]


@given(*[st.text("ab 'é.\n盐<א", max_size=30)] * 2)
def test_the_marked_answer_is_the_student_s_own(first, other):
    spans = differences(first, other)
    assert "".join(text for text, kind in spans if kind != "missing") == other.lstrip()
