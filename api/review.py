from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from . import arguments
from .calls import checked, with_notes
from .runs import Reported

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False)
class ReviewRun(Reported):
    """Classes graded in rounds: its folder, and one row of `results` for each round."""

    results: "pl.DataFrame"

    @cached_property
    def curves(self) -> "pl.DataFrame":
        """By backend, the mean share `wrong` at each share `read`, and a `second_rater`'s."""
        from ..harness.protocols.review import curves_frame

        return curves_frame(self.results)


@checked
@with_notes
def review(
    data: arguments.Data,
    /,
    *,
    backend: arguments.Backends = ("gp",),
    language: arguments.Language = None,
    prompt: arguments.Prompts = (),
    data_dir: arguments.DataFolder = None,
    features: arguments.Features = None,
    embeddings: arguments.Embeddings = None,
    class_size: int = 600,
    repeats: int = 3,
    out: arguments.File | None = None,
    seed: arguments.RunSeed = 0,
    jobs: arguments.Jobs = None,
    **reading: Unpack[arguments.ReadingFlags],
) -> ReviewRun:
    """Grade classes in rounds: how much must a person read, for how few wrong scores?

    Args:
        backend: A learner that gives chances; repeat the flag for several. Default: gp. In Python
            also an estimator on raw text, a backend object, or a dict that names each.
        class_size: Answers in a class, drawn from a prompt's training answers. Default: 600.
        repeats: Classes for each prompt. Default: 3.
        out: The run's folder. Default: one under runs/.
    """
    from ..backends.catalog import name_backends
    from ..formats.answers.reading import ReadOptions
    from ..harness.experiment import Systems
    from ..harness.protocols.review import run_review
    from ..reports.review_report import review_report
    from .corpora import load_corpus

    backends = name_backends(backend, None)
    corpus = load_corpus(data, ReadOptions(**reading), None, prompt, language, data_dir, seed)
    systems = Systems(corpus, backends, features, embeddings)
    done = run_review(systems, class_size, repeats, seed, out, jobs)
    document = review_report(done, corpus.title or corpus.name)
    return ReviewRun.written(done.folder, document, done.rounds, data, done.rounds)
