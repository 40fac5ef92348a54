"""Invented runs whose kappas are set by hand, so that a test knows what must come out."""

import math
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from shortscore.harness.analysis import Analysis
from shortscore.harness.records import FIT_SCHEMA, CorpusRecord, PromptRecord, StoredRun
from shortscore.reports.run_report import build_report

ZESCH_SIZES = [8, 16, 32, 64, 128, 256, 512, 1024]


def prompt(id, pool=300, levels=2, **changes):
    facts = PromptRecord(
        id=id,
        score_names=[str(level) for level in range(levels)],
        train_ids=[str(number) for number in range(pool)],
        test_ids=["a", "b", "c", "d"],
        test_scores=[0, 0, 1, 1],
        classes=levels,
        mean_tokens=4.0,
        mean_words=4.0,
        type_token_ratio=0.1,
        rater_agreement=None,
    )
    return replace(facts, **changes)


def corpus(name, prompts, **changes):
    return replace(
        CorpusRecord(name, name.title(), "invented", False, prompts, [], None), **changes
    )


def fit(**changes):
    row = {
        "protocol": "curve",
        "dataset": "quiz",
        "prompt": "1",
        "features": "zesch",
        "backend": "smo",
        "strategy": "random",
        "size": 8,
        "repeat": 0,
        "qwk": 0.5,
        "seconds": 0.01,
    } | changes
    error = None if row["qwk"] is not None or "accuracy" in row else "it failed"
    return {"cost": row["size"], "human_labels": row["size"], "error": error} | row


def table(rows):
    return pl.DataFrame(rows, schema=FIT_SCHEMA)


def run_of(fits, corpora=None, command="curve", backends=("smo",)):
    corpora = corpora or [corpus("quiz", [prompt("1"), prompt("2")])]
    settings = {"command": command, "seed": 0, "backends": list(backends)}
    manifest = {"format": 1, "settings": settings, "versions": {"weka": "3.9.7"}, "data": {}}
    fits = fits if isinstance(fits, pl.DataFrame) else table(fits)
    return StoredRun(manifest, {c.name: c for c in corpora}, fits)


def asap():
    """Table 1 of both papers. Half the pools and ratios lie one SD below the mean, half above."""
    tokens = [27, 66, 38, 58, 38, 58, 39, 60, 48, 48]  # 48 ± 11.8
    return corpus(
        "asap",
        [
            prompt(
                str(number + 1),
                pool=1704 + 157 * sign,
                levels=3 + (number in (0, 1, 8, 9)),
                mean_tokens=tokens[number],
                type_token_ratio=0.040 + 0.016 * sign,
            )
            for number, sign in enumerate([-1, 1] * 5)
        ],
        title="ASAP",
    )


def powergrading():
    prompts = [prompt(str(n + 1), 486, mean_tokens=4 + 2 * s) for n, s in enumerate([-1, 1] * 5)]
    return corpus(
        "powergrading",
        prompts[:9],
        excluded=[replace(prompts[9], id="13")],
        test_rater_agreement=0.86,
    )


# Curves that satisfy every rule of Zesch et al., each by a margin that is easy to see.
ZESCH_KAPPAS = {
    "asap": {
        "all": 0.67,
        "random-all-classes": [0.25, 0.33, 0.40, 0.46, 0.51, 0.56, 0.60, 0.63],
        "centroids": [0.24, 0.32, 0.39, 0.45, 0.50, 0.55, 0.59, 0.62],
        "clusters": [0.20] * 8,
        "pure-clusters": [0.35, 0.42, 0.48, 0.53, 0.57, 0.62, 0.65, 0.66],
    },
    "powergrading": {
        "all": 0.96,
        "random-all-classes": [0.60, 0.68, 0.78, 0.85, 0.90, 0.93],
        "centroids": [0.80, 0.83, 0.86, 0.90, 0.93, 0.94],
        "clusters": [0.85, 0.87, 0.89, 0.90, 0.93, 0.94],
        "pure-clusters": [0.92, 0.93, 0.94, 0.95, 0.95, 0.96],
    },
}
SPREAD = 0.5  # in Fisher's z, so that the mean of the repeats is the value above


def zesch_fits(facts, kappas: Mapping, backend="smo", repeats=20):
    rows = []
    for p in facts.prompts:
        common = {"protocol": "zesch", "dataset": facts.name, "prompt": p.id, "backend": backend}
        pool = len(p.train_ids)
        rows.append(fit(**common, strategy="all", size=pool, qwk=kappas["all"]))
        for size, mean in zip(ZESCH_SIZES, kappas["random-all-classes"], strict=False):
            for repeat in range(repeats):
                sign = 1 if repeat % 2 else -1
                sample = common | {"size": size, "repeat": repeat, "word_types": 50 + sign}
                sample["qwk"] = math.tanh(math.atanh(mean) + sign * SPREAD)
                rows += [fit(**sample, strategy=s) for s in ("random-all-classes", "random")]
        for strategy in ("centroids", "clusters", "pure-clusters"):
            for size, kappa in zip(ZESCH_SIZES, kappas[strategy], strict=False):
                chosen = common | {"size": size, "qwk": kappa}
                rows.append(fit(**chosen, strategy=strategy, human_labels=0))
                rows.append(fit(**chosen, strategy=f"{strategy}-code", human_labels=pool // 2))
    return rows


def heilman_madnani_fits(facts, backend="svr", repeats=20, shift=0.0):
    """Each doubling adds .035; long answers cost .05; rare scores lift kappa only with size."""
    rows = []
    for number, p in enumerate(facts.prompts):
        pool, long = len(p.train_ids), number % 2
        sizes = [(s, "random", repeats) for s in (100, 200, 400, 800, 1600) if s < pool]
        for size, strategy, count in [*sizes, (pool, "all", 1)]:
            row = fit(
                protocol="heilman-madnani",
                features="heilman-madnani",
                dataset=facts.name,
                prompt=p.id,
                backend=backend,
                strategy=strategy,
                size=size,
                qwk=0.60 + 0.035 * math.log2(size / 100) - 0.05 * long + shift,
                smallest_class=size // (4 if number < 5 else 10),
                mean_log2_chars=7.0 + long,
            )
            rows += [row | {"repeat": r, "largest_c_won": r == 0} for r in range(count)]
    return rows


def reproduction():
    """A run in which every testable claim holds. Zesch et al.'s samples are too few to be final."""
    corpora = [asap(), powergrading()]
    rows = []
    for facts in corpora:
        rows += zesch_fits(facts, ZESCH_KAPPAS[facts.name])
        rows += zesch_fits(facts, ZESCH_KAPPAS[facts.name], "weka-smo", repeats=2)
        rows += heilman_madnani_fits(facts)
    rows += heilman_madnani_fits(corpora[0], "svr:gamma=scale", repeats=2, shift=-0.04)
    return run_of(rows, corpora, "reproduce", ["smo", "weka-smo", "svr"])


def with_kappa(run, kappa, *conditions, **where):
    """The run, with the matching fits' kappa replaced by a number or an expression."""
    chosen = pl.when(*conditions, **where).then(kappa).otherwise("qwk")
    error = pl.when(chosen.is_null()).then(pl.lit("it failed"))
    return replace(run, fits=run.fits.with_columns(qwk=chosen, error=error))


def with_prompts(run, dataset, **changes):
    facts = run.corpora[dataset]
    return with_corpus(run, dataset, prompts=[replace(p, **changes) for p in facts.prompts])


def with_corpus(run, dataset, **changes):
    return replace(run, corpora=run.corpora | {dataset: replace(run.corpora[dataset], **changes)})


# Two equally common scores, so kappa is twice the share of right predictions, less 1.
HUMAN = [0] * 50 + [1] * 50
GOOD = [1] * 5 + [0] * 50 + [1] * 45  # .8
POOR = [1] * 20 + [0] * 50 + [1] * 30  # .2


def comparison(predictions=None, rows=None):
    """A `compare` run on one prompt. The backends after the first take 30 times as long."""
    rows = rows or [
        fit(backend=name, predictions=own, size=size, repeat=repeat, seconds=0.3 if n else 0.01)
        for n, (name, own) in enumerate((predictions or {"a": POOR, "b": GOOD}).items())
        for size in (8, 1024)
        for repeat in range(2)
    ]
    backends = dict.fromkeys(row["backend"] for row in rows)
    return run_of(rows, [corpus("quiz", [prompt("1", test_scores=HUMAN)])], "compare", backends)


def records(report, id):
    found = report.tables[id]
    return [dict(zip((c.title for c in found.columns), row, strict=True)) for row in found.rows]


def report_of(run, metric=None):
    return build_report(Analysis(run, metric))
