"""How many short answers must be graded, and which? A benchmark and a scoring tool.

The names in `__all__` are the public interface. They load on first use, to keep `--help` quick.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shortscore.backends.base import Backend, Learner, Prediction
    from shortscore.commands.compare import compare
    from shortscore.commands.curve import curve
    from shortscore.commands.demo import demo
    from shortscore.commands.evaluate import evaluate
    from shortscore.commands.export import export
    from shortscore.commands.listing import available
    from shortscore.commands.plan import plan
    from shortscore.commands.report import report
    from shortscore.commands.reproduce import reproduce
    from shortscore.commands.score import score
    from shortscore.commands.select import select
    from shortscore.commands.train import train
    from shortscore.datasets.corpus import Answer, Corpus, Prompt
    from shortscore.features.documents import Documents
    from shortscore.features.matrix import Block, FeatureMatrix
    from shortscore.harness.grader import Grader
    from shortscore.harness.metrics import fisher_mean, qwk
    from shortscore.harness.strategies.base import Draw, Pool, Sample, Strategy
    from shortscore.runs import Run
    from shortscore.support.errors import ShortscoreError

_EXPORTS = {
    "backends.base": ("Backend", "Learner", "Prediction"),
    "commands.compare": ("compare",),
    "commands.export": ("export",),
    "commands.plan": ("plan",),
    "commands.select": ("select",),
    "commands.train": ("train",),
    "commands.score": ("score",),
    "commands.evaluate": ("evaluate",),
    "commands.curve": ("curve",),
    "commands.demo": ("demo",),
    "commands.listing": ("available",),
    "commands.report": ("report",),
    "commands.reproduce": ("reproduce",),
    "datasets.corpus": ("Answer", "Corpus", "Prompt"),
    "features.documents": ("Documents",),
    "features.matrix": ("Block", "FeatureMatrix"),
    "harness.grader": ("Grader",),
    "harness.metrics": ("fisher_mean", "qwk"),
    "harness.strategies.base": ("Draw", "Pool", "Sample", "Strategy"),
    "runs": ("Run",),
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
    "ShortscoreError",
    "Strategy",
    "available",
    "compare",
    "curve",
    "demo",
    "evaluate",
    "export",
    "fisher_mean",
    "plan",
    "qwk",
    "report",
    "reproduce",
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
