"""An untrained Weka classifier with its options: what it can learn, its seed, and its copies."""

import re
from collections.abc import Iterator
from typing import Any

import jpype
import numpy as np

from ...support.messages import ShortscoreError, StopRun
from ..base import Prediction
from . import bridge
from .jars import ClassPath

PACKAGES = ("functions", "trees", "bayes", "lazy", "rules", "meta", "misc")
# These leave the class and the distribution to their one classifier.
WRAPPERS = ("FilteredClassifier", "AttributeSelectedClassifier", "CVParameterSelection")


class Template:
    """Make it, and use it, within `bridge.working(class_path)`."""

    def __init__(self, command: str, class_path: ClassPath) -> None:
        self._command, self.class_path = command, class_path
        utilities, kind = bridge.java("weka.core.Utils"), bridge.java("weka.classifiers.Classifier")
        try:
            name, *self._options = [*map(str, utilities.splitOptions(command))] or [""]
            self._classifier = utilities.forName(kind, self._full_name(name), self._options)
        except bridge.java("java.lang.LinkageError") as error:
            raise ShortscoreError(
                f"Java cannot load '{command}': {error}. Give a --jar for every library that it "
                "needs, compiled for the Java that shortscore runs or an older one."
            ) from None
        except jpype.JException as error:
            raise ShortscoreError(f"Weka refuses '{command}': {error.getMessage()}") from None

    def _full_name(self, name: str) -> str:
        for prefix in ("", "weka.classifiers.", *(f"weka.classifiers.{p}." for p in PACKAGES)):
            if bridge.has_class(prefix + name, self.class_path):
                return prefix + name
        raise ShortscoreError(
            f"Weka has no classifier '{name}'. Give its class, in its letter case, as in weka:J48 "
            'or "weka:weka.classifiers.functions.SMOreg -C 0.1". For your own, add --jar FILE.'
        )

    def uses_jars(self) -> bool:
        """Whether it, or a class in its options, comes from the user's jars."""
        names = [str(self._classifier.getClass().getName()), *re.findall(r"[\w.$]+", self._command)]
        return any(
            bridge.has_class(name, self.class_path) > bridge.has_class(name, bridge.WEKA_ALONE)
            for name in names
        )

    def learns_classes(self, levels: int, is_text: bool, ordered: bool = True) -> bool:
        """True where it can, and False where it learns numbers. Refuses where it can do neither."""
        kinds = bridge.java("weka.core.Capabilities$Capability")
        takes, learns = (c.getCapabilities().handles for c in (self._classifier, self._core()))
        if is_text and not takes(kinds.STRING_ATTRIBUTES):
            cause = "read text. Put it in a FilteredClassifier with StringToWordVector"
        elif not is_text and not takes(kinds.NUMERIC_ATTRIBUTES):
            cause = "learn from numbers. If it reads text, give it the features text"
        elif learns(kinds.NOMINAL_CLASS) or (levels <= 2 and learns(kinds.BINARY_CLASS)):
            return True
        elif ordered and learns(kinds.NUMERIC_CLASS):
            return False
        else:
            cause = f"learn {levels} {'scores' if ordered else 'labels without an order'}. "
            is_binary = learns(kinds.BINARY_CLASS)
            cause += "Put it in a MultiClassClassifier" if is_binary else "Choose a classifier"
        raise StopRun(f"By Weka's capabilities, '{self._command}' cannot {cause}.")

    def open_to_seed(self) -> list[Any]:
        """It and the classifiers within it that draw random numbers, unless an option seeds one."""
        seeded = [(part, given) for part, given in self._parts() if hasattr(part, "setSeed")]
        flags = [(part, _seed_flag(part), given) for part, given in seeded]
        if any(flag in given for _, flag, given in flags):
            return []
        return [part for part, flag, _ in flags if flag]

    def _parts(self) -> Iterator[tuple[Any, list[str]]]:
        """From the outermost classifier inwards, each with the options that it was given."""
        part, options = self._classifier, self._options
        while part is not None:
            end = options.index("--") if "--" in options else len(options)
            yield part, options[:end]
            is_meta = isinstance(part, bridge.java("weka.classifiers.SingleClassifierEnhancer"))
            part, options = part.getClassifier() if is_meta else None, options[end + 1 :]

    def _core(self, *more: str) -> Any:
        wrappers = tuple(bridge.java(f"weka.classifiers.meta.{name}") for name in WRAPPERS + more)
        return next(part for part, _ in self._parts() if not isinstance(part, wrappers))

    def gives_chances(self) -> bool:
        """Weka also gives a distribution where it only has a choice, or an SVM's votes."""
        core = self._core("MultiClassClassifier", "CostSensitiveClassifier")
        if hasattr(core, "getBuildCalibrationModels"):  # SMO
            return bool(core.getBuildCalibrationModels())
        if hasattr(core, "HINGE") and core.getLossFunction().getSelectedTag().getID() == core.HINGE:
            return hasattr(core, "getOutputProbsForSVM") and bool(core.getOutputProbsForSVM())
        if hasattr(core, "getProbabilityEstimates"):  # the packages LibSVM and LibLINEAR
            return bool(core.getProbabilityEstimates())
        instance = bridge.java("weka.core.Instance")
        owner = core.getClass().getMethod("distributionForInstance", instance).getDeclaringClass()
        return str(owner.getName()) != "weka.classifiers.AbstractClassifier"

    def seeded(self, seed: int) -> "Template":
        copy = Template(self._command, self.class_path)
        for part in copy.open_to_seed():
            part.setSeed(seed - 2**32 * (seed >= 2**31))  # Java's int has a sign
        return copy

    def trained(self, train: Any) -> Any:
        model = bridge.java("weka.classifiers.AbstractClassifier").makeCopy(self._classifier)
        model.buildClassifier(train)
        return model

    def fit_predict(self, train: Any, test: Any) -> Prediction:
        """An answer that Weka leaves unclassified is unscored, and every score is as likely."""
        model = self.trained(train)
        if hasattr(model, "distributionsForInstances"):
            outputs = np.array(model.distributionsForInstances(test))
        else:
            outputs = np.array([model.distributionForInstance(answer) for answer in test])
        if test.classAttribute().isNumeric():
            return Prediction(outputs[:, 0], unscored=np.flatnonzero(np.isnan(outputs[:, 0])))
        unscored = np.flatnonzero(~(outputs.sum(axis=1) > 0))
        outputs[unscored] = 1
        chances = outputs / outputs.sum(axis=1, keepdims=True) if self.gives_chances() else None
        return Prediction(outputs.argmax(axis=1), chances=chances, unscored=unscored)


def _seed_flag(classifier: Any) -> str | None:
    """Mostly -S. There is none where these options draw no random numbers, as J48's defaults."""
    if isinstance(classifier, bridge.java("weka.core.OptionHandler")):
        in_use = [*map(str, classifier.getOptions())]
        for option in classifier.listOptions():
            if "seed" in str(option.description()).lower() and f"-{option.name()}" in in_use:
                return f"-{option.name()}"
    return "-S" if isinstance(classifier, bridge.java("weka.core.Randomizable")) else None
