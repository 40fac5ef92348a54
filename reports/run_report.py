"""Everything that is said about a run, from its stored fits."""

from ..harness.claims.verdicts import CheckedClaim, check
from ..harness.comparison.backends import Comparison, compare_backends
from ..harness.papers.catalog import CLAIMS
from ..harness.papers.zesch.protocol import ZESCH
from ..harness.running.records import StoredRun
from ..harness.statistics.fits import FAILED
from ..harness.statistics.results import Results
from ..support.wording import counted, listed
from .document import Block, Conclusion, Report, Section, Table, Verdicts
from .sections.comparison import comparison_section, is_main
from .sections.comparison_tables import ranking_table
from .sections.comparison_words import title_of, verdict
from .sections.learning_curves import KAPPA_TABLE, curve_sections
from .sections.papers import paper_sections
from .sections.run_record import failure_section, record_section
from .sections.signature import signature
from .sections.zesch_figures import headline_table

SAMPLE = "sample"
TITLES = {
    "reproduce": "Reproducing two papers on short-answer scoring",
    "demo": "Both papers' protocols on the bundled sample",
    "compare": "Backends compared on the same samples",
}


def build_report(run: StoredRun) -> Report:
    command = run.manifest["settings"]["command"]
    results, comparisons = Results(run.fits, run.corpora), compare_backends(run)
    claims = [check(claim, results) for claim in CLAIMS] if command == "reproduce" else []
    whole, warnings = signature(run, run.fits), _warnings(run, claims)

    curves, compared = list(curve_sections(run, results)), comparison_section(run, comparisons)
    conclusions = [block for block in compared.blocks if isinstance(block, Conclusion)]
    failures = failure_section(run.fits)
    sections = [*paper_sections(run, results, claims), failures, *curves, compared]
    brief: list[Block] = [*_kappa_tables(curves), *conclusions]
    if command == "reproduce":
        brief = [Verdicts(claims, whole)]
    elif command == "demo":
        brief = _demo_brief(results, comparisons)
    elif command == "compare" and comparisons:
        sections = [compared, failures, *curves]
        brief = [*conclusions, *(map(ranking_table, comparisons) if len(comparisons) == 1 else [])]
    elif command == "compare":
        warnings.append("Nothing to compare: the backends have no successful fit in common.")

    finished = [section.finished(whole) for section in [*sections, record_section(run)]]
    shown = [section for section in finished if section.blocks]
    title = TITLES.get(command, "Learning curves")
    return Report(title, _subtitle(run), whole, warnings, claims, brief, shown)


def _demo_brief(results: Results, comparisons: list[Comparison]) -> list[Block]:
    view = results.leading_view(ZESCH.protocol, ZESCH.backend)
    tables = [headline_table(view, corpus) for corpus in view.corpora]
    return [*tables, *(f"{title_of(c)}: {verdict(c)}" for c in filter(is_main, comparisons))]


def _kappa_tables(curves: list[Section]) -> list[Table]:
    return [
        block
        for section in curves
        for block in section.blocks
        if isinstance(block, Table) and block.id == section.id + KAPPA_TABLE
    ]


def _subtitle(run: StoredRun) -> str:
    settings = run.manifest["settings"]
    parts = [counted(run.fits.height, "fit")]
    if settings["backends"]:
        parts[0] += f" on {listed(settings['backends'])}"
    if settings.get("budget"):
        parts.append(f"{settings['budget']} budget")
    return " · ".join([*parts, f"seed {settings['seed']}"])


def _warnings(run: StoredRun, claims: list[CheckedClaim]) -> list[str]:
    warnings = []
    if SAMPLE in run.corpora:
        warnings.append(
            "The bundled sample is model-written and model-labelled. These results show the "
            "harness at work: they say nothing about real students, and check no claim."
        )
    if failed := run.fits.select(FAILED.sum()).item():
        warnings.append(
            f"{failed:,} of {counted(run.fits.height, 'fit')} failed. Averages are over the others."
        )
    if provisional := sum(claim.provisional for claim in claims):
        warnings.append(
            f"Provisional verdicts: {provisional} of {len(claims)}. They rest on less than the "
            "papers' whole experiment, and do not set the exit status."
        )
    return warnings
