"""A simulated grader: a strategy's only way to human scores, and the one who keeps count."""

from copy import copy

import numpy as np

from ..support.arrays import IntArray
from ..support.messages import ShortscoreError

DRAWS_AT_ONCE = 64
MAX_DRAWS = 64_000


class Grader:
    def __init__(self, scores: IntArray) -> None:
        self._scores = scores
        self._by_class = [np.flatnonzero(scores == score) for score in np.unique(scores)]
        self._revealed = np.zeros(len(scores), dtype=bool)
        self.decisions = 0

    def anew(self) -> "Grader":
        """The same grader, before any decision."""
        fresh = copy(self)
        fresh._revealed, fresh.decisions = np.zeros_like(self._revealed), 0
        return fresh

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
        return len(self._by_class)

    def draw_with_every_class(self, size: int, random: np.random.Generator) -> IntArray:
        """Rows drawn evenly from all the samples that hold every score of the pool."""
        totals = [len(rows) for rows in self._by_class]
        # Only the counts by class decide whether a draw is kept, so only they are drawn again.
        for attempt in range(MAX_DRAWS // DRAWS_AT_ONCE if size >= len(totals) else 0):
            tries = DRAWS_AT_ONCE if attempt else 1
            counts = random.multivariate_hypergeometric(totals, size, size=tries)
            complete = counts[counts.all(axis=1)]
            if len(complete):
                parts = [
                    rows[random.choice(len(rows), count, replace=False)]
                    for rows, count in zip(self._by_class, complete[0], strict=True)
                ]
                return np.sort(np.concatenate(parts))
        raise ShortscoreError(
            f"No random sample of {size} answers held all {len(totals)} scores. "
            "Use larger --sizes, or the strategy random."
        )

    def human_labels(self, rows: IntArray, labels: IntArray) -> int:
        """How many different answers are trained on under their own, revealed, human score."""
        own = np.zeros(len(self._scores), dtype=bool)
        own[rows[labels == self._scores[rows]]] = True
        return int(np.count_nonzero(own & self._revealed))
