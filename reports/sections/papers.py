"""The sections on the two papers: verdicts, findings, claims, and each paper redrawn."""

from dataclasses import replace

from ...harness.claims.verdicts import CheckedClaim
from ...harness.papers.heilman_madnani.protocol import HEILMAN_MADNANI
from ...harness.papers.heilman_madnani.svr_variants import compare_variants
from ...harness.papers.zesch.protocol import ZESCH
from ...harness.running.records import StoredRun
from ...harness.statistics.results import Results
from ..document import (
    Block,
    ClaimDetails,
    Section,
    Verdicts,
)
from .heilman_madnani import heilman_madnani_section
from .signature import signature_of_views
from .svr_variants import gamma_finding, variant_tables
from .zesch import zesch_section
from .zesch_departures import departure_tables, pure_cluster_finding
from .zesch_figures import headline_figure

ABOUT_RULES = (
    "Each rule is our reading of the paper's words, and was written with early results known. "
    "One backend decides a claim; the others' values stand beside it. Kappa is quadratic weighted "
    "kappa, averaged with Fisher's z, and a gap is a difference in kappa."
)


def paper_sections(run: StoredRun, results: Results, claims: list[CheckedClaim]) -> list[Section]:
    findings: list[Block] = []
    headlines: list[Block] = []
    departures: list[Block] = []
    papers = []
    if (view := results.leading_view(ZESCH.protocol, ZESCH.backend)).corpora:
        signature = signature_of_views(run, view)
        findings.append(pure_cluster_finding(view, claims))
        headlines.append(replace(headline_figure(view), signature=signature))
        departures += departure_tables(view)
        papers.append(zesch_section(view).finished(signature))
    if (view := results.leading_view(HEILMAN_MADNANI.protocol, HEILMAN_MADNANI.backend)).corpora:
        variants = compare_variants(results)
        findings.append(gamma_finding(variants))
        departures += variant_tables(variants)
        papers.append(heilman_madnani_section(view).finished(signature_of_views(run, view)))
    return [
        Section("verdicts", "Verdicts", [Verdicts(claims)] if claims else []),
        Section("findings", "Where paper and code part ways", findings + headlines),
        Section("claims", "Claim by claim", [ABOUT_RULES, ClaimDetails(claims)] if claims else []),
        *papers,
        Section("departures", "Paper against code, in detail", departures),
    ]
