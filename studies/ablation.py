"""Measure what each of Zesch et al.'s feature groups is worth, for the page of results."""

import shortscore
from shortscore.features.presets import WITHOUT, groups_by_name
from shortscore.support import messages
from shortscore.support.messages import gap, kappa
from studies import pages
from studies.result_tables import STEP

TITLES = {"asap": "ASAP", "powergrading": "Powergrading"}
SIZES, REPEATS = ("16", "128", "all"), 10


def feature_groups() -> str:
    run = shortscore.compare(list(TITLES), backend="smo", ablate=True, sizes=SIZES, repeats=REPEATS)
    if errors := run.results["error"].drop_nulls().to_list():
        raise RuntimeError(f"{len(errors)} fits failed. The first: {errors[0]}")
    columns = [(corpus, size) for corpus in TITLES for size in SIZES]
    whole = run.curves.with_columns(STEP).filter(backend="smo")
    gaps = run.gaps.with_columns(STEP).filter(baseline="smo")

    def added(group: str, corpus: str, size: str) -> str:
        own = gaps.filter(backend=f"smo{WITHOUT}{group}", dataset=corpus, step=size)
        without, low, high = own.select("gap", "low", "high").row(0)
        text = f"{gap(-without)} ± {kappa(high - without)}"
        return text if low <= 0 <= high else f"**{text}**"

    kappas = [kappa(whole.filter(dataset=c, step=size)["qwk"].item()) for c, size in columns]
    rows = [[f"added by `{g}`", *(added(g, *c) for c in columns)] for g in groups_by_name("zesch")]
    header = ["kappa", *(f"{TITLES[corpus]}, {size}" for corpus, size in columns)]
    return pages.table(header, [["with all five groups", *kappas], *rows])


if __name__ == "__main__":
    messages.shown.set(True)
    pages.fill("docs/researchers/results.md", {"feature groups": feature_groups()})
