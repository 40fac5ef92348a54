"""Z9 to Z14 and Z16: grading centroids, whole clusters and pure clusters."""

from statistics import fmean

from ....support.wording import gap, kappa, listed
from ...claims.definition import Claims, Measurement
from ...claims.evidence import Evidence, needed
from .protocol import AS_DESCRIBED, ASAP, POWERGRADING, ZESCH
from .sample_claims import BOTH_CORPORA, by_corpus

CLAIMS = Claims(ZESCH)
_ONE_CLUSTERING = (
    "Each size rests on one k-means run, whose result depends on its random start and on the "
    "features. The authors' code also picks the central answer by another distance."
)
_PURE_CLUSTER_CAUSES = {
    "paper": (
        "The published curve seems to come from the authors' code, which keeps the answers outside "
        "the pure clusters under their human scores. The method as described leaves them out."
    ),
    "code": (
        "As coded, the method trains on most of the pool's human scores, so its lead depends on "
        "how far random samples are from the all-data result at the sizes compared. The paper's "
        "text gives no values for these curves."
    ),
}


@CLAIMS.add(
    "Z9",
    "Figure 3",
    "Centroids on ASAP",
    published="close to the random mean",
    rule="the mean absolute gap over sizes is at most .03",
    likely_cause=_ONE_CLUSTERING,
    also_as_coded=True,
)
def asap_centroids(evidence: Evidence) -> Measurement:
    gaps = needed(evidence.curve(ASAP, "centroids").gaps_to(evidence.random(ASAP)))
    distance = fmean(map(abs, gaps.values()))
    return Measurement(
        f"mean absolute gap {kappa(distance)}",
        {"mean_absolute_gap": distance},
        distance <= 0.03,
        _gaps_by_size("Centroids minus the random mean", gaps),
    )


@CLAIMS.add(
    "Z10",
    "Figure 3",
    "Centroids on Powergrading",
    published="above the random mean, most at small sizes",
    rule="the mean gap is above 0, and the largest is at size 32 or below",
    likely_cause=_ONE_CLUSTERING,
    also_as_coded=True,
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


@CLAIMS.add(
    "Z11",
    "Figure 4",
    "Whole clusters on ASAP",
    published="flat, and below the worst sample in places",
    rule="the gain from 32 to 256 is under half of random's, and some size is below the worst",
    likely_cause="Each size rests on one k-means run, and the authors' code gives a cluster "
    "its majority score where the paper gives it the centroid's.",
    also_as_coded=True,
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


@CLAIMS.add(
    "Z12",
    "Figure 4",
    "Whole clusters on Powergrading",
    published="above centroids at small sizes",
    rule="the mean gap over sizes 8, 16 and 32 is above .01",
    likely_cause="Each size rests on one k-means run a prompt, and with so few clusters its "
    "start and the exact features can move kappa by more than the gap in question.",
    also_as_coded=True,
)
def powergrading_whole_clusters(evidence: Evidence) -> Measurement:
    clusters = evidence.curve(POWERGRADING, "clusters")
    gaps = clusters.gaps_to(evidence.curve(POWERGRADING, "centroids"))
    small = {size: needed(gaps.get(size)) for size in (8, 16, 32)}
    mean = fmean(small.values())
    remark = _gaps_by_size("Whole clusters minus centroids", small)
    return Measurement(f"mean gap {gap(mean)}", {"mean_gap": mean}, mean > 0.01, remark)


@CLAIMS.add(
    "Z16",
    "Section 5",
    "Centroids as a safeguard",
    published="ensure a reasonable minimum",
    rule="above the worst sample at every size, on both corpora",
    likely_cause=_ONE_CLUSTERING,
    also_as_coded=True,
)
def centroids_floor(evidence: Evidence) -> Measurement:
    margins = {}
    for dataset in BOTH_CORPORA:
        gaps = evidence.curve(dataset, "centroids").gaps_to(evidence.random(dataset).worst)
        margins[dataset] = min(needed(gaps).values())
    return Measurement(f"least margin: {by_corpus(margins)}", margins, min(margins.values()) > 0)


def pure_clusters(evidence: Evidence) -> Measurement:
    gaps = {dataset: _pure_cluster_gap(evidence, dataset, 1) for dataset in BOTH_CORPORA}
    return Measurement(f"mean gap: {by_corpus(gaps)}", gaps, min(gaps.values()) > 0.05)


def exchange_rates(evidence: Evidence) -> Measurement:
    two, four = (
        {dataset: _pure_cluster_gap(evidence, dataset, rate) for dataset in BOTH_CORPORA}
        for rate in (2, 4)
    )
    return Measurement(
        f"at 2:1 {by_corpus(two)}; at 4:1 {by_corpus(four)}",
        {f"{d}_at_{rate}": gaps[d] for rate, gaps in ((2, two), (4, four)) for d in gaps},
        two[ASAP] > 0 > four[ASAP] and two[POWERGRADING] > 0 and four[POWERGRADING] > 0,
    )


def _pure_cluster_gap(evidence: Evidence, dataset: str, rate: int) -> float:
    pure = evidence.curve(dataset, AS_DESCRIBED.pure)
    return needed(pure.mean_gap_to(evidence.random(dataset), rate))


for reading, cause in _PURE_CLUSTER_CAUSES.items():
    CLAIMS.add(
        "Z13",
        "Figure 4",
        "Pure clusters",
        reading=reading,
        published="well above the random mean",
        rule="the mean gap is above .05 on both corpora",
        likely_cause=cause,
    )(pure_clusters)
    CLAIMS.add(
        "Z14",
        "Figure 5",
        "Pure clusters at a higher cost",
        reading=reading,
        published="ASAP ahead at 2:1 and behind at 4:1, Powergrading ahead at both",
        rule="the mean gaps to random samples of equal cost have those signs",
        likely_cause=cause,
    )(exchange_rates)


def _gaps_by_size(subject: str, gaps: dict[int, float]) -> str:
    return f"{subject}: {', '.join(f'{gap(value)} at {size}' for size, value in gaps.items())}."
