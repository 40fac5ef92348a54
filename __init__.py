"""How many short answers must be graded, and which? A benchmark and a scoring tool.

The names in `__all__` are the public interface. They load on first use, to keep `--help` quick.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.attack import attack
    from .api.compare import compare
    from .api.curve import curve
    from .api.demo import demo
    from .api.evaluate import evaluate
    from .api.export import export
    from .api.grade import grade
    from .api.gradebook import gradebook
    from .api.listing import available
    from .api.plan import plan
    from .api.report import report
    from .api.reproduce import reproduce
    from .api.review import review
    from .api.runs import Run
    from .api.score import score
    from .api.scorer import Scorer
    from .api.select import select
    from .api.train import train
    from .backends.base import Backend, Learner, Prediction, ScoringTask, TextBackend
    from .datasets.corpus import Answer, Corpus, Prompt
    from .evaluation.kappa import fisher_mean, qwk
    from .features.documents import Documents
    from .features.matrix import Block, FeatureMatrix
    from .harness.grader import Grader
    from .harness.strategies.base import Draw, Pool, Sample, Strategy
    from .support.errors import ShortscoreError

_EXPORTS = {
    "backends.base": ("Backend", "Learner", "Prediction", "ScoringTask", "TextBackend"),
    "api.attack": ("attack",),
    "api.compare": ("compare",),
    "api.export": ("export",),
    "api.grade": ("grade",),
    "api.gradebook": ("gradebook",),
    "api.plan": ("plan",),
    "api.select": ("select",),
    "api.train": ("train",),
    "api.score": ("score",),
    "api.scorer": ("Scorer",),
    "api.evaluate": ("evaluate",),
    "api.curve": ("curve",),
    "api.demo": ("demo",),
    "api.listing": ("available",),
    "api.report": ("report",),
    "api.reproduce": ("reproduce",),
    "api.review": ("review",),
    "datasets.corpus": ("Answer", "Corpus", "Prompt"),
    "features.documents": ("Documents",),
    "features.matrix": ("Block", "FeatureMatrix"),
    "harness.grader": ("Grader",),
    "evaluation.kappa": ("fisher_mean", "qwk"),
    "harness.strategies.base": ("Draw", "Pool", "Sample", "Strategy"),
    "api.runs": ("Run",),
    "support.errors": ("ShortscoreError",),
}

__all__ = [
    "Answer",
    "Backend",
    "Block",
    "Corpus",
    "Documents",
    "Draw",
    "FeatureMatrix",
    "Grader",
    "Learner",
    "Pool",
    "Prediction",
    "Prompt",
    "Run",
    "Sample",
    "Scorer",
    "ScoringTask",
    "ShortscoreError",
    "Strategy",
    "TextBackend",
    "attack",
    "available",
    "compare",
    "curve",
    "demo",
    "evaluate",
    "export",
    "fisher_mean",
    "grade",
    "gradebook",
    "plan",
    "qwk",
    "report",
    "reproduce",
    "review",
    "score",
    "select",
    "train",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
