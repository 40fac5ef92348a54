from collections.abc import Sequence
from typing import Unpack

from .options import CurveOptions, refuse_unknown
from .runs import Run, distinct, run_and_report


def curve(data: str, /, *, backend: Sequence[str] = (), **options: Unpack[CurveOptions]) -> Run:
    """Measure kappa against the number of graded answers.

    Args:
        data: A corpus (see `shortscore list`), or your own file of graded answers.
        backend: A learner; repeat the flag for several. Default: smo.
    """
    return run_curves("curve", data, distinct(backend or "smo"), 20, options)


def run_curves(
    command: str, data: str, backends: list[str], default_repeats: int, options: CurveOptions
) -> Run:
    from ..harness.running.curves import parse_sizes, plan_curve, with_embeddings
    from ..harness.running.runner import Experiment
    from .corpora import load_corpus

    refuse_unknown(options, CurveOptions.__optional_keys__)
    corpus = load_corpus(data, options)
    features, repeats = options.get("features"), options.get("repeats", default_repeats)
    embeddings = str(options.get("embeddings") or "") or None
    strategies = [
        with_embeddings(s, embeddings) for s in distinct(options.get("strategy") or "random")
    ]
    sizes = parse_sizes(options["sizes"]) if options.get("sizes") is not None else None
    settings = {
        "command": command,
        "data": corpus.name,
        "backends": backends,
        "features": features,
        "embeddings": embeddings,
        "strategies": strategies,
        "sizes": sizes,
        "repeats": repeats,
        "seed": options.get("seed", 0),
    }
    batches = plan_curve(corpus, backends, features, strategies, sizes, repeats, embeddings)
    where = options.get("out"), options.get("jobs"), options.get("scheduler")
    return run_and_report(Experiment(settings, [corpus], batches), corpus.name, *where)
