"""What gamed answers are made from: one prompt's training answers and wording."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ...datasets.corpus import Prompt
from ...features.groups.hashed_ngrams import UNSPACED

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
class Material:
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
