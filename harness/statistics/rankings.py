"""Several comparisons of the same systems, as on several corpora: do their rankings agree?"""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from .comparison import Comparison


def mean_order(comparisons: Sequence[Comparison]) -> list[str]:
    """By mean rank, since the measures of different corpora need not be on one scale."""
    systems = dict.fromkeys(system for each in comparisons for system in each.ranking)
    return sorted(
        systems, key=lambda s: fmean(c.ranking.index(s) for c in comparisons if s in c.ranking)
    )


def swaps(comparisons: Sequence[Comparison]) -> dict[tuple[str, str], tuple[int, int]]:
    """Pairs, with the positions of comparisons where the first is clearly ahead, and behind."""
    found = {}
    for pair in combinations(mean_order(comparisons), 2):
        leads = [c.clear_lead(*pair) if set(pair) <= set(c.ranking) else 0 for c in comparisons]
        if 1 in leads and -1 in leads:
            found[pair] = leads.index(1), leads.index(-1)
    return found
