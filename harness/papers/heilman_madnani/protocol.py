"""The experiment of Heilman & Madnani, and the SVRs that their text leaves open."""

from collections.abc import Iterator
from dataclasses import replace

from ...protocols import FAST_BACKEND, Budget, Paper, first_few, is_in, sampled
from ...running.fitting import Batch

ASAP = "asap"  # the only one of the paper's corpora that is public
SVR, RANDOM = "svr", "random"
TODAYS_DEFAULT, WIDE_GRID = "svr:gamma=scale", "svr:grid=wide"
SVR_VARIANTS = ("svr:kernel=linear", TODAYS_DEFAULT, "svr:rescale=true", WIDE_GRID)


def _plan(whole: Batch, budget: Budget) -> Iterator[Batch]:
    if whole.backend not in (SVR, FAST_BACKEND) and not is_in(budget.slow_prompts, whole):
        return
    first = budget.first_size or HEILMAN_MADNANI.sizes[0]
    sizes = [size for n in range(20) if (size := first * 2**n) < whole.size]
    runs_all = whole.backend in (SVR, FAST_BACKEND) or budget.shared is None
    yield whole
    samples = sampled(whole, RANDOM, sizes, budget.replications or HEILMAN_MADNANI.repeats)
    yield from samples if runs_all else first_few(samples, budget)
    has_variants = whole.backend == SVR and whole.dataset in (ASAP, "sample")
    if has_variants and is_in(budget.variant_prompts, whole):
        sizes = [size for size in sizes if size <= budget.largest_variant]
        for variant in SVR_VARIANTS:
            yield from sampled(replace(whole, backend=variant), RANDOM, sizes, budget.variants)


HEILMAN_MADNANI = Paper(
    protocol="heilman-madnani",
    citation="Heilman & Madnani 2015",
    title="The Impact of Training Data on Automated Short Answer Scoring Performance",
    corpora=(ASAP, "powergrading", "asap-de"),
    backend=SVR,
    random_strategy=RANDOM,
    repeats=20,
    sizes=(100, 200, 400, 800, 1600),
    samples_whole_pool=False,
    plan=_plan,
)
