"""As many answers as a benchmark wants, spliced from halves of a real prompt's."""

import numpy as np

from shortscore import Answer


def spliced(answers, count):
    words = [answer.text.split() for answer in answers]
    pairs = np.random.default_rng(0).integers(len(answers), size=(count, 2))
    return [
        Answer(
            str(number),
            " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :]),
            (answers[a].score + answers[b].score + number % 2) // 2,
        )
        for number, (a, b) in enumerate(pairs)
    ]
