"""Z6 to Z8 and Z15: how random samples differ, by their size and among themselves."""

from ....support.wording import gap, kappa, listed
from ...claims.definition import Claims, Measurement
from ...claims.evidence import Evidence, needed
from ...statistics.curves import mean_or_none
from .baseline_claims import OTHER_FEATURES
from .protocol import ASAP, POWERGRADING, ZESCH

CLAIMS = Claims(ZESCH)
BOTH_CORPORA = {ASAP: "ASAP", POWERGRADING: "Powergrading"}
NEGLIGIBLE_R = 0.1


@CLAIMS.add(
    "Z6",
    "Figure 2",
    "Doubling the sample on ASAP",
    published="always helps, with diminishing returns",
    rule="every gain above 0, the last under half the largest",
    likely_cause=OTHER_FEATURES,
)
def diminishing_returns(evidence: Evidence) -> Measurement:
    gains = needed(evidence.random(ASAP).doubling_gains())
    last, largest = gains[max(gains)], max(gains.values())
    return Measurement(
        f"gains {', '.join(map(gap, gains.values()))}",
        {f"gain_to_{size}": gain for size, gain in gains.items()},
        min(gains.values()) > 0 and last < largest / 2,
    )


@CLAIMS.add(
    "Z7",
    "Figure 2",
    "128 against 1,024 answers on ASAP",
    published="over .10 lost",
    rule="a gap above .10",
    likely_cause=OTHER_FEATURES,
)
def loss_at_128(evidence: Evidence) -> Measurement:
    loss = needed(evidence.random(ASAP).gain(128, 1024))
    return Measurement(f"{kappa(loss)} lost", {"gap": loss}, loss > 0.10)


@CLAIMS.add(
    "Z8",
    "Figure 2",
    "Which answers are graded",
    published="matters enormously",
    rule="best − worst at size 16 is at least .40 on both corpora",
    likely_cause="The best and the worst sample move apart as more samples are drawn.",
)
def spread_of_samples(evidence: Evidence) -> Measurement:
    curves = {dataset: evidence.random(dataset) for dataset in BOTH_CORPORA}
    spreads = {d: needed(c.best.gaps_to(c.worst).get(16)) for d, c in curves.items()}
    text = ", ".join(f"{BOTH_CORPORA[d]} {kappa(spread)}" for d, spread in spreads.items())
    return Measurement(f"best − worst: {text}", spreads, min(spreads.values()) >= 0.40)


@CLAIMS.add(
    "Z15",
    "Section 4",
    "Lexical variety",
    published="separates good samples from bad",
    rule="at size 16, word types and kappa correlate positively, averaged over prompts, "
    "on both corpora",
    likely_cause="The authors judged variety by looking at samples. A count of word types "
    "also grows with long, unusual answers, which need not help the learner.",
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
    return Measurement(f"mean r: {by_corpus(means)}", means, min(means.values()) > 0, remark)


def by_corpus(gaps: dict[str, float]) -> str:
    return ", ".join(f"{BOTH_CORPORA[dataset]} {gap(value)}" for dataset, value in gaps.items())
