"""The papers, their claims in order, and their fits."""

from collections.abc import Mapping, Sequence
from itertools import product

from ...datasets.corpus import Corpus
from ..fitting import Batch
from ..records import ALL_DATA
from .heilman_madnani import claims as heilman_madnani_claims
from .heilman_madnani.protocol import HEILMAN_MADNANI
from .paper import Budget
from .zesch import claims as zesch_claims
from .zesch.protocol import ZESCH

PAPERS = {paper.protocol: paper for paper in (ZESCH, HEILMAN_MADNANI)}

CLAIMS = [
    *sorted(zesch_claims.CLAIMS, key=lambda claim: (int(claim.id[1:]), claim.reading == "code")),
    *heilman_madnani_claims.CLAIMS,
]


def plan_papers(
    corpora_by_paper: Mapping[str, Sequence[Corpus]], backends: Sequence[str], budget: Budget
) -> list[Batch]:
    batches: list[Batch] = []
    for paper, corpora in corpora_by_paper.items():
        for corpus in corpora:
            for prompt, backend in product(corpus.prompts, backends):
                names = paper, corpus.name, prompt.id, paper, backend, ALL_DATA
                whole = Batch(*names, len(prompt.train), [0], kept=budget.slow_repeats or 3)
                batches += PAPERS[paper].plan(whole, budget)
    return batches
