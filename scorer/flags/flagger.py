"""Which answers a person must read, however sure their scores are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...support.arrays import IntArray, blocks, evenly_spaced
from ..process.levels import ScoreChances
from . import gaming
from .gaming import UsualWriting, learn_usual_writing
from .negations import Denials
from .words import Words, places, words_of

COPIED = "copied from the question"
JUMBLED = "has a list of words, or words out of order"
OFF_SUBJECT = "may be off the subject, in whole or in part"
NEGATED = "has a negation that similar answers with credit lack"
RESPELT = "its score rests on taking a word as misspelt"
UNLIKE = "unlike any graded answer"
PICTURE = "has a picture, which the model cannot see"
INDENTED = "has the words of a graded answer, but is indented otherwise"

LEARNED_ANSWERS, JUDGED_ANSWERS = 3000, 500  # enough to learn from, and to judge a file by
BLOCK_CHARACTERS = 500_000
NO_CREDIT_FROM = 0.8  # the chance of the lowest score from which gaming has gained nothing
DENIED_FROM = 0.55  # the same for a negation, which many honest wrong answers have
COPIED_SHARE, COPIED_PAIRS = 0.9, 4
SAME_WORDS_FROM = 0.999  # of likeness; the model reads no white space
FOREIGN_SHARE, FOREIGN_ERRORS = 0.5, 3.0  # of the usual familiarity; standard errors below it


@dataclass(frozen=True)
class Flagger:
    usual: UsualWriting
    question_pairs: IntArray
    unlike_below: float
    denials: Denials | None = None  # a model of format 2 has none

    def reasons(self, texts: Sequence[str], predicted: ScoreChances) -> list[str]:
        """For each answer, why a person must read it, or else ""."""
        parts = blocks(list(map(len, texts)), BLOCK_CHARACTERS)
        found = (r for at in parts for r in self._reasons(words_of(texts[at]), predicted.part(at)))
        unseen = map(unseen_by_model, texts, predicted.likeness.tolist())
        return [first or second for first, second in zip(unseen, found, strict=True)]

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

    def _reasons(self, words: Words, predicted: ScoreChances) -> list[str]:
        usual, pairs = self.usual, words.sizes - 2
        counted = usual.usage.count(words)
        quoted = words.sums(places(words.pairs, self.question_pairs) > 0)
        disorder = gaming.disorder(counted, usual.affinities, usual.usage)
        no_credit = predicted.chances[:, 0]
        credited, denies = no_credit < NO_CREDIT_FROM, np.zeros(len(pairs), bool)
        if self.denials:
            denies = self.denials.found(counted, usual.usage, predicted.nearest_credited)
        found = {
            COPIED: (pairs >= COPIED_PAIRS) & (quoted >= COPIED_SHARE * pairs) & credited,
            JUMBLED: (disorder > usual.most_disorder) & credited,
            OFF_SUBJECT: gaming.straying(counted, usual.new_pairs, usual.usage)
            > usual.most_straying,
            NEGATED: denies & (no_credit < DENIED_FROM),
            RESPELT: predicted.is_respelt,
            UNLIKE: (predicted.likeness < self.unlike_below) & credited,
            "": np.ones(len(pairs), bool),
        }
        reasons = list(found)
        return [reasons[first] for first in np.argmax(list(found.values()), axis=0).tolist()]


def unseen_by_model(key: str, likeness: float) -> str:
    """What an answer holds beside its words. Only an indented answer's key has several lines."""
    if "[picture " in key:
        return PICTURE
    return INDENTED if likeness >= SAME_WORDS_FROM and "\n    " in key else ""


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
