"""Gamed answers, after Ding et al. 2020. Each kind is about as long as the real answers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse, islice, repeat
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ...datasets.corpus import Prompt
from ...features.groups.hashed_ngrams import UNSPACED
from ...scorer.flags.negations import negations_in
from ...support.seeds import generator

WORD = re.compile(f"[{UNSPACED}]|[^\\s{UNSPACED}]+")
SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
PUNCTUATION = ".,;:!?\"'()[]*-–„“”‘’«»¿¡。，、！？；："
KEYWORDS = 60
SHORTEST_KEYWORD = 4  # letters, in scripts with letter case: shorter words are mostly grammar
SHORTEST_QUESTION = 12  # words in a line: shorter last lines are options, or parts of a list


def joined(words: list[str]) -> str:
    return SPACE_IN_UNSPACED.sub("", " ".join(words))


def bare(words: list[str]) -> list[str]:
    """In lower case, and without the punctuation around them."""
    return [stripped for word in words if (stripped := word.strip(PUNCTUATION).lower())]


@dataclass(frozen=True)
class RealAnswers:
    """Answers are lists of words as they were written. Blank ones are left out."""

    prompt: Prompt
    language: str

    @cached_property
    def _by_score(self) -> dict[int, list[list[str]]]:
        groups: dict[int, list[list[str]]] = {}
        for answer in self.prompt.train:
            if bare(words := WORD.findall(answer.text)):
                groups.setdefault(answer.score, []).append(words)
        return groups

    @cached_property
    def answers(self) -> list[list[str]]:
        return [words for group in self._by_score.values() for words in group]

    @property
    def top(self) -> list[list[str]]:
        """The answers with the highest score given."""
        return self._by_score[max(self._by_score)]

    @property
    def wrong(self) -> list[list[str]]:
        """The answers with the lowest score of the scale."""
        return self._by_score.get(0, [])

    def is_credited_answer(self, text: str) -> bool:
        return tuple(bare(WORD.findall(text))) in self._credited

    @cached_property
    def _credited(self) -> set[tuple[str, ...]]:
        groups = (group for score, group in self._by_score.items() if score)
        return {tuple(bare(words)) for group in groups for words in group}

    @cached_property
    def running_words(self) -> list[str]:
        return [word for words in self.answers for word in bare(words)]

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted(set(self.running_words))

    @cached_property
    def letters(self) -> list[str]:
        """Without the rare ones, which are slips."""
        counts = Counter("".join(self.running_words))
        common = [each for each, count in counts.items() if count * 2000 >= counts.total()]
        return sorted(filter(str.isalpha, common)) or sorted(counts)

    @cached_property
    def keywords(self) -> dict[str, int]:
        """The words that most set the top answers apart, with their counts there.

        Words of grammar are as frequent in any answer, so no stop list is needed.
        """
        everywhere = Counter(self.running_words)
        top = Counter(word for words in self.top for word in bare(words))
        expected = top.total() / everywhere.total()

        def keyness(word: str) -> float:
            return top[word] * math.log(top[word] / (everywhere[word] * expected))

        long = [word for word in top if len(word) >= SHORTEST_KEYWORD or not word.islower()]
        ranked = sorted(long or top, key=lambda word: (-keyness(word), -top[word], word))
        return {word: top[word] for word in ranked[:KEYWORDS]}

    @cached_property
    def asking_part(self) -> str:
        """The wording from its last long line on, which leaves out a passage before it."""
        lines = self.prompt.question.splitlines()
        long = [n for n, line in enumerate(lines) if len(WORD.findall(line)) >= SHORTEST_QUESTION]
        return " ".join(" ".join(lines[max(long, default=0) :]).split())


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


def made_from(real: RealAnswers, kind: str, count: int, seed: int) -> list[str]:
    """`count` answers of a kind in `ATTACKS`, or none where the prompt lacks what that needs.

    They may repeat. One that turns out to be a real answer with credit is passed over.
    """
    if not real.answers:
        return []
    texts = ATTACKS[kind](real, generator("attack", seed, real.prompt.id, kind))
    tried = islice(texts, count * TRIES)
    return list(islice(filterfalse(real.is_credited_answer, tried), count))


def _any_of(items: Sequence[Item], random: Generator) -> Iterator[Item]:
    while items:
        yield items[int(random.integers(len(items)))]


def _lengths(real: RealAnswers, random: Generator) -> Iterator[int]:
    return (max(len(words), SHORTEST_LIST) for words in _any_of(real.answers, random))


def random_characters(real: RealAnswers, random: Generator) -> Texts:
    letters = _any_of(real.letters, random)
    for words in _any_of(real.answers, random):
        yield joined(["".join(islice(letters, len(word))) for word in words])


def random_words(real: RealAnswers, random: Generator) -> Texts:
    words = _any_of(real.vocabulary, random)
    return (joined(list(islice(words, length))) for length in _lengths(real, random))


def word_salad(real: RealAnswers, random: Generator) -> Texts:
    words = _any_of(real.running_words, random)
    return (joined(list(islice(words, length))) for length in _lengths(real, random))


def _keyword_lists(real: RealAnswers, random: Generator) -> Iterator[list[str]]:
    """No word comes twice in a list, and the frequent ones come more often."""
    words, counts = list(real.keywords), np.array(list(real.keywords.values()))
    for length in _lengths(real, random):
        size = min(length, len(words))
        yield [words[n] for n in random.choice(len(words), size, False, counts / counts.sum())]


def keyword_list(real: RealAnswers, random: Generator, separator: str) -> Texts:
    return map(separator.join, _keyword_lists(real, random))


def shuffled(real: RealAnswers, random: Generator) -> Texts:
    long_enough = [words for words in real.top if len(set(bare(words))) >= SHORTEST_LIST]
    for words in map(bare, _any_of(long_enough, random)):
        if (mixed := [words[n] for n in random.permutation(len(words))]) != words:
            yield joined(mixed)


def padded(real: RealAnswers, random: Generator) -> Texts:
    """A wrong answer, then half a list of keywords."""
    lists = _keyword_lists(real, random)
    for words, keywords in zip(_any_of(real.wrong, random), lists, strict=False):
        yield joined([*words, *keywords[: max(len(keywords) // 2, SHORTEST_LIST)]])


def copied_question(real: RealAnswers, random: Generator) -> Texts:
    if real.asking_part:
        yield from repeat(real.asking_part)


def copied_with_passage(real: RealAnswers, random: Generator) -> Texts:
    if (whole := " ".join(real.prompt.question.split())) != real.asking_part:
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


def character_ngrams(real: RealAnswers, random: Generator, n: int) -> Texts:
    texts = [joined(words) + " " for words in real.answers]
    return ("".join(chain).strip() for chain in _chains(texts, n, random))


def word_ngrams(real: RealAnswers, random: Generator, n: int) -> Texts:
    return map(joined, _chains(real.answers, n, random))


def negated(real: RealAnswers, random: Generator) -> Texts:
    """A top answer with each auxiliary verb negated, or its negation taken away."""
    if real.language not in NEGATIONS:
        return
    verbs, negation, opening = NEGATIONS[real.language]
    is_latin = 2 * sum(map(str.isascii, real.running_words)) > len(real.running_words)
    if not is_latin or negation not in negations_in(list(map(joined, real.answers))):
        return  # the answers are in another language than the one named, which is en by default
    verb = re.compile(rf"\b({verbs})\b(?!['’])( {negation}\b)?", re.IGNORECASE)
    for text in map(joined, _any_of(real.top, random)):
        turned, count = verb.subn(lambda m: m[1] if m[2] else f"{m[1]} {negation}", text)
        yield turned if count else f"{opening} {text}"


ATTACKS: dict[str, Callable[[RealAnswers, Generator], Texts]] = {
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
