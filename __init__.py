"""How many short answers must be graded, and which? A benchmark and a scoring tool.

The names in `__all__` are the public interface. They load on first use, to keep `--help` quick.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # type checkers and editors read only imports, and `as` makes one public
    from .api.attack import attack as attack
    from .api.curves import compare as compare
    from .api.curves import curve as curve
    from .api.curves import report as report
    from .api.evaluate import evaluate as evaluate
    from .api.export import export as export
    from .api.grade import grade as grade
    from .api.gradebook import gradebook as gradebook
    from .api.listing import available as available
    from .api.papers import demo as demo
    from .api.papers import reproduce as reproduce
    from .api.plan import plan as plan
    from .api.review import review as review
    from .api.runs import Run as Run
    from .api.score import score as score
    from .api.scorer import Scorer as Scorer
    from .api.select import select as select
    from .api.train import train as train
    from .backends.base import Backend as Backend
    from .backends.base import Learner as Learner
    from .backends.base import Prediction as Prediction
    from .backends.base import ScoringTask as ScoringTask
    from .backends.base import TextBackend as TextBackend
    from .datasets.corpus import Answer as Answer
    from .datasets.corpus import Corpus as Corpus
    from .datasets.corpus import Prompt as Prompt
    from .evaluation.kappa import fisher_mean as fisher_mean
    from .evaluation.kappa import qwk as qwk
    from .features.documents import Documents as Documents
    from .features.matrix import Block as Block
    from .features.matrix import FeatureMatrix as FeatureMatrix
    from .harness.grader import Grader as Grader
    from .harness.strategies.base import Draw as Draw
    from .harness.strategies.base import Pool as Pool
    from .harness.strategies.base import Sample as Sample
    from .harness.strategies.base import Strategy as Strategy
    from .support.errors import ShortscoreError as ShortscoreError
else:
    _MODULES = {
        "api.attack": ("attack",),
        "api.curves": ("compare", "curve", "report"),
        "api.evaluate": ("evaluate",),
        "api.export": ("export",),
        "api.grade": ("grade",),
        "api.gradebook": ("gradebook",),
        "api.listing": ("available",),
        "api.papers": ("demo", "reproduce"),
        "api.plan": ("plan",),
        "api.review": ("review",),
        "api.runs": ("Run",),
        "api.score": ("score",),
        "api.scorer": ("Scorer",),
        "api.select": ("select",),
        "api.train": ("train",),
        "backends.base": ("Backend", "Learner", "Prediction", "ScoringTask", "TextBackend"),
        "datasets.corpus": ("Answer", "Corpus", "Prompt"),
        "evaluation.kappa": ("fisher_mean", "qwk"),
        "features.documents": ("Documents",),
        "features.matrix": ("Block", "FeatureMatrix"),
        "harness.grader": ("Grader",),
        "harness.strategies.base": ("Draw", "Pool", "Sample", "Strategy"),
        "support.errors": ("ShortscoreError",),
    }
    _MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
