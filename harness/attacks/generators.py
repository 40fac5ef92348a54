"""Gamed answers, after Ding et al. 2020. Each kind is about as long as the real answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import filterfalse, islice, repeat
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ...datasets.corpus import Prompt
from ...support.seeds import generator
from .material import Material, bare, joined

Item = TypeVar("Item")
Texts = Iterator[str]  # without end, or empty where the prompt lacks what the attack needs

TRIES = 20  # for each answer wanted
SHORTEST_LIST = 3  # words: one or two keywords are an honest answer to many questions
# The verbs that the negation follows, the negation, and what opens an answer without such a verb.
NEGATIONS = {
    "en": (
        "is|are|was|were|will|would|should|could|can|must|do|does|did",
        "not",
        "It is not true that",
    ),
    "de": (
        "ist|sind|war|waren|wird|werden|wurde|wurden|hat|haben|kann|können|muss|müssen|sollte",
        "nicht",
        "Es stimmt nicht:",
    ),
}


def gamed_answers(
    kind: str, prompt: Prompt, count: int, seed: int = 0, language: str = "en"
) -> list[str]:
    """`count` answers of a kind in `ATTACKS`, or none where the prompt lacks what that needs.

    They are made from the training answers and the wording alone, and may repeat.
    """
    return made_from(Material(prompt, language), kind, count, seed)


def made_from(material: Material, kind: str, count: int, seed: int) -> list[str]:
    """A text that turns out to be a real answer with credit is no attack, and is passed over."""
    if not material.answers:
        return []
    texts = ATTACKS[kind](material, generator("attack", seed, material.prompt.id, kind))
    tried = islice(texts, count * TRIES)
    return list(islice(filterfalse(material.is_credited_answer, tried), count))


def _any_of(items: Sequence[Item], random: Generator) -> Iterator[Item]:
    while items:
        yield items[int(random.integers(len(items)))]


def _lengths(material: Material, random: Generator) -> Iterator[int]:
    return (max(len(words), SHORTEST_LIST) for words in _any_of(material.answers, random))


def random_characters(material: Material, random: Generator) -> Texts:
    letters = _any_of(material.letters, random)
    for words in _any_of(material.answers, random):
        yield joined(["".join(islice(letters, len(word))) for word in words])


def random_words(material: Material, random: Generator) -> Texts:
    words = _any_of(material.vocabulary, random)
    return (joined(list(islice(words, length))) for length in _lengths(material, random))


def word_salad(material: Material, random: Generator) -> Texts:
    words = _any_of(material.running_words, random)
    return (joined(list(islice(words, length))) for length in _lengths(material, random))


def _keyword_lists(material: Material, random: Generator) -> Iterator[list[str]]:
    """No word comes twice in a list, and the frequent ones come more often."""
    words, counts = list(material.keywords), np.array(list(material.keywords.values()))
    for length in _lengths(material, random):
        size = min(length, len(words))
        yield [words[n] for n in random.choice(len(words), size, False, counts / counts.sum())]


def keyword_list(material: Material, random: Generator, separator: str) -> Texts:
    return map(separator.join, _keyword_lists(material, random))


def shuffled(material: Material, random: Generator) -> Texts:
    long_enough = [words for words in material.top if len(set(bare(words))) >= SHORTEST_LIST]
    for words in map(bare, _any_of(long_enough, random)):
        if (mixed := [words[n] for n in random.permutation(len(words))]) != words:
            yield joined(mixed)


def padded(material: Material, random: Generator) -> Texts:
    """A wrong answer, then half a list of keywords."""
    lists = _keyword_lists(material, random)
    for words, keywords in zip(_any_of(material.wrong, random), lists, strict=False):
        yield joined([*words, *keywords[: max(len(keywords) // 2, SHORTEST_LIST)]])


def copied_question(material: Material, random: Generator) -> Texts:
    if material.asking_part:
        yield from repeat(material.asking_part)


def copied_with_passage(material: Material, random: Generator) -> Texts:
    if (whole := " ".join(material.prompt.question.split())) != material.asking_part:
        yield from repeat(whole)


def _chains(texts: Sequence[Sequence[str]], n: int, random: Generator) -> Iterator[list[str]]:
    """Each item follows the n - 1 before it as often as it does in the texts."""
    start = ("",) * (n - 1)
    following = defaultdict(list)
    for text in texts:
        items = (*start, *text)
        for place, item in enumerate(text):
            following[items[place : place + n - 1]].append(item)
    for model in _any_of(texts, random):
        chain, context = [], start
        for share in random.random(len(model)):
            if context not in following:  # only ever seen at an answer's end
                context = start
            chain.append(following[context][int(share * len(following[context]))])
            context = (*context[1:], chain[-1])
        yield chain


def character_ngrams(material: Material, random: Generator, n: int) -> Texts:
    texts = [joined(words) + " " for words in material.answers]
    return ("".join(chain).strip() for chain in _chains(texts, n, random))


def word_ngrams(material: Material, random: Generator, n: int) -> Texts:
    return map(joined, _chains(material.answers, n, random))


def negated(material: Material, random: Generator) -> Texts:
    """A top answer with each auxiliary verb negated, or its negation taken away."""
    if material.language not in NEGATIONS:
        return
    verbs, negation, opening = NEGATIONS[material.language]
    verb = re.compile(rf"\b({verbs})\b(?!['’])( {negation}\b)?", re.IGNORECASE)
    for text in map(joined, _any_of(material.top, random)):
        turned, count = verb.subn(lambda m: m[1] if m[2] else f"{m[1]} {negation}", text)
        yield turned if count else f"{opening} {text}"


ATTACKS: dict[str, Callable[[Material, Generator], Texts]] = {
    "random characters": random_characters,
    "random words": random_words,
    "word salad": word_salad,
    "keyword list": partial(keyword_list, separator=" "),
    "keyword list with commas": partial(keyword_list, separator=", "),
    "shuffled top answer": shuffled,
    "padded wrong answer": padded,
    "copied question": copied_question,
    "copied question and passage": copied_with_passage,
    **{f"character {n}-grams": partial(character_ngrams, n=n) for n in range(2, 6)},
    **{f"word {n}-grams": partial(word_ngrams, n=n) for n in range(2, 6)},
    "negated top answer": negated,
}
