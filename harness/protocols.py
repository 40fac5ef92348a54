"""The papers' protocols as lists of fits. A budget only sets how much of each list is run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..datasets.corpus import Corpus, Prompt
from .running.fitting import Batch
from .running.records import ALL_DATA

ZESCH, HEILMAN_MADNANI = "zesch", "heilman-madnani"
CORPORA_OF = {ZESCH: ("asap", "powergrading"), HEILMAN_MADNANI: ("asap", "powergrading", "asap-de")}
DEFAULT_BACKENDS = ("smo", "weka-smo", "svr", "linear-svc")
FAST_BACKEND = "smo"

ZESCH_SIZES = (8, 16, 32, 64, 128, 256, 512, 1024)
CLUSTER_STRATEGIES = tuple(
    name + reading
    for reading in ("", "-code")
    for name in ("centroids", "clusters", "pure-clusters")
)
LARGE, LARGE_REPEATS = 500, 2
OTHER_PURITIES = (0.6, 0.7, 0.9, 1.0)
SVR_VARIANTS = ("svr:kernel=linear", "svr:gamma=scale", "svr:rescale=true", "svr:grid=wide")

Subset = Mapping[str, Sequence[str]] | None  # prompts by corpus; None is all of them


@dataclass(frozen=True)
class Budget:
    """Counts of repeats, and the prompts that slow work is limited to."""

    random_all_classes: int = 1000  # on smo
    random_as_coded: int = 500  # on smo
    replications: int = 20  # on svr
    shared: int | None = None  # on the other backends; None is as many as on the deciding one
    variants: int = 20  # of SVR's variants
    slow_prompts: Subset = None
    slow_cluster_prompts: Subset = None
    variant_prompts: Subset = None
    largest_variant: int = 1600
    first_size: int = 100  # Heilman & Madnani's


# ASAP 6 has the shortest answers, so it costs least to fit.
_FEW = {"asap": ("6",), "powergrading": ("3", "6"), "asap-de": ("1",)}
BUDGETS = {
    "quick": Budget(20, 20, 2, 1, 1, _FEW, {"powergrading": ("3",)}, _FEW, largest_variant=400),
    "standard": Budget(shared=3, variants=3, slow_cluster_prompts=_FEW, largest_variant=400),
    "paper": Budget(),
}
DEMO_BUDGET = Budget(
    100, 50, 5, 2, 2, slow_cluster_prompts={"sample": ("dissolve",)}, first_size=25
)


def plan_papers(
    corpora_by_paper: Mapping[str, Sequence[Corpus]], backends: Sequence[str], budget: Budget
) -> list[Batch]:
    protocols = {ZESCH: _zesch, HEILMAN_MADNANI: _heilman_madnani}
    return [
        batch
        for paper, corpora in corpora_by_paper.items()
        for corpus in corpora
        for prompt, backend in product(corpus.prompts, backends)
        for batch in protocols[paper](
            all_data(paper, corpus, prompt, paper, backend, budget.shared or 3), budget
        )
    ]


def all_data(
    protocol: str, corpus: Corpus, prompt: Prompt, features: str, backend: str, kept: int
) -> Batch:
    size = len(prompt.train)
    return Batch(protocol, corpus.name, prompt.id, features, backend, ALL_DATA, size, [0], kept)


def sampled(whole: Batch, strategy: str, sizes: Sequence[int], repeats: int) -> list[Batch]:
    """The same fit on samples, at those sizes that the pool allows."""
    return [
        replace(whole, strategy=strategy, size=size, repeats=range(repeats))
        for size in sizes
        if size <= whole.size
    ]


def _zesch(whole: Batch, budget: Budget) -> Iterator[Batch]:
    is_fast = whole.backend == FAST_BACKEND
    if not is_fast and not _within(budget.slow_prompts, whole):
        return
    runs_all = is_fast or budget.shared is None
    yield whole
    repeats = budget.random_all_classes
    samples = sampled(whole, "random-all-classes", ZESCH_SIZES, repeats)
    yield from samples if runs_all else _first_few(samples, budget)
    if is_fast or _within(budget.slow_cluster_prompts, whole):
        for strategy in CLUSTER_STRATEGIES:
            yield from sampled(whole, strategy, ZESCH_SIZES, 1)
    if runs_all:
        yield from sampled(whole, "random", ZESCH_SIZES, budget.random_as_coded)
        for purity in OTHER_PURITIES:
            yield from sampled(whole, f"pure-clusters:purity={purity}", ZESCH_SIZES, 1)
        as_coded = replace(whole, features="zesch-code")
        yield as_coded
        yield from sampled(as_coded, "random-all-classes", ZESCH_SIZES, min(repeats, 20))


def _heilman_madnani(whole: Batch, budget: Budget) -> Iterator[Batch]:
    if whole.backend not in ("svr", FAST_BACKEND) and not _within(budget.slow_prompts, whole):
        return
    sizes = [size for n in range(20) if (size := budget.first_size * 2**n) < whole.size]
    runs_all = whole.backend in ("svr", FAST_BACKEND) or budget.shared is None
    yield whole
    samples = sampled(whole, "random", sizes, budget.replications)
    yield from samples if runs_all else _first_few(samples, budget)
    has_variants = whole.backend == "svr" and whole.dataset in ("asap", "sample")
    if has_variants and _within(budget.variant_prompts, whole):
        sizes = [size for size in sizes if size <= budget.largest_variant]
        for variant in SVR_VARIANTS:
            yield from sampled(replace(whole, backend=variant), "random", sizes, budget.variants)


def _first_few(batches: list[Batch], budget: Budget) -> list[Batch]:
    """Large samples cost a slow backend most, and vary least."""
    few = [replace(batch, repeats=batch.repeats[: budget.shared]) for batch in batches]
    return [replace(b, repeats=b.repeats[:LARGE_REPEATS]) if b.size >= LARGE else b for b in few]


def _within(subset: Subset, batch: Batch) -> bool:
    return subset is None or batch.prompt in subset.get(batch.dataset, ())
