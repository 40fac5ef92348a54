"""How much it matters which SVR Heilman & Madnani ran."""

from dataclasses import dataclass

import polars as pl

from ...support.wording import above_or_below, kappa, share
from ..running.records import ALL_DATA, CorpusRecord
from .curve_exhibits import CurveRow, repeats_of, size_table
from .curves import Curve, mean_or_none
from .exhibits import Block, Column
from .pairing import shared_fits
from .published import HEILMAN_MADNANI
from .results import Results

SVR = HEILMAN_MADNANI.backend
TODAYS_DEFAULT = "svr:gamma=scale"
WIDE_GRID = "svr:grid=wide"


@dataclass(frozen=True)
class Variant:
    """One SVR, on the fits that all of them share."""

    curve: Curve
    all_data: Curve
    gap_to_default: float | None
    gain_per_doubling: float | None
    largest_c_share: float | None


Variants = list[tuple[CorpusRecord, dict[str, Variant]]]


def compare_variants(results: Results) -> Variants:
    protocol, random = HEILMAN_MADNANI.protocol, HEILMAN_MADNANI.random_strategy
    is_svr = (pl.col("backend") == SVR) | pl.col("backend").str.starts_with(f"{SVR}:")
    fits = shared_fits(results.fits.filter(is_svr, protocol=protocol), "backend")
    paired = Results(fits, results.corpora)
    compared = []
    for corpus in paired.corpora_of(protocol):
        default = paired.view(protocol, SVR).curve(corpus.name, random)
        variants = {}
        for backend in paired.backends_of(protocol):
            view = paired.view(protocol, backend)
            if curve := view.curve(corpus.name, random):
                own = fits.filter(dataset=corpus.name, backend=backend)
                variants[backend] = Variant(
                    curve,
                    view.curve(corpus.name, ALL_DATA),
                    None if backend == SVR else curve.mean_gap_to(default),
                    mean_or_none(curve.doubling_gains().values()),
                    mean_or_none(own["largest_c_won"]),
                )
        compared.append((corpus, variants))
    return compared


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
            extra_columns=[
                Column(f"Gap to {SVR}", "gap"),
                Column("Gain per doubling", "gap"),
                Column("Largest C wins", "share"),
            ],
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
