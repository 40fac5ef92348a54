"""Where the text and the code of Zesch et al. part ways, in words and tables."""

from ...harness.claims.verdicts import CheckedClaim
from ...harness.papers.zesch.departures import (
    feature_presets,
    pure_cluster_effect,
    purity_thresholds,
)
from ...harness.papers.zesch.protocol import (
    AS_CODED,
    AS_DESCRIBED,
    CODE_FEATURES,
    EXCHANGE_RATES,
    READINGS,
    ZESCH,
)
from ...harness.running.records import CorpusRecord
from ...harness.statistics.results import View
from ...support.wording import above_or_below, share
from ..document import (
    Block,
    Column,
    Table,
    Value,
    columns,
)
from .curve_parts import (
    CurveRow,
    curve_row,
    repeats_of,
    size_table,
)
from .zesch_figures import CAPTIONS


def pure_cluster_finding(view: View, claims: list[CheckedClaim]) -> str:
    """The difference and its measured effect, or nothing if the run lacks either reading."""
    effects = [effect for corpus in view.corpora if (effect := _effect(view, corpus))]
    if not effects:
        return ""
    difference = (
        "Pure clusters: Zesch et al. describe training on the pure clusters alone, but their code "
        "also keeps every other answer under its human score, and charges only for the clusters."
    )
    return " ".join(filter(None, [difference, *effects, _consequence(claims)]))


def departure_tables(view: View) -> list[Block]:
    return [
        _readings_table(view),
        _purity_table(view),
        _other_strategies_table(view),
        _code_features_table(view),
    ]


def _effect(view: View, corpus: CorpusRecord) -> str | None:
    described, coded = (pure_cluster_effect(view, corpus, reading) for reading in READINGS)
    described_gap, coded_gap = described.gaps_to_random[1], coded.gaps_to_random[1]
    if described_gap is None or coded_gap is None or coded.human_share is None:
        return None
    return (
        f"On {corpus.title}, averaged over sizes, the code trains on {share(coded.human_share)} of "
        f"the pool's human scores and is {above_or_below(coded_gap)} random samples; the method "
        f"as described is {above_or_below(described_gap)} them."
    )


def _consequence(claims: list[CheckedClaim]) -> str | None:
    verdicts = {claim.reading: claim for claim in claims if claim.id == "Z13"}
    if len(verdicts) < 2 or any(claim.verdict == "not run" for claim in verdicts.values()):
        return None
    holds = tuple(verdicts[reading.name].verdict == "reproduced" for reading in READINGS)
    outcome = {
        (True, True): "holds under both readings",
        (True, False): "holds as described, but not as coded",
        (False, True): "holds only as coded, with human scores that its cost does not count",
        (False, False): "holds under neither reading",
    }[holds[0], holds[1]]
    caution = ", provisionally," if any(claim.provisional for claim in verdicts.values()) else ""
    return f"So{caution} the published lead on both corpora (Z13) {outcome}."


def _readings_table(view: View) -> Table:
    rows: list[list[Value]] = []
    for corpus in view.corpora:
        for reading in READINGS:
            if view.curve(corpus.name, reading.pure):
                effect = pure_cluster_effect(view, corpus, reading)
                gaps = [*effect.gaps_to_random.values(), effect.gap_to_all_data]
                rows.append([corpus.title, CAPTIONS[reading], effect.human_share, *gaps])
    header = columns("text", "Corpus", "Reading") + columns("share", "Human scores kept")
    header += columns("gap", *(f"Gap to random, {r}:1" for r in EXCHANGE_RATES), "Gap to all data")
    note = (
        f"Means over sizes, on {view.backend}, against {ZESCH.random_strategy} at equal cost. "
        "Human scores kept: the share of the pool trained on under its own score, not a cluster's. "
        "Under both readings, the simulated grader judges a cluster's purity without error."
    )
    return Table("pure-cluster-readings", "Pure clusters under both readings", header, rows, [note])


def _purity_table(view: View) -> Table:
    paired = purity_thresholds(view)
    rows = []
    for corpus in view.corpora:
        random = view.curve(corpus.name, ZESCH.random_strategy)
        for key, curve in paired.curves.items():
            if key.dataset == corpus.name:
                setting = key.strategy.partition(":")[2] or "default"
                labels: list[Value] = [corpus.title, setting]
                rows.append(CurveRow(labels, curve, extras=[curve.mean_gap_to(random)]))
    return size_table(
        "purity-threshold",
        "The purity threshold",
        ["Corpus", "Setting"],
        rows,
        extra_columns=[Column("Gap to random", "gap")],
        notes=[
            "The paper gives no threshold. By default a cluster is pure when .8 of its answers "
            "share a score. Columns are numbers of clusters."
        ],
    )


def _other_strategies_table(view: View) -> Table:
    pairs = {
        "Random samples need not hold every score": (AS_DESCRIBED.random, AS_CODED.random),
        "Centroids are picked by unscaled L1": (AS_DESCRIBED.centroids, AS_CODED.centroids),
        "A cluster takes its majority score": (AS_DESCRIBED.clusters, AS_CODED.clusters),
    }
    rows: list[list[Value]] = []
    for difference, (described, coded) in pairs.items():
        gaps = [
            view.curve(corpus.name, coded).mean_gap_to(view.curve(corpus.name, described))
            for corpus in view.corpora
        ]
        if any(gap is not None for gap in gaps):
            rows.append([difference, *gaps])
    return Table(
        "other-code-differences",
        "The code's other differences",
        [Column("In the code", "text"), *(Column(c.title, "gap") for c in view.corpora)],
        rows,
        ["Kappa as coded minus kappa as described, averaged over sizes."],
    )


def _code_features_table(view: View) -> Table:
    paired = feature_presets(view)
    rows = []
    for corpus in view.corpora:
        for features in (view.features, CODE_FEATURES):
            preset = paired.view(view.protocol, view.backend, features)
            rows.append(curve_row(preset, corpus, ZESCH.random_strategy, corpus.title, features))
    note = (
        f"The paper keeps every dependency; the code ({CODE_FEATURES}) keeps those seen at least "
        f"three times. Both on the same samples, {repeats_of(row.curve for row in rows)} a size."
    )
    title = f"The presets {view.features} and {CODE_FEATURES}"
    return size_table("code-features", title, ["Corpus", "Features"], rows, notes=[note])
