from dataclasses import replace

from . import arguments
from .checking import checked
from .results import with_notes
from .runs import Run, run_and_report


@checked
@with_notes
def curve(
    data: arguments.Data,
    /,
    *,
    backend: arguments.Backends = (),
    id_column: arguments.IdColumn = None,
    prompt_column: arguments.PromptColumn = None,
    text_column: arguments.TextColumn = None,
    score_column: arguments.ScoreColumn = None,
    encoding: arguments.Encoding = None,
    language: arguments.Language = None,
    scale: arguments.DeclaredScale = None,
    questions: arguments.Questions = None,
    zeros: arguments.Zeros = None,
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
) -> Run:
    """Measure kappa against the number of graded answers.

    Args:
        backend: A learner; repeat the flag for several. Default: smo. In Python also an
            estimator on raw text, a backend object, or a dict that names each.
        repeats: Samples at each size. Default: 20.
    """
    from ..backends.naming import lineup_of
    from ..formats.reading import ReadOptions
    from ..harness.running.curves import curve_experiment
    from .corpora import load_corpus

    lineup = lineup_of(["smo"] if backend in ((), [], {}) else backend, llm_url)
    reading = ReadOptions(
        id_column, prompt_column, text_column, score_column, encoding, scale, questions, zeros
    )
    corpus = load_corpus(data, reading, test, prompt, language, data_dir, seed)
    experiment = curve_experiment(
        "curve", corpus, lineup, features, embeddings, strategy, sizes, repeats, seed, metric
    )
    experiment = replace(experiment, borrows=out is None)
    return run_and_report(experiment, corpus.name, out, jobs, scheduler, like=data, metric=metric)
