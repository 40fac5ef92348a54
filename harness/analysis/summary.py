"""Everything that a report says about a run, computed from the stored fits."""

from dataclasses import dataclass, field

import polars as pl

from ...support.wording import counted, listed
from ..running.records import StoredRun
from . import (
    heilman_madnani_section,
    learning_curves,
    run_record,
    svr_variants,
    zesch_departures,
    zesch_section,
)
from .backend_comparison import backend_section, overview_of
from .claims import Claim, Verdict, judge, tally
from .comparison import compare_backends
from .exhibits import Answer, Block, Figure, Section, Table, section
from .heilman_madnani_claims import HEILMAN_MADNANI_CLAIMS
from .published import HEILMAN_MADNANI, ZESCH
from .results import Results, View
from .signature import signature, signed, signed_section
from .zesch_claims import ZESCH_CLAIMS

CLAIMS = [*ZESCH_CLAIMS, *HEILMAN_MADNANI_CLAIMS]
SAMPLE = "sample"
TITLES = {
    "reproduce": "Reproducing two papers on short-answer scoring",
    "demo": "Both papers' protocols on the bundled sample",
    "compare": "Backends compared on the same samples",
}


@dataclass(frozen=True)
class Summary:
    title: str
    subtitle: str
    signature: str  # of the whole run
    warnings: list[str]  # to be seen before any number
    claims: list[Claim]
    findings: list[str]  # where the papers and their code part ways, and what follows
    overview: list[Table]  # kappa by size, in brief
    headline: Figure | None
    sections: list[Section]

    @property
    def tally(self) -> dict[Verdict, int]:
        return tally(self.claims)

    @property
    def answers(self) -> list[Answer]:
        return [block for block in self._blocks() if isinstance(block, Answer)]

    @property
    def tables(self) -> dict[str, Table]:
        blocks = [*self.overview, *self._blocks()]
        return {block.id: block for block in blocks if isinstance(block, Table)}

    @property
    def figures(self) -> dict[str, Figure]:
        blocks = [self.headline, *self._blocks()]
        return {block.id: block for block in blocks if isinstance(block, Figure)}

    def _blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]


@dataclass
class _Parts:
    """A summary's content, as each protocol adds to it."""

    run: StoredRun
    findings: list[str] = field(default_factory=list)
    departures: list[Block] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    overview: list[Table] = field(default_factory=list)
    headlines: list[Figure] = field(default_factory=list)

    def add(
        self, views: list[View], body: Section, overview: list[Table], headline: Figure
    ) -> None:
        """Each exhibit is signed with the settings of the views that it shows."""
        shown = self.run.fits.filter(
            pl.col("backend").is_in([view.backend for view in views]),
            protocol=views[0].protocol,
            features=views[0].features,
        )
        text = signature(self.run, shown)
        self.sections.append(signed_section(body, text))
        self.overview += [signed(table, text) for table in overview]
        self.headlines.append(signed(headline, text))


def summarise(run: StoredRun) -> Summary:
    settings = run.manifest["settings"]
    backends = list(settings["backends"])
    results = Results(run.fits, run.corpora)
    claims = [judge(c, results) for c in CLAIMS] if settings["command"] == "reproduce" else []

    parts = _Parts(run)
    if results.corpora_of(ZESCH.protocol):
        _add_zesch(parts, results, claims)
    if results.corpora_of(HEILMAN_MADNANI.protocol):
        _add_heilman_madnani(parts, results)
    for experiment in learning_curves.experiments(results, backends):
        parts.add(
            experiment.views,
            learning_curves.curve_section(experiment),
            [learning_curves.kappa_by_size(experiment)],
            learning_curves.curve_figure(experiment),
        )

    side_by_side = backend_section(results, backends)
    comparison = compare_backends(run)
    failures = run_record.failure_section(run.fits)
    departures = section("departures", "Paper against code, in detail", parts.departures)
    if settings["command"] == "compare" and comparison.overview:
        sections = [comparison.section, failures, *parts.sections]
        overview, headlines = comparison.overview, comparison.figures
    else:
        sections = [failures, *parts.sections, departures, comparison.section, side_by_side]
        overview, headlines = parts.overview + overview_of(side_by_side), parts.headlines
    sections.append(run_record.record_section(run))

    whole = signature(run, run.fits)
    warnings = _warnings(run, claims)
    if settings["command"] == "compare" and not comparison.overview:
        warnings.append("Nothing to compare: the backends have no successful fit in common.")
    return Summary(
        title=TITLES.get(settings["command"], "Learning curves"),
        subtitle=_subtitle(run),
        signature=whole,
        warnings=warnings,
        claims=claims,
        findings=[finding for finding in parts.findings if finding],
        overview=[signed(table, whole) for table in overview if table.rows],
        headline=next((figure for figure in headlines if figure.panels), None),
        sections=[signed_section(section, whole) for section in sections if section.blocks],
    )


def _add_zesch(parts: _Parts, results: Results, claims: list[Claim]) -> None:
    view = results.leading_view(ZESCH.protocol, ZESCH.backend)
    parts.findings.append(zesch_departures.pure_cluster_finding(view, claims))
    parts.departures += zesch_departures.zesch_departures(view)
    overview = [zesch_section.kappa_by_size(view, corpus) for corpus in view.corpora]
    headline = zesch_section.headline_figure(view)
    parts.add([view], zesch_section.zesch_section(view), overview, headline)


def _add_heilman_madnani(parts: _Parts, results: Results) -> None:
    view = results.leading_view(HEILMAN_MADNANI.protocol, HEILMAN_MADNANI.backend)
    variants = svr_variants.compare_variants(results)
    parts.findings.append(svr_variants.gamma_finding(variants))
    parts.departures += svr_variants.variant_tables(variants)
    parts.add(
        [view],
        heilman_madnani_section.heilman_madnani_section(view),
        [heilman_madnani_section.kappa_by_size(view)],
        heilman_madnani_section.figure_1(view),
    )


def _subtitle(run: StoredRun) -> str:
    settings = run.manifest["settings"]
    facts = [counted(run.fits.height, "fit")]
    if settings["backends"]:
        facts[0] += f" on {listed(settings['backends'])}"
    if settings.get("budget"):
        facts.append(f"{settings['budget']} budget")
    return " · ".join([*facts, f"seed {settings['seed']}"])


def _warnings(run: StoredRun, claims: list[Claim]) -> list[str]:
    warnings = []
    if SAMPLE in run.corpora:
        warnings.append(
            "The bundled sample is model-written and model-labelled. These results show the "
            "harness at work: they say nothing about real students, and check no claim."
        )
    if failed := run_record.count_failures(run.fits):
        warnings.append(
            f"{failed:,} of {counted(run.fits.height, 'fit')} failed. Averages are over the others."
        )
    if provisional := sum(claim.provisional for claim in claims):
        warnings.append(
            f"Provisional verdicts: {provisional} of {len(claims)}. They rest on less than the "
            "papers' whole experiment, and do not set the exit status."
        )
    return warnings
