"""A comparison's fits in the form that Weka's Experimenter analyses."""

import polars as pl

from ..evaluation.metrics import METRICS
from ..features.arff import quote
from ..harness.records import ALL_DATA, StoredRun


def results_arff(run: StoredRun) -> str | None:
    """A dataset is a prompt at a size, run for each repeat; or all data, run for each prompt."""
    corpora = run.corpora.values()
    facts = [(c.name, p.id, at, len(p.test_ids)) for c in corpora for at, p in enumerate(c.prompts)]
    tests = pl.DataFrame(facts, ["dataset", "prompt", "place", "tested"], orient="row")
    fits = run.fits.filter(pl.col("error").is_null()).join(tests, on=["dataset", "prompt"])
    is_all, tested = pl.col("strategy") == ALL_DATA, pl.col("tested")
    strategies = sorted(set(fits["strategy"]) - {ALL_DATA}) or [ALL_DATA]
    at_size = pl.when(is_all).then(pl.lit(ALL_DATA)).otherwise(pl.format("{} {}", "prompt", "size"))
    table = pl.concat(
        fits.filter(is_all | (pl.col("strategy") == strategy)).select(
            Key_Dataset=pl.format("{} {}", at_size, "dataset"),  # Weka cuts long names short
            Key_Run=pl.when(is_all).then("place").otherwise("repeat") + 1,
            Key_Scheme="backend",
            Key_Scheme_options=pl.lit(strategy),
            Key_Scheme_version_ID=pl.lit(run.manifest["versions"]["shortscore"]),
            Number_of_training_instances="trained_on",
            Number_of_testing_instances=tested,
            Percent_correct=100 * pl.col("accuracy") * (1 - pl.col("unscored") / tested),
            **{name: name for name in (*METRICS, "seconds")},
        )
        for strategy in strategies
    )
    # Weka refuses runs that a scheme lacks, and calls any gap in a single run significant.
    schemes = table.n_unique(["Key_Scheme", "Key_Scheme_options"])
    table = table.filter(pl.len().over("Key_Dataset", "Key_Run") == schemes)
    table = table.filter(pl.len().over("Key_Dataset") > schemes)
    if schemes < 2 or table.is_empty():
        return None
    table = table.with_columns(pl.col(pl.String).map_elements(quote, pl.String))
    lines = ["@relation InstanceResultListener"]
    for column in table:
        labels = ",".join(column.unique(maintain_order=True)) if column.dtype == pl.String else ""
        lines.append(f"@attribute {column.name} {f'{{{labels}}}' if labels else 'numeric'}")
    rows = table.fill_nan(None).write_csv(include_header=False, null_value="?", quote_style="never")
    return "\n".join([*lines, "@data", rows])
