"""How each claim of Zesch et al. is measured, and when it holds."""

from dataclasses import asdict
from statistics import fmean

from ...evaluation.kappa import FISHER_CLIP, fisher_mean, qwk
from ...support.wording import gap, kappa, listed, span
from ..running.records import ALL_DATA, CorpusRecord
from . import published
from .claims import Measurement, within
from .corpus_statistics import CorpusStatistics, describe
from .curves import mean_or_none
from .evidence import Evidence, needed
from .published import ASAP, POWERGRADING, PURE_CLUSTERS

BOTH_CORPORA = {ASAP: "ASAP", POWERGRADING: "Powergrading"}
LOWER_CLIP = 0.99
NEGLIGIBLE_R = 0.1


def asap_statistics(evidence: Evidence) -> Measurement:
    measured = describe(evidence.corpus(ASAP).prompts)
    return Measurement(_outline(measured), asdict(measured), _matches_table_1(measured, ASAP))


def powergrading_statistics(evidence: Evidence) -> Measurement:
    corpus = evidence.corpus(POWERGRADING)
    measured = describe(corpus.prompts + corpus.excluded)
    misprints = ("answers_sd", "type_token_ratio_sd")
    return Measurement(
        _outline(measured),
        asdict(measured),
        _matches_table_1(measured, POWERGRADING, ignored=misprints),
        f"The experiments leave out question 13, which gives {_outline(describe(corpus.prompts))}.",
    )


def rater_agreement(evidence: Evidence) -> Measurement:
    measured = needed(evidence.corpus(POWERGRADING).test_rater_agreement)
    holds = within(measured, published.RATER_AGREEMENT[POWERGRADING], 0.01)
    return Measurement(kappa(measured), {"kappa": measured}, holds)


def all_data_baseline(dataset: str, evidence: Evidence) -> Measurement:
    curve = evidence.curve(dataset, ALL_DATA)
    measured = needed(curve.overall())
    return Measurement(
        kappa(measured),
        {"kappa": measured},
        within(measured, published.ALL_DATA_KAPPA[dataset], 0.02),
        perfect_score_warning(evidence.corpus(dataset), curve.at_largest_sizes()),
    )


def diminishing_returns(evidence: Evidence) -> Measurement:
    gains = needed(evidence.random(ASAP).doubling_gains())
    last, largest = gains[max(gains)], max(gains.values())
    return Measurement(
        f"gains {', '.join(map(gap, gains.values()))}",
        {f"gain_to_{size}": gain for size, gain in gains.items()},
        min(gains.values()) > 0 and last < largest / 2,
    )


def loss_at_128(evidence: Evidence) -> Measurement:
    loss = needed(evidence.random(ASAP).gain(128, 1024))
    return Measurement(f"{kappa(loss)} lost", {"gap": loss}, loss > 0.10)


def spread_of_samples(evidence: Evidence) -> Measurement:
    curves = {dataset: evidence.random(dataset) for dataset in BOTH_CORPORA}
    spreads = {d: needed(c.best.gaps_to(c.worst).get(16)) for d, c in curves.items()}
    text = ", ".join(f"{BOTH_CORPORA[d]} {kappa(spread)}" for d, spread in spreads.items())
    return Measurement(f"best − worst: {text}", spreads, min(spreads.values()) >= 0.40)


def asap_centroids(evidence: Evidence) -> Measurement:
    gaps = needed(evidence.curve(ASAP, "centroids").gaps_to(evidence.random(ASAP)))
    distance = fmean(map(abs, gaps.values()))
    return Measurement(
        f"mean absolute gap {kappa(distance)}",
        {"mean_absolute_gap": distance},
        distance <= 0.03,
        _gaps_by_size("Centroids minus the random mean", gaps),
    )


def powergrading_centroids(evidence: Evidence) -> Measurement:
    centroids = evidence.curve(POWERGRADING, "centroids")
    gaps = needed(centroids.gaps_to(evidence.random(POWERGRADING)))
    mean, peak = fmean(gaps.values()), max(gaps, key=gaps.__getitem__)
    return Measurement(
        f"mean gap {gap(mean)}, largest at size {peak}",
        {"mean_gap": mean, "size_of_largest_gap": peak},
        mean > 0 and peak <= 32,
        _gaps_by_size("Centroids minus the random mean", gaps),
    )


def asap_whole_clusters(evidence: Evidence) -> Measurement:
    clusters, random = evidence.curve(ASAP, "clusters"), evidence.random(ASAP)
    gain, random_gain = needed(clusters.gain(32, 256)), needed(random.gain(32, 256))
    margins = needed(clusters.gaps_to(random.worst))
    below = [size for size, margin in margins.items() if margin < 0]
    return Measurement(
        f"gain {gap(gain)} against random's {gap(random_gain)}; "
        + (f"below the worst at {listed(below)}" if below else "never below the worst"),
        {"gain": gain, "random_gain": random_gain, "least_margin": min(margins.values())},
        gain < random_gain / 2 and bool(below),
    )


def powergrading_whole_clusters(evidence: Evidence) -> Measurement:
    clusters = evidence.curve(POWERGRADING, "clusters")
    gaps = clusters.gaps_to(evidence.curve(POWERGRADING, "centroids"))
    small = {size: needed(gaps.get(size)) for size in (8, 16, 32)}
    mean = fmean(small.values())
    remark = _gaps_by_size("Whole clusters minus centroids", small)
    return Measurement(f"mean gap {gap(mean)}", {"mean_gap": mean}, mean > 0.01, remark)


def pure_clusters(reading: str, evidence: Evidence) -> Measurement:
    gaps = {dataset: _pure_cluster_gap(evidence, dataset, reading, 1) for dataset in BOTH_CORPORA}
    return Measurement(f"mean gap: {_by_corpus(gaps)}", gaps, min(gaps.values()) > 0.05)


def exchange_rates(reading: str, evidence: Evidence) -> Measurement:
    two, four = (
        {dataset: _pure_cluster_gap(evidence, dataset, reading, rate) for dataset in BOTH_CORPORA}
        for rate in (2, 4)
    )
    return Measurement(
        f"at 2:1 {_by_corpus(two)}; at 4:1 {_by_corpus(four)}",
        {f"{d}_at_{rate}": gaps[d] for rate, gaps in ((2, two), (4, four)) for d in gaps},
        two[ASAP] > 0 > four[ASAP] and two[POWERGRADING] > 0 and four[POWERGRADING] > 0,
    )


def lexical_variety(evidence: Evidence) -> Measurement:
    means, signs = {}, []
    for dataset, title in BOTH_CORPORA.items():
        cells = evidence.random(dataset).cells.get(16, {}).values()
        found = [c.variety_correlation for c in cells if c.variety_correlation is not None]
        means[dataset] = needed(mean_or_none(found))
        signs.append(f"{sum(r > 0 for r in found)} of {len(found)} on {title}")
    remark = f"Prompts with a positive r: {listed(signs)}."
    if weak := [BOTH_CORPORA[dataset] for dataset, r in means.items() if abs(r) < NEGLIGIBLE_R]:
        remark += (
            f" The rule asks only for a sign: on {listed(weak)} the mean is within "
            f"{kappa(NEGLIGIBLE_R, 1)} of zero, so word types tell little about a sample."
        )
    return Measurement(f"mean r: {_by_corpus(means)}", means, min(means.values()) > 0, remark)


def centroids_floor(evidence: Evidence) -> Measurement:
    margins = {}
    for dataset in BOTH_CORPORA:
        gaps = evidence.curve(dataset, "centroids").gaps_to(evidence.random(dataset).worst)
        margins[dataset] = min(needed(gaps).values())
    return Measurement(f"least margin: {_by_corpus(margins)}", margins, min(margins.values()) > 0)


def perfect_score_warning(corpus: CorpusRecord, kappas: dict[str, float]) -> str | None:
    """Fisher's z is steep near 1, so a prompt without errors can sway the whole mean."""
    perfect = [p for p in corpus.prompts if kappas.get(p.id, 0) > FISHER_CLIP and p.test_scores]
    if not perfect or len(kappas) < 2:
        return None
    scores = perfect[0].test_scores
    one_error = [abs(scores[0] - 1), *scores[1:]]
    with_error = fisher_mean(list((kappas | {perfect[0].id: qwk(scores, one_error)}).values()))
    lower_clip = fisher_mean([min(value, LOWER_CLIP) for value in kappas.values()])
    return (
        f"{corpus.title}'s mean of {kappa(fisher_mean(list(kappas.values())))} is fragile, because "
        f"prompt {perfect[0].id} scores 1.0 and Fisher's z is steep there. One error on that "
        f"prompt would make it {kappa(with_error)}; clipping at {kappa(LOWER_CLIP, 2)} instead of "
        f"{kappa(FISHER_CLIP)} would make it {kappa(lower_clip)}."
    )


def _pure_cluster_gap(evidence: Evidence, dataset: str, reading: str, rate: int) -> float:
    pure = evidence.curve(dataset, PURE_CLUSTERS[reading])
    return needed(pure.mean_gap_to(evidence.random(dataset), rate))


def _matches_table_1(
    measured: CorpusStatistics, dataset: str, ignored: tuple[str, ...] = ()
) -> bool:
    expected = asdict(published.ZESCH_TABLE_1[dataset])
    return all(
        within(value, expected[name], 0.005 if name.startswith("type_token") else 1)
        for name, value in asdict(measured).items()
        if name not in ignored
    )


def _outline(corpus: CorpusStatistics) -> str:
    return (
        f"{corpus.items} items, {span([corpus.fewest_classes, corpus.most_classes])} classes, "
        f"{corpus.answers:,.0f} ± {corpus.answers_sd:.0f} answers, "
        f"{corpus.tokens:.1f} ± {corpus.tokens_sd:.1f} tokens, "
        f"type/token {kappa(corpus.type_token_ratio)} ± {kappa(corpus.type_token_ratio_sd)}"
    )


def _by_corpus(gaps: dict[str, float]) -> str:
    return ", ".join(f"{BOTH_CORPORA[dataset]} {gap(value)}" for dataset, value in gaps.items())


def _gaps_by_size(subject: str, gaps: dict[int, float]) -> str:
    return f"{subject}: {', '.join(f'{gap(value)} at {size}' for size, value in gaps.items())}."
