"""A comparison in words: which system is better, by how much, how surely, and at what cost."""

from ...harness.comparison.bootstrap import ENOUGH_PROMPTS, LEVEL, Gap
from ...harness.comparison.comparison import Comparison
from ...harness.papers.catalog import PAPERS
from ...harness.running.records import ALL_DATA
from ...harness.statistics.fits import WHOLE_POOL
from ...support import wording
from ...support.wording import counted, duration, kappa, listed, span
from ..document import Conclusion
from .curve_parts import capitalized, step_name
from .grades_saved import savings

SIMILAR_TIME = 1.2  # a smaller ratio is within the noise of a busy machine


def id_of(comparison: Comparison) -> str:
    which = comparison.protocol if comparison.protocol in PAPERS else comparison.setting
    return f"{comparison.corpus.name}-{'strategies-' * (comparison.across == 'strategy')}{which}"


def title_of(comparison: Comparison) -> str:
    if comparison.protocol in PAPERS:
        return f"{comparison.corpus.title}, after {PAPERS[comparison.protocol].citation}"
    if comparison.across == "strategy":
        return f"{comparison.corpus.title}, strategies for {comparison.setting}"
    strategy = "all data" if comparison.setting == ALL_DATA else comparison.setting
    return f"{comparison.corpus.title}, {strategy}"


def conclusion(comparison: Comparison) -> Conclusion:
    return Conclusion(title_of(comparison), _outcome(comparison), _basis(comparison))


def _outcome(comparison: Comparison) -> str:
    """The two leaders, then how the others stand to the first."""
    if len(comparison.ranking) < 2:
        return " ".join([verdict(comparison), *savings(comparison)])
    best, second, *others = comparison.ranking
    sentences = [verdict(comparison), *_unscored(comparison, best, second), *savings(comparison)]
    if comparison.across == "backend":
        sentences.append(_cost(comparison, best, second))
    gaps = {system: comparison.gap(best, system) for system in others}
    for heading, is_clear in (("Clearly behind", True), ("Not clearly behind", False)):
        if named := [
            f"{s} (by {kappa(abs(g.value))})" for s, g in gaps.items() if g.is_clear == is_clear
        ]:
            sentences.append(f"{heading} {best}: {listed(named)}.")
    return " ".join(filter(None, [*sentences, _reversals(comparison, best, second)]))


def _basis(comparison: Comparison) -> str:
    """What the outcome rests on, and so how far it reaches."""
    paired, sentences = comparison.paired, []
    prompts = len(paired.prompts)
    if steps := comparison.shared_steps:
        fits = int(paired.present[:, [paired.steps.index(step) for step in steps]].sum())
        sentences.append(
            f"{capitalized(comparison.metric.name)} is the mean over {_steps_text(steps)}, from "
            f"{counted(fits, 'shared fit')} on {counted(prompts, 'prompt')}."
        )
    sentences.append(
        "Intervals resample whole prompts, so they speak of other prompts like these."
        if comparison.bootstrap.resamples_prompts
        else f"With fewer than {ENOUGH_PROMPTS} prompts, intervals resample test answers and "
        f"samples, and speak of {'this prompt' if prompts == 1 else 'these prompts'} only."
    )
    sentences.append(
        "Times are for fitting and predicting, without preparing a prompt."
        if comparison.across == "backend"
        else "Grading a whole cluster counts as one grade."
    )
    features = {system: comparison.features(system) for system in comparison.systems}
    if len(set(features.values())) > 1:
        used = listed(f"{system} used {name}" for system, name in features.items())
        sentences.append(f"The features differ too: {used}.")
    for system, count in comparison.failures.items():
        failed = f"{system} failed on {counted(count, 'fit')}"
        sentences.append(
            f"{failed}, left out here for every {comparison.across}."
            if system in comparison.systems
            else f"{failed} and is not compared."
        )
    if unranked := [system for system in comparison.systems if system not in comparison.ranking]:
        sentences.append(f"Without a value at those sizes, and so not ranked: {listed(unranked)}.")
    return " ".join(sentences)


def verdict(comparison: Comparison) -> str:
    """Which of the two leaders is better, in one sentence."""
    name = comparison.metric.name
    if len(comparison.ranking) < 2:
        return f"{listed(comparison.systems)} have no size at which to compare their {name}."
    best, second = comparison.ranking[:2]
    own, other = (kappa(comparison.value(system)) for system in (best, second))
    gap = comparison.gap(best, second)
    if comparison.identical_share(best, second) == 1 and not round(gap.value, 3):
        return f"{best} and {second} make the same predictions: {name} {own}."
    amount = kappa(abs(gap.value)) if round(gap.value, 3) else "less than .001"
    lead = f"{amount} {name} ({own} against {other}; {_interval(gap)})"
    if gap.is_clear:
        return f"{best} is better than {second} by {lead}."
    return f"Neither {best} nor {second} is clearly better: {best} leads by {lead}."


def _interval(gap: Gap) -> str:
    if gap.low is None or gap.high is None:
        return "too few test answers for an interval"
    return f"{LEVEL:.0%} interval {wording.gap(gap.low)} to {wording.gap(gap.high)}"


def _unscored(comparison: Comparison, best: str, second: str) -> list[str]:
    """Leaving out the hard answers would flatter a system."""
    left_out = [s for s in (best, second) if comparison.fits.filter(system=s)["unscored"].sum()]
    if not left_out:
        return []
    gap = comparison.gap_where_both_scored(best, second)
    if gap is None:
        return ["But there is no answer that both scored."]
    return [
        f"But {listed(left_out)} left answers unscored: on those that both scored, {best} minus "
        f"{second} is {wording.gap(gap)}."
    ]


def _cost(comparison: Comparison, best: str, second: str) -> str:
    own, other = comparison.seconds(best), comparison.seconds(second)
    if not own or not other:  # it ran elsewhere
        return ""
    times = f"{duration(own)} a fit against {duration(other)}"
    faster, slower = sorted([own, other])
    if slower / faster < SIMILAR_TIME:
        return f"They take about as long: {times}."
    ratio = f"{slower / faster:,.{1 if slower / faster < 10 else 0}f}"
    if own < other:
        return f"{best} is {ratio} times as fast: {times}."
    return f"{best} takes {ratio} times as long: {times}."


def _reversals(comparison: Comparison, best: str, second: str) -> str:
    """A mean over sizes would hide curves that cross."""
    gaps = {step: comparison.gap(best, second, step) for step in comparison.shared_steps}
    sign = comparison.metric.sign
    behind = [
        step_name(step) for step, gap in gaps.items() if gap.is_clear and sign * gap.value < 0
    ]
    return f"The size matters: {second} is clearly ahead at {listed(behind)}." if behind else ""


def _steps_text(steps: list[int]) -> str:
    sizes = [step for step in steps if step != WHOLE_POOL]
    parts = [f"{counted(len(sizes), 'size')} ({span(sizes)})"] if sizes else []
    return listed(parts + ["the fits on all data"] * (WHOLE_POOL in steps))
