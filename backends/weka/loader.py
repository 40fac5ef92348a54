"""Reading an ARFF file with Weka's own loader."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ...support.messages import ShortscoreError, shortened
from . import bridge

ID_ATTRIBUTE = "DKProTCInstanceID"
Row = tuple[str, str, sparse.csr_array]  # an id and a score, each empty if missing, and features


@bridge.working()
def read_arff(path: Path, encoding: str | None) -> tuple[list[str], list[Row]]:
    """The features' names, and the rows. Java holds one row at a time."""
    refusal = bridge.java("java.lang.Exception")  # which a full heap is not
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        text = bridge.java("java.io.StringReader")(content.decode(encoding or "utf-8-sig"))
        reader = bridge.java("weka.core.converters.ArffLoader$ArffReader")(text, 0)
        *attributes, score = reader.getData().enumerateAttributes()
        features = [each for each in attributes if each.name() != ID_ATTRIBUTE]
        if other := next((each for each in features if each.type() != each.NUMERIC), None):
            raise ShortscoreError(
                f"In {path}, '{other.name()}' is a {other.typeToString(other)} attribute. Features "
                "must be numeric, and the score must come last. Convert it with Weka's filter "
                "NominalToBinary or StringToWordVector, or remove it."
            )
        has_both = features and score.type() in (score.NUMERIC, score.NOMINAL)
        if not has_both or not (rows := list(_rows(reader, features, score, path))):
            raise ShortscoreError(f"{path} needs rows of features and a numeric or nominal score.")
    except (refusal, OSError, EOFError, zlib.error, UnicodeError, LookupError) as error:
        raise ShortscoreError(
            f"{path} cannot be read as ARFF ({shortened(str(error), 200)}). Check its name, "
            "that Weka opens it, and that it is in UTF-8 or the --encoding given."
        ) from None
    return [str(each.name()) for each in features], rows


def _rows(reader: Any, features: list[Any], score: Any, path: Path) -> Iterator[Row]:
    dataset, positions = reader.getData(), np.array([each.index() for each in features])
    if ids := dataset.attribute(ID_ATTRIBUTE):
        ids.addStringValue("")  # a sparse row that leaves a string out gets the first
    while (instance := reader.readInstance(dataset)) is not None:
        values = np.array(instance.toDoubleArray())
        if instance.weight() != 1:
            raise ShortscoreError(f"{path} weights its rows, but answers count alike. Remove that.")
        if not (finite := np.isfinite(values[positions])).all():
            raise ShortscoreError(
                f"{path} has a missing or infinite value for '{features[finite.argmin()].name()}'. "
                "Fill it in, as Weka's filter ReplaceMissingValues does."
            )
        yield _cell(ids, values), _cell(score, values), sparse.csr_array(values[None, positions])


def _cell(attribute: Any, values: Any) -> str:
    if attribute is None or np.isnan(value := values[attribute.index()]):
        return ""
    return f"{value:.15g}" if attribute.isNumeric() else str(attribute.value(int(value)))
