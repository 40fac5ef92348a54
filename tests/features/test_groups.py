import numpy as np
import pytest

from shortscore import Documents, ShortscoreError
from shortscore.features.presets import GROUPS, build_matrices, resolve


def extract(group, texts, pool_size=None, **options):
    return GROUPS.create(group).extract(Documents(texts, pool_size or len(texts), **options))


def test_length_counts_punctuation():
    assert extract("length", ["Yes, it  does.", ""]).values.tolist() == [[5], [0]]


def test_length_bins_are_natural_logarithms():
    block = extract("length-bins", ["", "x" * 6, "x" * 7])  # ln 7 = 1.95, ln 8 = 2.08
    assert block.columns == ["0", "1", "2"]
    assert (block.values.toarray() == np.eye(3)).all()


def test_word_ngrams_stay_in_a_sentence_and_need_a_content_word():
    stop = frozenset({"the", "is", ".", "it"})
    columns = extract("word-ngrams", ["The sun is hot. It shines."], custom_stop_words=stop).columns
    assert {"sun", "the sun is", "is hot .", "it shines"} <= set(columns)
    assert not {"the", ". it", "hot . it"} & set(columns)


def test_heilman_madnani_keeps_every_unigram_and_bigram():
    (matrix,) = build_matrices(Documents(["It is. Go"], 1), ["heilman-madnani"]).values()
    assert matrix.blocks[0].columns == [".", ". go", "go", "is", "is .", "it", "it is"]
    assert matrix.vocabulary == "sample"


def test_skip_grams():
    terms = GROUPS.create("skip-grams").terms
    assert terms([["a", "b"]]) == []
    assert sorted(terms([["a", "b", "c"]])) == ["a b", "a c", "b c"]
    five = set(terms([list("abcde")]))
    assert "a d" in five and "a e" not in five and "a c e" in five and len(five) == 9 + 10
    assert terms([["a", "a", "a"]]) == ["a a"]


def test_character_ngrams_keep_case_and_spaces():
    assert extract("character-ngrams", ["Ab c"]).columns == ["Ab ", "Ab c", "b c"]


def test_top_terms_go_by_total_frequency_in_the_pool_alone():
    texts = ["aaaaa", "bbb", "bbb", "zzzzzzzzzzzz"]
    block = extract("character-ngrams:longest=3,top=1", texts, pool_size=3)
    assert block.columns == ["aaa"]
    assert block.values.toarray().ravel().tolist() == [1, 0, 0, 0]


def test_dependencies_come_from_a_real_parse():
    texts = ["Plants need water."] * 3 + ["Dogs bark."]
    assert {"need-nsubj-plants", "need-dobj-water"} <= set(extract("dependencies", texts).columns)
    frequent = extract("dependencies:min_count=3", texts).columns
    assert frequent == ["need-dobj-water", "need-nsubj-plants", "need-punct-."]


def test_a_language_without_parser_has_no_dependencies():
    assert extract("dependencies", ["Pflanzen brauchen Wasser."], language="de").columns == []


def test_measures_are_scaled_on_the_sample_and_not_clipped():
    (matrix,) = build_matrices(Documents(["a", "a b c", "d", "a b c d e"], 3), ["length"]).values()
    assert matrix.scaled_measures(np.array([0, 1]))[1].tolist() == [[2]]
    assert matrix.scaled_measures(np.array([0, 2]))[1].tolist() == [[0]]


def test_unknown_features_are_refused():
    with pytest.raises(ShortscoreError, match="Choose a preset"):
        resolve("zesh")
