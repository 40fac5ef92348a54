"""Learning curves: of some backends, of rivals side by side, and from a run's stored fits."""

from pathlib import Path
from typing import Unpack

from ..support.messages import ShortscoreError
from ..support.registry import distinct
from . import arguments
from .arguments import File
from .calls import checked, with_notes
from .runs import Run, report_on, run_and_report


@checked
@with_notes
def curve(
    data: arguments.Data,
    /,
    *,
    backend: arguments.Backends = (),
    language: arguments.Language = None,
    test: arguments.TestData = None,
    prompt: arguments.Prompts = (),
    data_dir: arguments.DataFolder = None,
    features: arguments.Features = None,
    embeddings: arguments.Embeddings = None,
    strategy: arguments.Strategies = (),
    sizes: arguments.Sizes = None,
    repeats: int = 20,
    metric: arguments.Metric = None,
    llm_url: arguments.LlmUrl = None,
    out: arguments.RunFolder = None,
    seed: arguments.RunSeed = 0,
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    **reading: Unpack[arguments.ReadingFlags],
) -> Run:
    """Measure kappa against the number of graded answers.

    Args:
        backend: A learner; repeat the flag for several. Default: smo. In Python also an
            estimator on raw text, a backend object, or a dict that names each.
        repeats: Samples at each size. Default: 20.
    """
    from ..backends.catalog import name_backends
    from ..formats.answers.reading import ReadOptions
    from ..harness.experiment import Systems
    from ..harness.protocols.curve import curve_experiment
    from .corpora import load_corpus

    backends = name_backends(["smo"] if backend in ((), [], {}) else backend, llm_url)
    corpus = load_corpus(data, ReadOptions(**reading), test, prompt, language, data_dir, seed)
    systems = Systems(corpus, backends, features, embeddings)
    experiment = curve_experiment("curve", systems, strategy, sizes, repeats, seed, metric)
    return run_and_report(experiment, out, jobs, scheduler, like=data)


@checked
@with_notes
def compare(
    data: arguments.Data,
    /,
    *,
    backend: arguments.Backends,
    language: arguments.Language = None,
    test: arguments.TestData = None,
    prompt: arguments.Prompts = (),
    data_dir: arguments.DataFolder = None,
    features: arguments.Features = None,
    embeddings: arguments.Embeddings = None,
    strategy: arguments.Strategies = (),
    sizes: arguments.Sizes = None,
    repeats: int = 5,
    metric: arguments.Metric = None,
    llm_url: arguments.LlmUrl = None,
    out: arguments.RunFolder = None,
    seed: arguments.RunSeed = 0,
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    **reading: Unpack[arguments.ReadingFlags],
) -> Run:
    """Run backends on the same samples: which is better, how surely, and at what cost?

    Args:
        backend: A learner; give the flag twice or more, or once with several strategies. In Python
            also an estimator on raw text, a backend object, or a dict that names each.
        repeats: Samples at each size. Default: 5.
    """
    from ..backends.catalog import name_backends
    from ..formats.answers.reading import ReadOptions
    from ..harness.experiment import Systems
    from ..harness.protocols.curve import curve_experiment
    from .corpora import load_corpus

    backends = name_backends(backend, llm_url)
    if not backends.given or (len(backends.given) == 1 and len(distinct(strategy)) < 2):
        raise ShortscoreError(
            "compare needs two different backends (--backend A --backend B), or one backend and "
            "two strategies."
        )
    corpus = load_corpus(data, ReadOptions(**reading), test, prompt, language, data_dir, seed)
    systems = Systems(corpus, backends, features, embeddings)
    experiment = curve_experiment("compare", systems, strategy, sizes, repeats, seed, metric)
    return run_and_report(experiment, out, jobs, scheduler, like=data)


@checked
@with_notes
def report(folder: File, /, *, metric: str | None = None) -> Run:
    """Write a run's report again from its stored fits.

    Args:
        folder: The run's folder.
        metric: The measure to lead with: qwk, accuracy, macro-f1, weighted-f1, rmse or pearson.
            By default, the one that the run was made with.
    """
    return report_on(Path(folder), metric=metric)
