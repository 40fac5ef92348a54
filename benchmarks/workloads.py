"""The work of a backend and of a feature group, as the benchmarks and the check both do it.

The check runs this file on other commits too. So besides the public interface it uses only the
two catalogs and `build_matrices`, which are where the first release has them.
"""

from dataclasses import replace

import numpy as np

from shortscore import Documents, ScoringTask
from shortscore.backends.catalog import BACKENDS
from shortscore.features.presets import GROUPS, build_matrices

FEATURES = "zesch-code"  # with fewer columns than zesch, it is the kinder one to Weka
# Each backend that needs no pretrained model, with the features that it is measured on.
BACKEND_FEATURES = dict.fromkeys(["smo", "weka-smo", "svr", "linear-svc"], FEATURES) | {
    "gp": "hashed"
}
GROUP_NAMES = [name for name in GROUPS.names() if name != "embeddings"]


def prepare(backend, task):
    created = BACKENDS.create(backend)
    if hasattr(created, "prepare_text"):
        return created.prepare_text(task)
    return created.prepare(task.matrix, task.levels, 0)


def uncached(task):
    """With a copy of its matrix, for which nothing has been computed yet."""
    return replace(task, matrix=task.matrix and replace(task.matrix))


def fit_anew(backend, task, rows, labels):
    """With the work that a prompt's fits share."""
    return prepare(backend, uncached(task)).fit_predict(rows, labels)


def extract(group, documents):
    return GROUPS.create(group).extract(documents)


class Workloads:
    """What the check times on one question. Each method gives a function without arguments."""

    def __init__(self, pool, labels, test):
        self.documents, self.labels = Documents([*pool, *test], len(pool)), np.array(labels)
        self.matrices = build_matrices(self.documents, set(BACKEND_FEATURES.values()))
        ids, scores = (list(map(str, range(n))) for n in (len(test), max(labels) + 1))
        self.task = ScoringTask("sample", "1", pool, test, ids, scores)

    def fit(self, backend):
        learner, rows = prepare(backend, self._task(backend)), np.arange(128)
        return lambda: learner.fit_predict(rows, self.labels[rows])

    def prepare(self, backend):
        rows = np.arange(16)
        return lambda: fit_anew(backend, self._task(backend), rows, self.labels[rows])

    def extract(self, group):
        return lambda: extract(group, self.documents)

    def _task(self, backend):
        return replace(self.task, matrix=self.matrices[BACKEND_FEATURES[backend]])
