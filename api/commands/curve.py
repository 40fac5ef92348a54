from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from shortscore.runs import Run, carry_out, distinct


def curve(
    data: str,
    *,
    backend: Sequence[str] = ("smo",),
    features: str | None = None,
    strategy: Sequence[str] = ("random",),
    prompt: Sequence[str] = (),
    sizes: str | None = None,
    repeats: int = 20,
    out: Path | None = None,
    data_dir: Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Run:
    """Measure kappa against the number of graded answers.

    Args:
        data: A corpus; see `shortscore list`.
        backend: A learner; repeat the flag for several.
        features: A preset, a feature group, or several joined by +. Default: zesch.
        strategy: Who gets graded; repeat the flag for several.
        prompt: Only this prompt; repeat the flag for several.
        sizes: Such as 8,16,all. Default: 8, 16, ... 1024, and all.
        repeats: Samples at each size.
        out: The run's folder. Default: one under runs/. The same command resumes it.
        data_dir: Where the corpora lie. Default: SHORTSCORE_DATA, the cache, then a download.
        seed: Sets every sample.
        jobs: Worker processes. Default: one for each core, up to 8.
    """
    from shortscore.datasets.catalog import CORPORA
    from shortscore.harness.curves import parse_sizes, plan_curve
    from shortscore.harness.runner import Experiment

    corpus = CORPORA.create(data).load(Path(data_dir) if data_dir else None)
    corpus = replace(corpus, prompts=corpus.select(prompt))
    backends, strategies = distinct(backend), distinct(strategy)
    wanted = None if sizes is None else parse_sizes(sizes)
    settings = {
        "command": "curve",
        "data": corpus.name,
        "backends": backends,
        "features": features,
        "strategies": strategies,
        "sizes": wanted,
        "repeats": repeats,
        "seed": seed,
    }
    batches = plan_curve(corpus, backends, features, strategies, wanted, repeats)
    return carry_out(Experiment(settings, [corpus], batches), corpus.name, out, jobs)
