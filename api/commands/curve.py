from collections.abc import Sequence
from typing import Unpack

from shortscore.options import CurveOptions, refuse_unknown
from shortscore.runs import Run, carry_out, distinct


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
    from shortscore.corpora import load_corpus
    from shortscore.harness.curves import parse_sizes, plan_curve, with_embeddings
    from shortscore.harness.runner import Experiment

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
    return carry_out(Experiment(settings, [corpus], batches), corpus.name, *where)
