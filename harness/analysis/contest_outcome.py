"""A contest in words: which backend is better, by how much, how surely, and at what cost."""

from ...support import wording
from ...support.wording import counted, duration, kappa, listed, span
from .bootstrap import ENOUGH_PROMPTS, LEVEL, Gap
from .contests import Contest
from .paired_predictions import WHOLE_POOL

SIMILAR_TIME = 1.2  # a smaller ratio is within the noise of a busy machine


def outcome(contest: Contest) -> str:
    """The two leaders, then how the others stand to the first."""
    best, second, *others = contest.ranking
    sentences = [_accuracy(contest, best, second), _cost(contest, best, second)]
    gaps = {backend: contest.gap(best, backend) for backend in others}
    for heading, is_clear in (("Clearly behind", True), ("Not clearly behind", False)):
        if named := [
            f"{b} (by {kappa(g.value)})" for b, g in gaps.items() if g.is_clear == is_clear
        ]:
            sentences.append(f"{heading} {best}: {listed(named)}.")
    return " ".join([*sentences, _reversals(contest, best, second)]).strip()


def basis(contest: Contest) -> str:
    """What the outcome rests on, and so how far it reaches."""
    prompts, fits = len(contest.paired.prompts), int(contest.paired.present.sum())
    sentences = [
        f"Kappa is the mean over {_steps_text(contest.paired.steps)}, from "
        f"{counted(fits, 'shared fit')} on {counted(prompts, 'prompt')}.",
        "Intervals resample whole prompts, so they speak of other prompts like these."
        if contest.bootstrap.resamples_prompts
        else f"With fewer than {ENOUGH_PROMPTS} prompts, intervals resample test answers and "
        f"samples, and speak of {'this prompt' if prompts == 1 else 'these prompts'} only.",
        "Times are for fitting and predicting, without preparing a prompt.",
    ]
    features = {backend: contest.features(backend) for backend in contest.backends}
    if len(set(features.values())) > 1:
        used = listed(f"{backend} used {name}" for backend, name in features.items())
        sentences.append(f"The features differ too: {used}.")
    for backend, count in contest.failures.items():
        sentences.append(
            f"{backend} failed on {counted(count, 'fit')}, left out here for every backend."
            if backend in contest.backends
            else f"{backend} failed on {counted(count, 'fit')} and is not compared."
        )
    return " ".join(sentences)


def _accuracy(contest: Contest, best: str, second: str) -> str:
    if contest.identical_share(best, second) == 1:
        return f"{best} and {second} make the same predictions: kappa {kappa(contest.kappa(best))}."
    gap = contest.gap(best, second)
    values = f"{kappa(contest.kappa(best))} against {kappa(contest.kappa(second))}"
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


def _cost(contest: Contest, best: str, second: str) -> str:
    own, other = contest.seconds(best), contest.seconds(second)
    times = f"{duration(own)} a fit against {duration(other)}"
    faster, slower = sorted([own, other])
    if not faster or slower / faster < SIMILAR_TIME:
        return f"They take about as long: {times}."
    ratio = f"{slower / faster:,.{1 if slower / faster < 10 else 0}f}"
    if own < other:
        return f"{best} is {ratio} times as fast: {times}."
    return f"{best} takes {ratio} times as long: {times}."


def _reversals(contest: Contest, best: str, second: str) -> str:
    """A mean over sizes would hide curves that cross."""
    gaps = {step: contest.gap(best, second, step) for step in contest.paired.steps}
    behind = [step_name(step) for step, gap in gaps.items() if gap.is_clear and gap.value < 0]
    return f"The size matters: {second} is clearly ahead at {listed(behind)}." if behind else ""


def step_name(step: int) -> str:
    return "all data" if step == WHOLE_POOL else f"{step:,}"


def _steps_text(steps: list[int]) -> str:
    sizes = [step for step in steps if step != WHOLE_POOL]
    parts = [f"{counted(len(sizes), 'size')} ({span(sizes)})"] if sizes else []
    return listed(parts + ["the fits on all data"] * (WHOLE_POOL in steps))
