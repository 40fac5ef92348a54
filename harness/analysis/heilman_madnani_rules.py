"""How each claim of Heilman & Madnani is measured, and when it holds."""

from itertools import pairwise
from statistics import fmean, pstdev

from ...support.wording import gap, kappa
from ..running.records import ALL_DATA, CorpusRecord
from . import kappa_regression, published
from .claims import Measurement, within
from .corpus_statistics import length_range, score_ranges
from .evidence import Evidence, NotMeasuredError, needed
from .kappa_regression import Observation
from .published import ASAP, HEILMAN_MADNANI, HEILMAN_MADNANI_TABLE_2
from .results import View


def asap_statistics(evidence: Evidence) -> Measurement:
    prompts = evidence.corpus(ASAP).prompts
    fewest, most = length_range(prompts)
    words = [prompt.mean_words for prompt in prompts]
    expected = published.HEILMAN_MADNANI_TABLE_1["ASAP"]
    return Measurement(
        f"{len(prompts)} prompts, scores {score_ranges(prompts)}, {fewest:.1f}–{most:.1f} tokens",
        {"prompts": len(prompts), "fewest_tokens": fewest, "most_tokens": most},
        within(fewest, expected.fewest_words, 3) and within(most, expected.most_words, 3),
        "The paper does not say how it counted words, but its word features include punctuation. "
        f"Split at white space instead, the range is {min(words):.1f}–{max(words):.1f}.",
    )


def mean_kappas(evidence: Evidence) -> Measurement:
    curve = evidence.random(ASAP)
    means = {size: fmean(curve.by_prompt(size).values()) for size in curve.sizes}
    return Measurement(
        f"ASAP alone: {', '.join(map(kappa, means.values()))}",
        {f"mean_at_{size}": mean for size, mean in means.items()},
        holds=None,
    )


def prompts_within_range(evidence: Evidence) -> Measurement:
    cells = [c for c in evidence.random(ASAP).each_cell() if c[0] in HEILMAN_MADNANI_TABLE_2]
    if not cells:
        raise NotMeasuredError
    outside = []
    for size, prompt, cell in cells:
        row = HEILMAN_MADNANI_TABLE_2[size]
        nearest = min(max(cell.mean, row.minimum), row.maximum)
        if not within(cell.mean, nearest, 0.02):
            outside.append(f"prompt {prompt} at {size} ({kappa(cell.mean)}, not {kappa(nearest)})")
    return Measurement(
        f"{len(cells) - len(outside)} of {len(cells)} points inside",
        {"points": len(cells), "outside": len(outside)},
        not outside,
        f"Outside, with the nearer limit: {'; '.join(outside)}." if outside else None,
    )


def gain_per_doubling(evidence: Evidence) -> Measurement:
    gains = needed(evidence.random(ASAP).doubling_gains())
    return Measurement(
        f"gains {', '.join(map(gap, gains.values()))}",
        {f"gain_to_{size}": gain for size, gain in gains.items()},
        all(within(gain, min(max(gain, 0.02), 0.05), 0.005) for gain in gains.values()),
    )


def correlates_of_kappa(evidence: Evidence) -> Measurement:
    curves = evidence.random(ASAP), evidence.curve(ASAP, ALL_DATA)
    found = kappa_regression.correlations(kappa_regression.observe(evidence.corpus(ASAP), *curves))
    values = {name: needed(r) for name, r in found.items()}
    size, smallest_class, length, levels = values.values()
    return Measurement(
        f"size {gap(size)}, smallest class {gap(smallest_class)}, "
        f"length {gap(length)}, levels {gap(levels)}",
        values,
        size > smallest_class > -length > abs(levels) and abs(levels) <= 0.2,
    )


def prediction_errors(evidence: Evidence) -> Measurement:
    asap = observations(evidence.view, [evidence.corpus(ASAP)])
    by_prompt = needed(kappa_regression.errors_with_prompts_held_out(asap))
    text, values = f"MAE {kappa(by_prompt.mae)} by ASAP prompt", {"mae_by_prompt": by_prompt.mae}
    everything = observations(evidence.view, evidence.view.corpora)
    for dataset, errors in kappa_regression.errors_by_held_out_corpus(everything).items():
        text += f", {kappa(errors.mae)} on {evidence.corpus(dataset).title}"
        values[f"mae_on_{dataset}"] = errors.mae
    return Measurement(text, values, holds=None)


def consistency_of_gain(evidence: Evidence) -> Measurement:
    curve = evidence.random(ASAP)
    gains = []
    for prompt in evidence.corpus(ASAP).prompts:
        kappas = curve.of_prompt(prompt.id)
        if steps := [kappas[b] - kappas[a] for a, b in pairwise(kappas) if b == 2 * a]:
            gains.append(fmean(steps))
    if len(gains) < 2:
        raise NotMeasuredError
    mean, sd = fmean(gains), pstdev(gains)
    return Measurement(
        f"mean gain {kappa(mean)}, SD {kappa(sd)}", {"mean": mean, "sd": sd}, sd < mean / 2
    )


def observations(view: View, corpora: list[CorpusRecord]) -> list[Observation]:
    """The paper's data points: every prompt at every size, the whole pool included."""
    strategies = HEILMAN_MADNANI.random_strategy, ALL_DATA
    return [
        observation
        for corpus in corpora
        for strategy in strategies
        for observation in kappa_regression.observe(corpus, view.curve(corpus.name, strategy))
    ]
