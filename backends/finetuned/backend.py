"""The fine-tuned encoder as a backend."""

from dataclasses import asdict, dataclass

from ...features.encoders.embeddings import model_name
from ...features.encoders.model_files import content_hash
from ...support.arrays import IntArray
from ...support.seeds import digest
from ..base import Learner, Prediction, ScoringTask
from .files import FILES, model_folder, require_extra
from .settings import Settings


@dataclass(frozen=True)
class FineTuned(Settings):
    """A Hugging Face encoder, fine-tuned for each fit. Needs an extra."""

    model: str = "default"

    def fingerprint(self) -> str:
        """A model that the user names may be edited. Which is the default, the corpus decides."""
        require_extra()
        english, other = (model_name(self.model, language) for language in ("en", ""))
        files = [model_folder(english) / file for file in FILES] if english == other else []
        return digest(asdict(self), [content_hash(file) for file in files])

    def prepare_text(self, task: ScoringTask) -> Learner:
        return _Learner(self, task)


@dataclass(frozen=True)
class _Learner:
    options: FineTuned
    task: ScoringTask

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        options, task = self.options, self.task
        folder = model_folder(model_name(options.model, task.language))
        from .training import fine_tune  # PyTorch takes seconds to import

        texts, classes = [task.pool[row] for row in rows], None if task.ordered else task.levels
        encoder = fine_tune(folder, texts, labels, options, task.seed, classes=classes)
        predicted = encoder.predict(task.test)
        if task.ordered:
            return Prediction(predicted, unrounded=predicted)
        return Prediction(predicted.argmax(axis=1), chances=predicted)
