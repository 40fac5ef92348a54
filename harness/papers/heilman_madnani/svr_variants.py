"""How much it matters which SVR Heilman & Madnani ran."""

from dataclasses import dataclass

import polars as pl

from ...records import ALL_DATA, CorpusRecord
from ...statistics.curves import Curve, RunResults, mean_or_none
from .protocol import HEILMAN_MADNANI, RANDOM, SVR


@dataclass(frozen=True)
class Variant:
    """One SVR, on the fits that all of them share."""

    curve: Curve
    all_data: Curve
    gap_to_default: float | None
    gain_per_doubling: float | None
    largest_c_share: float | None


Variants = list[tuple[CorpusRecord, dict[str, Variant]]]


def compare_variants(results: RunResults) -> Variants:
    protocol = HEILMAN_MADNANI.protocol
    is_svr = (pl.col("backend") == SVR) | pl.col("backend").str.starts_with(f"{SVR}:")
    paired = results.shared("backend", is_svr, pl.col("protocol") == protocol)
    compared = []
    for corpus in paired.corpora_of(protocol):
        default = paired.of_system(protocol, SVR).curve(corpus.name, RANDOM)
        variants = {}
        for backend in paired.backends_of(protocol):
            system = paired.of_system(protocol, backend)
            if curve := system.curve(corpus.name, RANDOM):
                own = paired.fits.filter(dataset=corpus.name, backend=backend)
                variants[backend] = Variant(
                    curve,
                    system.curve(corpus.name, ALL_DATA),
                    None if backend == SVR else curve.mean_gap_to(default),
                    mean_or_none(curve.doubling_gains().values()),
                    mean_or_none(own["largest_c_won"]),
                )
        compared.append((corpus, variants))
    return compared
