"""Weka's own classifiers, in a JVM."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import jpype
import numpy as np

from ...features import arff
from ...features.matrix import FeatureMatrix
from ...support.arrays import IntArray
from ...support.messages import ShortscoreError
from ..base import Prediction
from . import bridge

PACKAGES = ("functions", "trees", "bayes", "lazy", "rules", "meta", "misc")


@dataclass(frozen=True)
class WekaSmo:
    """Weka's own SMO with its defaults, as Zesch et al. ran it."""

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "WekaLearner":
        return WekaLearner(bridge.java("weka.classifiers.functions.SMO")(), matrix, levels)


class WekaClassifier:
    """Any Weka classifier with its options, as in "weka:J48 -C 0.1"."""

    def __init__(self, command: str, /) -> None:
        utilities = bridge.java("weka.core.Utils")
        try:
            name, *options = [*utilities.splitOptions(command)] or [""]
            factory = bridge.java("weka.classifiers.AbstractClassifier")
            self._template = factory.forName(_full_name(name), options)
        except jpype.JException as error:
            raise ShortscoreError(f"Weka refuses '{command}': {error.getMessage()}") from None

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "WekaLearner":
        return WekaLearner(self._template, matrix, levels)


def _full_name(name: str) -> str:
    for prefix in ("", "weka.classifiers.", *(f"weka.classifiers.{p}." for p in PACKAGES)):
        with suppress(TypeError, jpype.JException):  # JPype's word for "no such class"
            bridge.java(prefix + name)
            return prefix + name
    raise ShortscoreError(
        f"Weka has no classifier '{name}'. Give its class, in its letter case, as in weka:J48 or "
        '"weka:weka.classifiers.functions.SMOreg -C 0.1".'
    )


class WekaLearner:
    """Fits copies of an untrained `template`. Scores are classes, if it can learn classes."""

    def __init__(self, template: Any, matrix: FeatureMatrix, levels: int) -> None:
        self._template, self._matrix = template, matrix
        nominal = bridge.java("weka.core.Capabilities$Capability").NOMINAL_CLASS
        binary = bridge.java("weka.core.Capabilities$Capability").BINARY_CLASS
        abilities = template.getCapabilities()
        self._levels = levels if abilities.handles(nominal) or abilities.handles(binary) else None
        self._declarations = arff.declarations(matrix)
        self._shared_test = None
        if matrix.vocabulary == "pool":
            self._shared_test = self._test_set(np.arange(matrix.indicators.shape[1]))

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        known = self._matrix.indicators_known_to(rows)
        test = self._test_set(known) if self._shared_test is None else self._shared_test
        table = arff.raw_table(self._matrix, rows, known)
        model = bridge.java("weka.classifiers.AbstractClassifier").makeCopy(self._template)
        model.buildClassifier(bridge.filled_dataset(test, table, labels.astype(float).tolist()))
        outputs = np.array(model.distributionsForInstances(test))
        return Prediction(outputs[:, 0] if self._levels is None else outputs.argmax(axis=1))

    def _test_set(self, known: IntArray) -> Any:
        measures = self._declarations[self._matrix.indicators.shape[1] :]
        attributes = [*(self._declarations[column] for column in known), *measures]
        empty = bridge.empty_dataset(arff.header("answers", attributes, self._levels))
        table = arff.raw_table(self._matrix, self._matrix.test_rows, known)
        return bridge.filled_dataset(empty, table, [np.nan] * table.shape[0])
