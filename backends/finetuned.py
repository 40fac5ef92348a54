"""The fine-tuned encoder as a backend."""

from dataclasses import dataclass

from ..features.encoders.embeddings import model_name
from ..scorer.finetuning.inputs import Pretrained, TrainingOptions, file_hashes, model_folder
from ..support.arrays import IntArray
from .base import Learner, Prediction, ScoringTask


@dataclass(frozen=True)
class FineTuned(TrainingOptions):
    """A Hugging Face encoder, fine-tuned for each fit. Needs an extra."""

    model: str = "default"

    def pretrained_fingerprint(self, language: str) -> list[str]:
        return file_hashes(model_name(self.model, language))

    def prepare_text(self, task: ScoringTask) -> Learner:
        return _Learner(self, task)


@dataclass(frozen=True)
class _Learner:
    options: FineTuned
    task: ScoringTask

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        options, task = self.options, self.task
        pretrained = Pretrained.read(model_folder(model_name(options.model, task.language)))
        from ..scorer.finetuning.training import fine_tune  # PyTorch takes seconds to import

        texts, classes = [task.pool[row] for row in rows], None if task.ordered else task.levels
        encoder = fine_tune(pretrained, texts, labels, options, task.seed, classes=classes)
        predicted = encoder.predict(task.test)
        if task.ordered:
            return Prediction(predicted, unrounded=predicted)
        return Prediction(predicted.argmax(axis=1), chances=predicted)
