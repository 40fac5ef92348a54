"""The sections on both papers: verdicts, claims, and where their text and their code part ways."""

from dataclasses import replace

from ...harness.papers.claims import JudgedClaim
from ...harness.papers.heilman_madnani.protocol import (
    HEILMAN_MADNANI,
    SVR,
    TODAYS_DEFAULT,
    WIDE_GRID,
)
from ...harness.papers.heilman_madnani.svr_variants import Variant, Variants, compare_variants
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
from ...harness.records import CorpusRecord, StoredRun
from ...harness.statistics.curves import RunResults, SystemResults
from ...support.wording import above_or_below, kappa, share
from ..document import Block, ClaimDetails, Column, ReportTable, Section, Value, Verdicts, columns
from .curve_parts import CurveRow, curve_row, repeats_of, size_table
from .heilman_madnani import heilman_madnani_section
from .signature import signature_of_systems
from .zesch import CAPTIONS, headline_figure, zesch_section

ABOUT_RULES = (
    "Each rule is our reading of the paper's words, and was written with early results known. "
    "One backend decides a claim; the others' values stand beside it. Kappa is quadratic weighted "
    "kappa, averaged with Fisher's z, and a gap is a difference in kappa."
)


def paper_sections(run: StoredRun, results: RunResults, claims: list[JudgedClaim]) -> list[Section]:
    findings: list[Block] = []
    headlines: list[Block] = []
    departures: list[Block] = []
    papers = []
    if (system := results.leading_system(ZESCH.protocol, ZESCH.backend)).corpora:
        signature = signature_of_systems(run, system)
        findings.append(pure_cluster_finding(system, claims))
        headlines.append(replace(headline_figure(system), signature=signature))
        departures += departure_tables(system)
        papers.append(zesch_section(system).finished(signature))
    if (
        system := results.leading_system(HEILMAN_MADNANI.protocol, HEILMAN_MADNANI.backend)
    ).corpora:
        variants = compare_variants(results)
        findings.append(gamma_finding(variants))
        departures += variant_tables(variants)
        papers.append(heilman_madnani_section(system).finished(signature_of_systems(run, system)))
    return [
        Section("verdicts", "Verdicts", [Verdicts(claims)] if claims else []),
        Section("findings", "Where paper and code part ways", findings + headlines),
        Section("claims", "Claim by claim", [ABOUT_RULES, ClaimDetails(claims)] if claims else []),
        *papers,
        Section("departures", "Paper against code, in detail", departures),
    ]


def pure_cluster_finding(system: SystemResults, claims: list[JudgedClaim]) -> str:
    """The difference and its measured effect, or nothing if the run lacks either reading."""
    effects = [effect for corpus in system.corpora if (effect := _effect(system, corpus))]
    if not effects:
        return ""
    difference = (
        "Pure clusters: Zesch et al. describe training on the pure clusters alone, but their code "
        "also keeps every other answer under its human score, and charges only for the clusters."
    )
    return " ".join(filter(None, [difference, *effects, _consequence(claims)]))


def departure_tables(system: SystemResults) -> list[Block]:
    return [
        _readings_table(system),
        _purity_table(system),
        _other_strategies_table(system),
        _code_features_table(system),
    ]


def _effect(system: SystemResults, corpus: CorpusRecord) -> str | None:
    described, coded = (pure_cluster_effect(system, corpus, reading) for reading in READINGS)
    described_gap, coded_gap = described.gaps_to_random[1], coded.gaps_to_random[1]
    if described_gap is None or coded_gap is None or coded.human_share is None:
        return None
    return (
        f"On {corpus.title}, averaged over sizes, the code trains on {share(coded.human_share)} of "
        f"the pool's human scores and is {above_or_below(coded_gap)} random samples; the method "
        f"as described is {above_or_below(described_gap)} them."
    )


def _consequence(claims: list[JudgedClaim]) -> str | None:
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


def _readings_table(system: SystemResults) -> ReportTable:
    rows: list[list[Value]] = []
    for corpus in system.corpora:
        for reading in READINGS:
            if system.curve(corpus.name, reading.pure):
                effect = pure_cluster_effect(system, corpus, reading)
                gaps = [*effect.gaps_to_random.values(), effect.gap_to_all_data]
                rows.append([corpus.title, CAPTIONS[reading], effect.human_share, *gaps])
    header = columns("text", "Corpus", "Reading") + columns("share", "Human scores kept")
    header += columns("gap", *(f"Gap to random, {r}:1" for r in EXCHANGE_RATES), "Gap to all data")
    note = (
        f"Means over sizes, on {system.backend}, against {ZESCH.random_strategy} at equal cost. "
        "Human scores kept: the share of the pool trained on under its own score, not a cluster's. "
        "Under both readings, the simulated grader judges a cluster's purity without error."
    )
    return ReportTable(
        "pure-cluster-readings", "Pure clusters under both readings", header, rows, [note]
    )


def _purity_table(system: SystemResults) -> ReportTable:
    paired = purity_thresholds(system)
    rows = []
    for corpus in system.corpora:
        random = system.curve(corpus.name, ZESCH.random_strategy)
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


def _other_strategies_table(system: SystemResults) -> ReportTable:
    pairs = {
        "Random samples need not hold every score": (AS_DESCRIBED.random, AS_CODED.random),
        "Centroids are picked by unscaled L1": (AS_DESCRIBED.centroids, AS_CODED.centroids),
        "A cluster takes its majority score": (AS_DESCRIBED.clusters, AS_CODED.clusters),
    }
    rows: list[list[Value]] = []
    for difference, (described, coded) in pairs.items():
        gaps = [
            system.curve(corpus.name, coded).mean_gap_to(system.curve(corpus.name, described))
            for corpus in system.corpora
        ]
        if any(gap is not None for gap in gaps):
            rows.append([difference, *gaps])
    return ReportTable(
        "other-code-differences",
        "The code's other differences",
        [Column("In the code", "text"), *(Column(c.title, "gap") for c in system.corpora)],
        rows,
        ["Kappa as coded minus kappa as described, averaged over sizes."],
    )


def _code_features_table(system: SystemResults) -> ReportTable:
    paired = feature_presets(system)
    rows = []
    for corpus in system.corpora:
        for features in (system.features, CODE_FEATURES):
            preset = paired.of_system(system.protocol, system.backend, features)
            rows.append(curve_row(preset, corpus, ZESCH.random_strategy, corpus.title, features))
    note = (
        f"The paper keeps every dependency; the code ({CODE_FEATURES}) keeps those seen at least "
        f"three times. Both on the same samples, {repeats_of(row.curve for row in rows)} a size."
    )
    title = f"The presets {system.features} and {CODE_FEATURES}"
    return size_table("code-features", title, ["Corpus", "Features"], rows, notes=[note])


def gamma_finding(compared: Variants) -> str:
    """The ambiguity and its measured effect, or nothing if the run has no variants."""
    effects = [sentence for corpus, variants in compared for sentence in _effects(corpus, variants)]
    if not effects:
        return ""
    ambiguity = (
        "SVR's gamma: Heilman & Madnani used scikit-learn's defaults, which in 2015 meant an RBF "
        "kernel with gamma = 1 / features. That is what svr runs. The same call today gives "
        "gamma=scale, and the authors' own toolkit defaulted to a linear kernel."
    )
    return " ".join([ambiguity, *effects])


def variant_tables(compared: Variants) -> list[Block]:
    header = columns("gap", f"Gap to {SVR}", "Gain per doubling") + columns(
        "share", "Largest C wins"
    )
    return [
        size_table(
            f"svr-variants-{corpus.name}",
            f"SVR's variants on {corpus.title}",
            ["Backend"],
            [
                CurveRow(
                    [name],
                    v.curve,
                    v.all_data,
                    [v.gap_to_default, v.gain_per_doubling, v.largest_c_share],
                )
                for name, v in variants.items()
            ],
            extra_columns=header,
            notes=[
                f"All on the same samples, {repeats_of(v.curve for v in variants.values())} a "
                "size. Where the grid's largest C often wins, a larger one might do better."
            ],
        )
        for corpus, variants in compared
    ]


def _effects(corpus: CorpusRecord, variants: dict[str, Variant]) -> list[str]:
    gaps = {name: v.gap_to_default for name, v in variants.items() if v.gap_to_default is not None}
    if not gaps:
        return []
    sentences = []
    if TODAYS_DEFAULT in gaps:
        sentences.append(
            f"On {corpus.title}, today's default is on average "
            f"{above_or_below(gaps[TODAYS_DEFAULT])} that of 2015."
        )
    levels = [0.0, *gaps.values()]
    gains = [v.gain_per_doubling for v in variants.values() if v.gain_per_doubling is not None]
    spread = f"The choice of variant moves kappa by up to {kappa(max(levels) - min(levels))}"
    if gains:
        conclusion = "under every one" if min(gains) > 0 else "under some at most"
        spread += (
            f"; more data helps {conclusion}, by {kappa(min(gains))} to {kappa(max(gains))} "
            "a doubling"
        )
    sentences.append(f"{spread}.")
    if (wins := variants[SVR].largest_c_share) is not None and WIDE_GRID in gaps:
        sentences.append(
            f"The grid's largest C wins in {share(wins)} of these fits, and a wider grid is "
            f"{above_or_below(gaps[WIDE_GRID])} the usual one."
        )
    return sentences
