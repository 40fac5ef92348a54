"""The tables of docs/researchers/results.md."""

from collections.abc import Sequence

import numpy as np

from shortscore import Corpus, fisher_mean
from shortscore.support.wording import gap, kappa
from studies import systems
from studies.kappas import Kappas, Size
from studies.pages import table
from studies.systems import PAPERS_CENTROIDS, PAPERS_RANDOM, PLAIN, WITH_EMBEDDINGS, System

COVERAGE, ACTIVE = WITH_EMBEDDINGS["coverage"], WITH_EMBEDDINGS["active"]
TARGETS: list[tuple[str, str, Size, System, System, float]] = [
    ("ASAP, all data", "asap", "all", PAPERS_RANDOM, WITH_EMBEDDINGS["random"], 0.78),
    ("ASAP, all data, without embeddings", "asap", "all", PAPERS_RANDOM, PLAIN["random"], 0.76),
    ("ASAP, 128 random answers", "asap", 128, PAPERS_RANDOM, WITH_EMBEDDINGS["random"], 0.67),
    ("ASAP, 64 chosen at once", "asap", 64, PAPERS_CENTROIDS, COVERAGE, 0.64),
    ("ASAP, 64 chosen in batches", "asap", 64, PAPERS_CENTROIDS, ACTIVE, 0.64),
    ("Powergrading, all data", "powergrading", "all", PAPERS_RANDOM, COVERAGE, 0.96),
    ("Powergrading, 16 chosen at once", "powergrading", 16, PAPERS_CENTROIDS, COVERAGE, 0.92),
    ("Powergrading, 16 chosen in batches", "powergrading", 16, PAPERS_CENTROIDS, ACTIVE, 0.92),
]


def targets(kappas: Kappas) -> str:
    rows = []
    for title, corpus, size, theirs, ours, target in TARGETS:
        measured = kappas.mean(corpus, ours, size)
        verdict = f"{kappa(target, 2)}, {'met' if measured >= target else '**missed**'}"
        rows.append([title, kappa(kappas.mean(corpus, theirs, size)), kappa(measured), verdict])
    return table(["mean kappa", "papers' system", "shortscore", "our target"], rows)


def headline(kappas: Kappas) -> str:
    columns: list[tuple[str, Size]] = [("asap", 64), ("asap", 1024), ("asap", "all")]
    columns += [("powergrading", 16), ("powergrading", "all")]
    rows = [
        [label, *(kappa(kappas.mean(corpus, system, size)) for corpus, size in columns)]
        for label, system in (
            ("the papers' system, random answers", PAPERS_RANDOM),
            ("the papers' system, centroids", PAPERS_CENTROIDS),
            ("shortscore, chosen at once", PLAIN["coverage"]),
            ("the same with `--embeddings default`", COVERAGE),
        )
    ]
    titles = [f"{kappas.run.corpora[corpus].title}, {size}" for corpus, size in columns]
    return table(["kappa by answers graded", *titles], rows)


def all_data(kappas: Kappas, corpora: Sequence[Corpus]) -> str:
    rows = []
    for corpus in corpora:
        row = [corpus.title, kappa(kappas.mean(corpus.name, PAPERS_RANDOM, "all"))]
        for ours in (PLAIN["random"], WITH_EMBEDDINGS["random"]):
            lead = _gap(kappas, corpus.name, ours, PAPERS_RANDOM, "all")
            row += [kappa(kappas.mean(corpus.name, ours, "all")), lead]
        rows.append(row)
    return table(["all data", "papers' system", "gp", "lead", "gp + embeddings", "lead"], rows)


def curves(kappas: Kappas, corpora: Sequence[Corpus]) -> str:
    parts = []
    for corpus in corpora:
        sizes = systems.sizes_of(corpus)
        rows = [
            [system.label, *(kappa(kappas.mean(corpus.name, system, size)) for size in sizes)]
            for system in systems.SYSTEMS
        ]
        for peer in ("random", "centroids"):
            gaps = [_gap(kappas, corpus.name, PLAIN["coverage"], PLAIN[peer], n) for n in sizes]
            rows.append([f"**gp: coverage − {peer}**", *gaps])
        parts.append(table([corpus.title, *sizes], rows))
    return "\n\n".join(parts)


def one_draw(kappas: Kappas, corpora: Sequence[Corpus]) -> str:
    rows = []
    for corpus in corpora:
        size = 64 if corpus.name.startswith("asap") else 16
        for system in (PAPERS_CENTROIDS, PLAIN["random"], PLAIN["coverage"], ACTIVE):
            grid = kappas.grid(corpus.name, system, size)[:, : PLAIN["coverage"].repeats]
            worst = "pooled" if corpus.pooled else kappa(min(map(fisher_mean, grid)))
            spread = kappa(np.std(grid, axis=1, ddof=1).mean())
            rows.append([f"{corpus.title}, {size}", system.label, worst, spread, kappa(grid.min())])
    return table(["graded", "system", "worst prompt", "SD over seeds", "worst single draw"], rows)


def ingredients(kappas: Kappas) -> str:
    cells: list[tuple[str, Size]] = [
        (corpus, size) for corpus, small in systems.ABLATED_SIZES.items() for size in (small, "all")
    ]
    whole = WITH_EMBEDDINGS["random"]
    without = {"embeddings": PLAIN["random"]} | {s.label: s for s in systems.ABLATIONS}
    rows = [
        [label, *(_gap(kappas, corpus, whole, system, size) for corpus, size in cells)]
        for label, system in without.items()
    ]
    titles = [f"{kappas.run.corpora[corpus].title}, {size}" for corpus, size in cells]
    return table(["kappa added by", *titles], rows)


def open_question(kappas: Kappas) -> str:
    sizes = (16, 32, 64, 128, 256)
    pairs = [
        (PAPERS_CENTROIDS, PAPERS_RANDOM),
        (systems.PAPERS_COVERAGE, PAPERS_RANDOM),
        (PLAIN["centroids"], PLAIN["random"]),
        (PLAIN["coverage"], PLAIN["random"]),
        (COVERAGE, WITH_EMBEDDINGS["random"]),
        (ACTIVE, WITH_EMBEDDINGS["random"]),
    ]
    rows = [[a.label, *(_gap(kappas, "asap", a, b, size) for size in sizes)] for a, b in pairs]
    return table(["ASAP: gain over random answers, same scorer", *sizes], rows)


def _gap(kappas: Kappas, corpus: str, first: System, second: System, size: Size) -> str:
    difference, reach = kappas.gap(corpus, first, second, size)
    return f"{gap(difference)} ± {kappa(reach)}"
