"""A simulated grader: a strategy's only way to human scores, and the one who keeps count."""

import numpy as np

from shortscore.support.arrays import IntArray
from shortscore.support.errors import ShortscoreError

DRAWS_AT_ONCE = 64
MAX_DRAWS = 64_000


class Grader:
    def __init__(self, scores: IntArray) -> None:
        self._scores = scores
        self._revealed = np.zeros(len(scores), dtype=bool)
        self.decisions = 0

    def grade(self, rows: IntArray) -> IntArray:
        """The human scores of these answers, at one decision each."""
        self.decisions += len(rows)
        return self.look_up(rows)

    def grade_cluster(self, rows: IntArray) -> tuple[int, float]:
        """The majority's score, the lowest of equals, and its share: one decision."""
        self.decisions += 1
        counts = np.bincount(self._scores[rows])
        return int(counts.argmax()), float(counts.max() / len(rows))

    def look_up(self, rows: IntArray) -> IntArray:
        """Scores at no cost, as the authors' code takes them. `human_labels` shows the leak."""
        self._revealed[rows] = True
        return self._scores[rows]

    def class_count(self) -> int:
        """How many different scores the pool has, which Zesch et al. take as known."""
        return int(np.count_nonzero(np.bincount(self._scores)))

    def draw_with_every_class(self, size: int, random: np.random.Generator) -> IntArray:
        """Rows drawn evenly from all the samples that hold every score of the pool."""
        totals = np.bincount(self._scores)
        classes = np.flatnonzero(totals)
        # Only the counts by class decide whether a draw is kept, so only they are drawn again.
        for attempt in range(MAX_DRAWS // DRAWS_AT_ONCE if size >= len(classes) else 0):
            tries = DRAWS_AT_ONCE if attempt else 1
            counts = random.multivariate_hypergeometric(totals[classes], size, size=tries)
            complete = counts[counts.all(axis=1)]
            if len(complete):
                parts = [
                    np.flatnonzero(self._scores == score)[random.choice(totals[score], n, False)]
                    for score, n in zip(classes, complete[0], strict=True)
                ]
                return np.sort(np.concatenate(parts))
        raise ShortscoreError(
            f"No random sample of {size} answers held all {len(classes)} scores. "
            "Use larger --sizes, or the strategy random."
        )

    def human_labels(self, rows: IntArray, labels: IntArray) -> int:
        """How many different answers are trained on under their own, revealed, human score."""
        own = np.zeros(len(self._scores), dtype=bool)
        own[rows[labels == self._scores[rows]]] = True
        return int(np.count_nonzero(own & self._revealed))
