"""Where Zesch et al.'s text and code part ways, and what follows."""

from dataclasses import dataclass

import polars as pl

from ...support.wording import above_or_below, share
from ..running.records import ALL_DATA, CorpusRecord
from .claims import Claim
from .curve_exhibits import CurveRow, repeats_of, size_table
from .curves import mean_or_none, paired_gap
from .exhibits import Block, Column, Table, Value
from .pairing import shared_fits
from .published import EXCHANGE_RATES, ZESCH
from .results import Results, View
from .zesch_section import AS_CODED, AS_DESCRIBED, READINGS, Reading

CODE_FEATURES = "zesch-code"


@dataclass(frozen=True)
class PureClusterOutcome:
    """Means over the sizes that were run."""

    gaps_to_random: dict[int, float | None]  # by exchange rate
    gap_to_all_data: float | None
    human_share: float | None  # of the pool, trained on under its own human score


def pure_cluster_finding(view: View, claims: list[Claim]) -> str:
    """The difference and its measured effect, or nothing if the run lacks either reading."""
    effects = [effect for corpus in view.corpora if (effect := _effect(view, corpus))]
    if not effects:
        return ""
    difference = (
        "Pure clusters: Zesch et al. describe training on the pure clusters alone, but their code "
        "also keeps every other answer under its human score, and charges only for the clusters."
    )
    return " ".join(filter(None, [difference, *effects, _consequence(claims)]))


def zesch_departures(view: View) -> list[Block]:
    return [
        _readings_table(view),
        _purity_table(view),
        _other_strategies_table(view),
        _code_features_table(view),
    ]


def _outcome(view: View, corpus: CorpusRecord, reading: Reading) -> PureClusterOutcome:
    pure = view.curve(corpus.name, reading.pure)
    random = view.curve(corpus.name, ZESCH.random_strategy)
    all_data = view.curve(corpus.name, ALL_DATA).at_largest_sizes()
    pools = {prompt.id: len(prompt.train_ids) for prompt in corpus.prompts}
    return PureClusterOutcome(
        {rate: pure.mean_gap_to(random, rate) for rate in EXCHANGE_RATES},
        mean_or_none(paired_gap(pure.by_prompt(size), all_data) for size in pure.sizes),
        mean_or_none(
            cell.human_labels / pools[prompt]
            for _, prompt, cell in pure.each_cell()
            if cell.human_labels is not None
        ),
    )


def _effect(view: View, corpus: CorpusRecord) -> str | None:
    described, coded = (_outcome(view, corpus, reading) for reading in READINGS)
    described_gap, coded_gap = described.gaps_to_random[1], coded.gaps_to_random[1]
    if described_gap is None or coded_gap is None or coded.human_share is None:
        return None
    return (
        f"On {corpus.title}, averaged over sizes, the code trains on {share(coded.human_share)} of "
        f"the pool's human scores and is {above_or_below(coded_gap)} random samples; the method "
        f"as described is {above_or_below(described_gap)} them."
    )


def _consequence(claims: list[Claim]) -> str | None:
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
                outcome = _outcome(view, corpus, reading)
                gaps = [*outcome.gaps_to_random.values(), outcome.gap_to_all_data]
                rows.append([corpus.title, reading.caption, outcome.human_share, *gaps])
    columns = [Column("Corpus", "text"), Column("Reading", "text")]
    columns += [Column("Human scores kept", "share")]
    columns += [Column(f"Gap to random, {rate}:1", "gap") for rate in EXCHANGE_RATES]
    columns += [Column("Gap to all data", "gap")]
    note = (
        f"Means over sizes, on {view.backend}, against {ZESCH.random_strategy} at equal cost. "
        "Human scores kept: the share of the pool trained on under its own score, not a cluster's. "
        "Under both readings, the simulated grader judges a cluster's purity without error."
    )
    return Table(
        "pure-cluster-readings", "Pure clusters under both readings", columns, rows, [note]
    )


def _purity_table(view: View) -> Table:
    default = AS_DESCRIBED.pure
    is_pure = (pl.col("strategy") == default) | pl.col("strategy").str.starts_with(f"{default}:")
    paired = Results(
        shared_fits(_fits_of(view).filter(is_pure, features=view.features), "strategy"),
        view.results.corpora,
    )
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
    paired = Results(shared_fits(_fits_of(view), "features"), view.results.corpora)
    rows = []
    for corpus in view.corpora:
        for features in (view.features, CODE_FEATURES):
            preset = paired.view(view.protocol, view.backend, features)
            random = preset.curve(corpus.name, ZESCH.random_strategy)
            all_data = preset.curve(corpus.name, ALL_DATA)
            rows.append(CurveRow([corpus.title, features], random, all_data))
    note = (
        f"The paper keeps every dependency; the code ({CODE_FEATURES}) keeps those seen at least "
        f"three times. Both on the same samples, {repeats_of(row.curve for row in rows)} a size."
    )
    title = f"The presets {view.features} and {CODE_FEATURES}"
    return size_table("code-features", title, ["Corpus", "Features"], rows, notes=[note])


def _fits_of(view: View) -> pl.DataFrame:
    return view.results.fits.filter(protocol=view.protocol, backend=view.backend)
