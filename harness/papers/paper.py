"""What a paper's protocol is: a list of fits, of which a budget sets how much is run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...datasets.corpus import Corpus, Prompt
from ..fitting import Batch
from ..records import ALL_DATA

DEFAULT_BACKENDS = ("smo", "weka-smo", "svr", "linear-svc")
FAST_BACKEND = "smo"
LARGE, LARGE_REPEATS = 500, 2

Subset = Mapping[str, Sequence[str]] | None  # prompts by corpus; None is all of them


@dataclass(frozen=True)
class Budget:
    """Counts of repeats, and the prompts that slow work is limited to."""

    random_all_classes: int | None = None  # on smo; None is as many as in the paper
    random_as_coded: int = 500  # on smo
    replications: int | None = None  # on svr; likewise
    shared: int | None = None  # on the other backends; None is as many as on the deciding one
    variants: int = 20  # of SVR's variants
    slow_prompts: Subset = None
    slow_cluster_prompts: Subset = None
    variant_prompts: Subset = None
    largest_variant: int = 1600
    first_size: int | None = None  # in place of Heilman & Madnani's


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


@dataclass(frozen=True)
class Paper:
    """A paper's set-up. Its protocol has a feature preset of the same name."""

    protocol: str
    citation: str
    title: str
    corpora: tuple[str, ...]
    backend: str  # the one that runs all of the protocol
    random_strategy: str
    repeats: int
    sizes: tuple[int, ...]
    samples_whole_pool: bool  # whether a size may equal the pool's
    plan: Callable[[Batch, Budget], Iterator[Batch]]  # a prompt's fits, from that on all data
    as_coded: Mapping[str, str] = field(default_factory=dict)  # strategies in the authors' code

    def sizes_for(self, pool: int) -> list[int]:
        return [s for s in self.sizes if s < pool or (s == pool and self.samples_whole_pool)]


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


def first_few(batches: list[Batch], budget: Budget) -> list[Batch]:
    """Large samples cost a slow backend most, and vary least."""
    few = [replace(batch, repeats=batch.repeats[: budget.shared]) for batch in batches]
    return [replace(b, repeats=b.repeats[:LARGE_REPEATS]) if b.size >= LARGE else b for b in few]


def is_in(subset: Subset, batch: Batch) -> bool:
    return subset is None or batch.prompt in subset.get(batch.dataset, ())
