"""The SVRs that Heilman & Madnani may have run, and what the choice does."""

from ...harness.papers.heilman_madnani.protocol import SVR, TODAYS_DEFAULT, WIDE_GRID
from ...harness.papers.heilman_madnani.svr_variants import Variant, Variants
from ...harness.running.records import CorpusRecord
from ...support.wording import above_or_below, kappa, share
from ..document import Block, columns
from .curve_parts import CurveRow, repeats_of, size_table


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
