import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from shortscore.datasets.question import Question
from shortscore.scorer.explaining import MOST_PHRASES, WORD, explain, phrase_spans
from shortscore.scorer.function_words import function_words
from shortscore.scorer.model import train_question
from shortscore.scorer.process.process import Process

RELEASED = Path(__file__).parents[1] / "released"
# The words that fill an answer, one that earns a point, one that loses one, and what joins them.
SCRIPTS = {
    "latin": ("we saw that it then was so very much like our first try", "CONDUCTS", "Mägic", "  "),
    "cyrillic": ("мы видели что это было так очень как наш опыт", "Проводит", "магия", " "),
    "han": ("我们 看到 这个 然后 非常 好像 第一 今天 觉得 实验", "导热", "魔法", ""),
}


def invented(script="latin", size=160, graded=100):
    filler, good, bad, space = SCRIPTS[script]
    rng, texts, grades = random.Random(0), [], []
    for _ in range(size):
        deciding = [word for word in (good, bad) if rng.random() < 0.5]
        words = rng.choices(filler.split(), k=rng.randint(14, 22)) + deciding
        texts.append(space.join(rng.sample(words, len(words))))
        grades.append(1.0 + (good in deciding) - (bad in deciding))
    ids = [f"s{n}" for n in range(size)]
    return Question("q", ids, texts, grades[:graded] + [None] * (size - graded)), grades


def without(text, spans):
    return "".join(" " if any(a <= at < b for a, b in spans) else c for at, c in enumerate(text))


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_deciding_words_are_found_with_their_direction_as_typed(script):
    (question, _), (_, good, bad, _) = invented(script), SCRIPTS[script]
    texts, found = question.texts[100:], []
    for text, own in zip(texts, explain(train_question(question), question, texts), strict=True):
        assert all(text[p.start : p.end] == p.text for p in own.phrases)
        deciding = [(word, sign) for word, sign in ((good, 1), (bad, -1)) if word in text]
        top = own.phrases[: len(deciding)]
        found += [any(w in p.text and p.effect * sign > 0.3 for p in top) for w, sign in deciding]
    assert len(found) > 40 and np.mean(found) > 0.85


def test_removing_the_phrases_together_moves_a_score_more_than_removing_as_many_words(spoon):
    texts = [row["text"] for row in spoon]
    grades = [float(row["score"]) if row["score"] else None for row in spoon]
    question, rng = Question("spoon", [""] * len(texts), texts, grades), random.Random(0)
    model, moves = train_question(question), []
    long = [text for text in texts[60:] if len(text.split()) >= 12]
    for text, own in zip(long, explain(model, question, long), strict=True):
        named = [p for p in own.phrases if p.effect * own.phrases[0].effect > 0]
        words, others = text.split(), text.split()
        for length in (len(p.text.split()) for p in named):
            start = rng.randrange(len(others) - length + 1)
            del others[start : start + length]
        shorter = without(text, [(p.start, p.end) for p in named])
        whole, *rest = model.predict([" ".join(words), shorter, " ".join(others)]).means
        moves.append([(whole - rest[0]) * np.sign(named[0].effect), abs(whole - rest[1])])
    named, other = np.array(moves).T
    assert len(moves) > 15 and named.mean() > 1.5 * other.mean() and np.mean(named > other) > 0.8


def test_a_weight_is_what_a_higher_grade_would_add():
    question, grades = invented()
    model, text = train_question(question), question.texts[7] + " too"
    first, second, third = explain(model, question, [text])[0].rests_on
    assert (first.id, first.text.split(), first.grade) == ("s7", text.split()[:-1], grades[7])
    assert first.weight > second.weight >= third.weight > 0
    old = model.scorer.process
    for answer in (first, third):
        labels = old.labels + (np.arange(100) == int(answer.id[1:]))
        process = Process(old.space, old.settings, old.key_terms, old.graded, labels)
        regraded = replace(model, scorer=replace(model.scorer, process=process))
        rise = regraded.predict([text]).means - model.predict([text]).means
        assert rise[0] == pytest.approx(answer.weight, abs=1e-3)


def test_a_hint_is_not_taken_for_the_effect_of_a_phrase():
    question, grades = invented(graded=30)
    question = replace(question, hints=grades)
    model, texts = train_question(question), question.texts[100:120]
    assert model.covariates.has_hints
    reversed_hints = replace(question, hints=[2 - grade for grade in grades])
    given, other = (explain(model, q, texts) for q in (question, reversed_hints))
    effects = [[p.effect for own in all for p in own.phrases] for all in (given, other)]
    assert effects[0] == pytest.approx(effects[1], abs=1e-4)


def test_answers_with_nothing_to_take_apart():
    question, _ = invented(size=20, graded=10)
    model = train_question(question)
    empty, word, stops = explain(model, question, [" ", "conducts", "?!"])
    assert empty.rests_on == empty.phrases == word.phrases == stops.phrases == []
    assert word.rests_on and explain(model, question, []) == []


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (" It's  3.5, not -2!\n", ["It's", "3.5", "not", "-2"]),
        (
            "aaa bbb ccc, ddd eee fff ggg hhh iii",
            ["aaa", "bbb ccc", "ddd eee", "fff ggg", "hhh iii"],
        ),
        ("金属导热。木头", ["金属导热", "木头"]),
        ("ความร้อน เก้า", ["ความร้อน เก้า"]),
    ],
)
def test_phrases_keep_to_words_and_clauses(text, phrases):
    assert [text[start:end] for start, end in phrase_spans(text)] == phrases


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("And the salt is not soluble, it's so", ["salt", "not soluble"]),
        ("weil das Salz sich nicht löst, und so", ["Salz", "nicht löst"]),
        ("porque el metal conduce, y eso", ["metal", "conduce"]),
        ("потому что металл проводит, и это", ["металл", "проводит"]),
        ("chuma na joto", ["chuma", "joto"]),
        ("因为金属导热，所以", ["因为金属导热"]),
    ],
)
def test_no_phrase_is_made_of_function_words_alone(text, phrases):
    silent = function_words(WORD.findall(text.replace(",", "")))
    assert [text[start:end] for start, end in phrase_spans(text, silent)] == phrases


def test_no_reason_in_a_scored_file_is_a_bare_function_word(scored, spoon):
    rows, _ = scored(spoon, "--explain")
    phrases = [p for row in rows for p in re.findall('"(.*?)" [rl]', row["deciding_phrases"])]
    assert len(phrases) > 100
    assert not [
        p
        for p in phrases
        if {*p.lower().split()} <= {"and", "the", "it", "is", "because", "of", "to", "a", "so"}
    ]


def test_a_very_long_answer_has_a_bounded_number_of_phrases():
    spans = phrase_spans("yes, " * 5000)
    assert len(spans) <= MOST_PHRASES and (spans[0][0], spans[-1][1]) == (0, 24_998)


def test_a_scored_file_says_who_scored_and_on_request_why(scored, spoon):
    spoon[61]["text"] = spoon[0]["text"]
    rows, _ = scored(spoon, "--explain")
    assert [row["scored_by"] for row in rows[59:62]] == ["person", "model", "person"]
    assert all(bool(r["rests_on"]) == (r["scored_by"] == "model") for r in rows if r["text"])
    graded = {f"{row['id']} graded {row['score']}" for row in spoon[:60]}
    assert {part.partition(":")[0] for part in rows[60]["rests_on"].split(" | ")} <= graded
    assert rows[60]["deciding_phrases"].split('"')[1] in rows[60]["text"]
    again, _ = scored(rows)
    assert again == [row | {"rests_on": "", "deciding_phrases": ""} for row in rows]


@pytest.mark.parametrize("name", ["quiz", "embeddings"])
def test_a_file_and_a_model_of_the_last_release_are_explained(shortscore, tables, request, name):
    if name == "embeddings":
        request.getfixturevalue("embeddings_extra")
    read, _ = tables
    old, model = RELEASED / f"{name}-scored.csv", RELEASED / f"{name}.model"
    shortscore("score", str(old), "--model", str(model), "--explain", "-o", "out.csv")
    rows = read("out.csv")
    assert list(rows[0]) == [
        *read(old)[0],
        "scored_by",
        "rests_on",
        "deciding_phrases",
        "as_written",
        "your_score",
    ]
    assert any(r["rests_on"].startswith("graded ") and r["deciding_phrases"] for r in rows)
