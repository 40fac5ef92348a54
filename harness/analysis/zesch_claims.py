"""The claims of Zesch, Heilman & Cahill 2015. The rules are our reading of their words."""

from functools import partial

from . import zesch_rules as rules
from .claims import NO_BACKEND, ClaimDefinition
from .published import ASAP, POWERGRADING, PURE_CLUSTERS, ZESCH

_claim = partial(ClaimDefinition, paper=ZESCH, backend=ZESCH.backend)

_AS_CODED = {"centroids": "centroids-code", "clusters": "clusters-code"}

_OTHER_TOKENS = "spaCy splits the answers into tokens here, where the authors used ClearNLP."
_OTHER_FEATURES = (
    "The features are not quite the authors': spaCy stands in for ClearNLP, and ties among the "
    "most frequent n-grams are broken differently."
)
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

ZESCH_CLAIMS = [
    _claim(
        id="Z1",
        source="Table 1",
        topic="ASAP's statistics",
        published="10 items, 3–4 classes, 1,704 ± 157 answers, 48 ± 12 tokens, "
        "type/token .040 ± .016",
        rule="counts and tokens within 1, the ratio within .005",
        measure=rules.asap_statistics,
        backend=NO_BACKEND,
        likely_cause=_OTHER_TOKENS,
    ),
    _claim(
        id="Z2",
        source="Table 1",
        topic="Powergrading's statistics",
        published="10 items, 2 classes, 486 answers, 4 ± 2 tokens, type/token .100",
        rule="as Z1, with question 13; the printed ± 157 and ± .005 look like misprints "
        "and are not checked",
        measure=rules.powergrading_statistics,
        backend=NO_BACKEND,
        likely_cause=_OTHER_TOKENS,
    ),
    _claim(
        id="Z3",
        source="Section 3.1",
        topic="Powergrading's raters",
        published=".86",
        rule="within .01; the mean over rater pairs, each pooled over the test answers",
        measure=rules.rater_agreement,
        backend=NO_BACKEND,
        likely_cause="The paper does not say which answers it used, or whether it pooled them.",
    ),
    _claim(
        id="Z4",
        source="Section 4",
        topic="ASAP on all data",
        published=".67",
        rule="within .02",
        measure=partial(rules.all_data_baseline, ASAP),
        backend="weka-smo",
        likely_cause=_OTHER_FEATURES,
    ),
    _claim(
        id="Z5",
        source="Section 4",
        topic="Powergrading on all data",
        published=".96",
        rule="within .02",
        measure=partial(rules.all_data_baseline, POWERGRADING),
        backend="weka-smo",
        likely_cause="Near a kappa of 1, single errors and the clip move a Fisher mean a long way.",
    ),
    _claim(
        id="Z6",
        source="Figure 2",
        topic="Doubling the sample on ASAP",
        published="always helps, with diminishing returns",
        rule="every gain above 0, the last under half the largest",
        measure=rules.diminishing_returns,
        likely_cause=_OTHER_FEATURES,
    ),
    _claim(
        id="Z7",
        source="Figure 2",
        topic="128 against 1,024 answers on ASAP",
        published="over .10 lost",
        rule="a gap above .10",
        measure=rules.loss_at_128,
        likely_cause=_OTHER_FEATURES,
    ),
    _claim(
        id="Z8",
        source="Figure 2",
        topic="Which answers are graded",
        published="matters enormously",
        rule="best − worst at size 16 is at least .40 on both corpora",
        measure=rules.spread_of_samples,
        likely_cause="The best and the worst sample move apart as more samples are drawn.",
    ),
    _claim(
        id="Z9",
        source="Figure 3",
        topic="Centroids on ASAP",
        published="close to the random mean",
        rule="the mean absolute gap over sizes is at most .03",
        measure=rules.asap_centroids,
        as_coded=_AS_CODED,
        likely_cause=_ONE_CLUSTERING,
    ),
    _claim(
        id="Z10",
        source="Figure 3",
        topic="Centroids on Powergrading",
        published="above the random mean, most at small sizes",
        rule="the mean gap is above 0, and the largest is at size 32 or below",
        measure=rules.powergrading_centroids,
        as_coded=_AS_CODED,
        likely_cause=_ONE_CLUSTERING,
    ),
    _claim(
        id="Z11",
        source="Figure 4",
        topic="Whole clusters on ASAP",
        published="flat, and below the worst sample in places",
        rule="the gain from 32 to 256 is under half of random's, and some size is below the worst",
        measure=rules.asap_whole_clusters,
        as_coded=_AS_CODED,
        likely_cause="Each size rests on one k-means run, and the authors' code gives a cluster "
        "its majority score where the paper gives it the centroid's.",
    ),
    _claim(
        id="Z12",
        source="Figure 4",
        topic="Whole clusters on Powergrading",
        published="above centroids at small sizes",
        rule="the mean gap over sizes 8, 16 and 32 is above .01",
        measure=rules.powergrading_whole_clusters,
        as_coded=_AS_CODED,
        likely_cause="Each size rests on one k-means run a prompt, and with so few clusters its "
        "start and the exact features can move kappa by more than the gap in question.",
    ),
    *(
        _claim(
            id="Z13",
            reading=reading,
            source="Figure 4",
            topic="Pure clusters",
            published="well above the random mean",
            rule="the mean gap is above .05 on both corpora",
            measure=partial(rules.pure_clusters, reading),
            likely_cause=_PURE_CLUSTER_CAUSES[reading],
        )
        for reading in PURE_CLUSTERS
    ),
    *(
        _claim(
            id="Z14",
            reading=reading,
            source="Figure 5",
            topic="Pure clusters at a higher cost",
            published="ASAP ahead at 2:1 and behind at 4:1, Powergrading ahead at both",
            rule="the mean gaps to random samples of equal cost have those signs",
            measure=partial(rules.exchange_rates, reading),
            likely_cause=_PURE_CLUSTER_CAUSES[reading],
        )
        for reading in PURE_CLUSTERS
    ),
    _claim(
        id="Z15",
        source="Section 4",
        topic="Lexical variety",
        published="separates good samples from bad",
        rule="at size 16, word types and kappa correlate positively, averaged over prompts, "
        "on both corpora",
        measure=rules.lexical_variety,
        likely_cause="The authors judged variety by looking at samples. A count of word types "
        "also grows with long, unusual answers, which need not help the learner.",
    ),
    _claim(
        id="Z16",
        source="Section 5",
        topic="Centroids as a safeguard",
        published="ensure a reasonable minimum",
        rule="above the worst sample at every size, on both corpora",
        measure=rules.centroids_floor,
        as_coded=_AS_CODED,
        likely_cause=_ONE_CLUSTERING,
    ),
]
