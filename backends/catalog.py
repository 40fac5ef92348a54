"""The backends that can be asked for by name."""

from ..support.registry import Registry
from .base import Backend, TextBackend

BACKENDS: Registry[Backend | TextBackend] = Registry(
    "backend",
    "shortscore.backends",
    {
        "smo": "shortscore.backends.smo:Smo",
        "weka-smo": "shortscore.backends.weka.classifier:WekaSmo",
        "svr": "shortscore.backends.svr:Svr",
        "linear-svc": "shortscore.backends.linear_svc:LinearSvc",
        "gp": "shortscore.backends.gp:GaussianProcess",
        "finetuned": "shortscore.backends.finetuned:FineTuned",
        "llm": "shortscore.backends.llm.backend:LanguageModel",
        "predictions": "shortscore.backends.predictions.backend:Predictions",
        "nearest-answer": "shortscore.backends.nearest_answer:NearestAnswer",
        "weka": "shortscore.backends.weka.classifier:WekaClassifier",
        "sklearn": "shortscore.backends.sklearn_estimator:SklearnEstimator",
        "text": "shortscore.backends.text_estimator:by_import_path",
    },
)
