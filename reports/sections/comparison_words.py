"""A comparison in words: which backend is better, by how much, how surely, and at what cost."""

from ...harness.comparison.backends import Comparison
from ...harness.comparison.bootstrap import ENOUGH_PROMPTS, LEVEL, Gap
from ...harness.papers.catalog import PAPERS
from ...harness.running.records import ALL_DATA
from ...harness.statistics.fits import WHOLE_POOL
from ...support import wording
from ...support.wording import counted, duration, kappa, listed, span
from ..document import (
    Conclusion,
)

SIMILAR_TIME = 1.2  # a smaller ratio is within the noise of a busy machine


def id_of(comparison: Comparison) -> str:
    which = comparison.protocol if comparison.protocol in PAPERS else comparison.strategy
    return f"{comparison.corpus.name}-{which}"


def title_of(comparison: Comparison) -> str:
    if comparison.protocol in PAPERS:
        return f"{comparison.corpus.title}, after {PAPERS[comparison.protocol].citation}"
    strategy = "all data" if comparison.strategy == ALL_DATA else comparison.strategy
    return f"{comparison.corpus.title}, {strategy}"


def conclusion(comparison: Comparison) -> Conclusion:
    return Conclusion(title_of(comparison), _outcome(comparison), _basis(comparison))


def _outcome(comparison: Comparison) -> str:
    """The two leaders, then how the others stand to the first."""
    best, second, *others = comparison.ranking
    sentences = [verdict(comparison), _cost(comparison, best, second)]
    gaps = {backend: comparison.gap(best, backend) for backend in others}
    for heading, is_clear in (("Clearly behind", True), ("Not clearly behind", False)):
        if named := [
            f"{b} (by {kappa(g.value)})" for b, g in gaps.items() if g.is_clear == is_clear
        ]:
            sentences.append(f"{heading} {best}: {listed(named)}.")
    return " ".join([*sentences, _reversals(comparison, best, second)]).strip()


def _basis(comparison: Comparison) -> str:
    """What the outcome rests on, and so how far it reaches."""
    prompts, fits = len(comparison.paired.prompts), int(comparison.paired.present.sum())
    sentences = [
        f"Kappa is the mean over {_steps_text(comparison.paired.steps)}, from "
        f"{counted(fits, 'shared fit')} on {counted(prompts, 'prompt')}.",
        "Intervals resample whole prompts, so they speak of other prompts like these."
        if comparison.bootstrap.resamples_prompts
        else f"With fewer than {ENOUGH_PROMPTS} prompts, intervals resample test answers and "
        f"samples, and speak of {'this prompt' if prompts == 1 else 'these prompts'} only.",
        "Times are for fitting and predicting, without preparing a prompt.",
    ]
    features = {backend: comparison.features(backend) for backend in comparison.backends}
    if len(set(features.values())) > 1:
        used = listed(f"{backend} used {name}" for backend, name in features.items())
        sentences.append(f"The features differ too: {used}.")
    for backend, count in comparison.failures.items():
        sentences.append(
            f"{backend} failed on {counted(count, 'fit')}, left out here for every backend."
            if backend in comparison.backends
            else f"{backend} failed on {counted(count, 'fit')} and is not compared."
        )
    return " ".join(sentences)


def verdict(comparison: Comparison) -> str:
    """Which of the two leaders is better, in one sentence."""
    best, second = comparison.ranking[:2]
    if comparison.identical_share(best, second) == 1:
        return (
            f"{best} and {second} make the same predictions: kappa {kappa(comparison.kappa(best))}."
        )
    gap = comparison.gap(best, second)
    values = f"{kappa(comparison.kappa(best))} against {kappa(comparison.kappa(second))}"
    amount = kappa(gap.value) if round(gap.value, 3) else "less than .001"
    if gap.is_clear:
        return f"{best} is better than {second} by {amount} kappa ({values}; {_interval(gap)})."
    return (
        f"Neither {best} nor {second} is clearly better: {best} leads by {amount} kappa "
        f"({values}; {_interval(gap)})."
    )


def _interval(gap: Gap) -> str:
    if gap.low is None or gap.high is None:
        return "too few test answers for an interval"
    return f"{LEVEL:.0%} interval {wording.gap(gap.low)} to {wording.gap(gap.high)}"


def _cost(comparison: Comparison, best: str, second: str) -> str:
    own, other = comparison.seconds(best), comparison.seconds(second)
    times = f"{duration(own)} a fit against {duration(other)}"
    faster, slower = sorted([own, other])
    if not faster or slower / faster < SIMILAR_TIME:
        return f"They take about as long: {times}."
    ratio = f"{slower / faster:,.{1 if slower / faster < 10 else 0}f}"
    if own < other:
        return f"{best} is {ratio} times as fast: {times}."
    return f"{best} takes {ratio} times as long: {times}."


def _reversals(comparison: Comparison, best: str, second: str) -> str:
    """A mean over sizes would hide curves that cross."""
    gaps = {step: comparison.gap(best, second, step) for step in comparison.paired.steps}
    behind = [step_name(step) for step, gap in gaps.items() if gap.is_clear and gap.value < 0]
    return f"The size matters: {second} is clearly ahead at {listed(behind)}." if behind else ""


def step_name(step: int) -> str:
    return "all data" if step == WHOLE_POOL else f"{step:,}"


def _steps_text(steps: list[int]) -> str:
    sizes = [step for step in steps if step != WHOLE_POOL]
    parts = [f"{counted(len(sizes), 'size')} ({span(sizes)})"] if sizes else []
    return listed(parts + ["the fits on all data"] * (WHOLE_POOL in steps))
