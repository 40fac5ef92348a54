"""The fits behind the page of results: the papers' system and ours, on every corpus."""

from dataclasses import dataclass

from shortscore import Corpus
from shortscore.harness.protocols import all_data, sampled
from shortscore.harness.running.fitting import Batch
from shortscore.harness.running.samples import DOUBLING_SIZES

CORPUS_NAMES = ("asap", "powergrading", "beetle", "scientsbank", "asap-de")
EMBEDDED = "hashed+embeddings:default"
LARGE = 256  # from here on, fits are slow and vary little


@dataclass(frozen=True)
class System:
    label: str
    backend: str
    features: str
    strategy: str
    repeats: int
    large_repeats: int = 1


PAPERS_RANDOM = System("papers' system, random", "smo", "zesch", "random", 50, 50)
PAPERS_CENTROIDS = System("papers' system, centroids", "smo", "zesch", "centroids", 8, 8)
PAPERS_COVERAGE = System(
    "papers' system, coverage by embeddings", "smo", "zesch", "coverage:embeddings=default", 8
)
PLAIN = {
    "random": System("gp, random", "gp", "hashed", "random", 20, 3),
    **{
        name: System(f"gp, {name}", "gp", "hashed", name, 8)
        for name in ("centroids", "coverage", "active", "uncertainty")
    },
}
WITH_EMBEDDINGS = {
    "random": System("gp + embeddings, random", "gp", EMBEDDED, "random", 20, 3),
    **{
        name: System(f"gp + embeddings, {name}", "gp", EMBEDDED, f"{name}:embeddings=default", 8)
        for name in ("coverage", "active")
    },
}
SYSTEMS = (
    PAPERS_RANDOM,
    PAPERS_CENTROIDS,
    PAPERS_COVERAGE,
    *PLAIN.values(),
    *WITH_EMBEDDINGS.values(),
)

ABLATED_SIZES = {"asap": 64, "powergrading": 16}
ABLATIONS = tuple(
    System(label, f"gp:{option}=false", EMBEDDED, "random", 20)
    for option, label in (
        ("topics", "the pool's topics"),
        ("prior", "commonness and typicality"),
        ("tuning", "kernel weights from the grades"),
        ("key_terms", "key terms"),
        ("spread", "spreading scores for kappa"),
    )
)


def sizes_of(corpus: Corpus) -> list[int]:
    """Those that every prompt has, so that each point of a curve rests on the same prompts."""
    return [n for n in DOUBLING_SIZES if n <= min(len(prompt.train) for prompt in corpus.prompts)]


def batches_of(corpus: Corpus) -> list[Batch]:
    plan = [(system, sizes_of(corpus)) for system in SYSTEMS]
    if corpus.name in ABLATED_SIZES:
        plan += [(system, [ABLATED_SIZES[corpus.name]]) for system in ABLATIONS]
    batches = []
    for prompt in corpus.prompts:
        for system, sizes in plan:
            whole = all_data("curve", corpus, prompt, system.features, system.backend, kept=50)
            batches += [whole] if system.strategy == "random" else []
            for size in sizes:
                repeats = system.large_repeats if size >= LARGE else system.repeats
                # A pooled kappa draws on so many prompts that fewer repeats do.
                repeats = min(repeats, 4) if corpus.pooled else repeats
                batches += sampled(whole, system.strategy, [size], repeats)
    return batches
