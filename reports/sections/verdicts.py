"""The verdicts on the papers' claims: those of a run, and those that the project records."""

from ...harness.papers.catalog import CLAIMS
from ...harness.papers.claims import label_of, packaged_record
from ..document import Block, ReportTable, Section, Value, columns

CHECK = "To check them, run: shortscore reproduce"


def _recorded() -> dict[str, list[str]]:
    """Each verdict's claims, with their topics."""
    record, claims = packaged_record(), dict[str, list[str]]()
    for claim in CLAIMS:
        claims.setdefault(record[label_of(claim)], []).append(f"{label_of(claim)} {claim.topic}")
    return claims


def recorded_summary() -> str:
    counts = ", ".join(f"{verdict}: {len(own)}" for verdict, own in _recorded().items())
    return f"Verdicts recorded on the papers' corpora ({counts}). {CHECK}"


def recorded_section() -> Section:
    rows: list[list[Value]] = [[verdict, "; ".join(own)] for verdict, own in _recorded().items()]
    title, header = "On the papers' corpora", columns("text", "Verdict", "Claims")
    record = "budget:standard|seed:0"
    blocks: list[Block] = [
        f"These verdicts are the project's record, and do not come from this run. {CHECK}",
        ReportTable("recorded-verdicts", title, header, rows, signature=record),
    ]
    return Section("recorded", "Recorded verdicts", blocks)
