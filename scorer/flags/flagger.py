"""Which answers a person must read, however sure their scores are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...support.arrays import BoolArray, FloatArray, IntArray, blocks, evenly_spaced
from . import gaming
from .gaming import UsualWriting, learn_usual_writing
from .words import Words, places, words_of

COPIED = "copied from the question"
JUMBLED = "has a list of words, or words out of order"
OFF_SUBJECT = "may be off the subject, in whole or in part"
UNLIKE = "unlike any graded answer"

LEARNED_ANSWERS, JUDGED_ANSWERS = 3000, 500  # enough to learn from, and to judge a file by
BLOCK_CHARACTERS = 500_000
NO_CREDIT_FROM = 0.8  # the chance of the lowest score from which gaming has gained nothing
COPIED_SHARE, COPIED_PAIRS = 0.9, 4
FOREIGN_SHARE, FOREIGN_ERRORS = 0.5, 3.0  # of the usual familiarity; standard errors below it


@dataclass(frozen=True)
class Flagger:
    usual: UsualWriting
    question_pairs: IntArray
    unlike_below: float

    def reasons(self, texts: Sequence[str], chances: FloatArray, likeness: FloatArray) -> list[str]:
        """For each answer, why a person must read it, or else ""."""
        parts = [texts[block] for block in blocks(list(map(len, texts)), BLOCK_CHARACTERS)]
        copied, jumbled, off_subject = np.hstack([self._found(words_of(p)) for p in parts or [()]])
        credited = chances[:, 0] < NO_CREDIT_FROM
        found = {
            COPIED: copied & credited,
            JUMBLED: jumbled & credited,
            OFF_SUBJECT: off_subject,
            UNLIKE: (likeness < self.unlike_below) & credited,
            "": np.ones(len(texts), bool),
        }
        reasons = list(found)
        return [reasons[first] for first in np.argmax(list(found.values()), axis=0).tolist()]

    def is_foreign(self, texts: Sequence[str]) -> bool:
        """Whether the answers as a whole are unlike those that were learned from."""
        usual, learned = self.usual, len(self.usual.usage.answers)
        words = words_of([texts[row] for row in evenly_spaced(len(texts), JUDGED_ANSWERS)])
        found = gaming.familiarity(usual.usage.count(words))[words.sizes > 1]
        if not len(found) or not learned:
            return False
        error = usual.familiarity_sd * np.sqrt(1 / len(found) + 1 / learned)
        shortfall = max((1 - FOREIGN_SHARE) * usual.familiarity, FOREIGN_ERRORS * error)
        return bool(found.mean() < usual.familiarity - shortfall)

    def _found(self, words: Words) -> BoolArray:
        usual, pairs = self.usual, words.sizes - 2
        counted = usual.usage.count(words)
        quoted = words.sums(places(words.pairs, self.question_pairs) > 0)
        return np.array(
            [
                (pairs >= COPIED_PAIRS) & (quoted >= COPIED_SHARE * pairs),
                gaming.disorder(counted, usual.affinities, usual.usage) > usual.most_disorder,
                gaming.straying(counted, usual.new_pairs, usual.usage) > usual.most_straying,
            ]
        )


def learn_flagger(
    texts: Sequence[str],
    levels: IntArray,
    question: str,
    references: Sequence[str],
    unlike_below: float,
) -> Flagger:
    """From a class's written answers. A level is -1 where the answer is not graded."""
    rows = evenly_spaced(len(texts), LEARNED_ANSWERS)
    words = words_of([question, *references, *(texts[row] for row in rows)])
    answers = np.arange(len(words.starts)) > len(references)
    vouched = ~answers
    vouched[answers] = levels[rows] > 0
    question_pairs = np.unique(words.pairs[2 : words.sizes[0]])
    return Flagger(learn_usual_writing(words, answers, vouched), question_pairs, unlike_below)
