"""Reading an ARFF file with Weka's own loader."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jpype
import numpy as np
from scipy import sparse

from ...datasets.corpus import Columns
from ...support.messages import ShortscoreError, shortened
from . import bridge

ID_ATTRIBUTE = "DKProTCInstanceID"
GZIP_START = b"\x1f\x8b"


@dataclass(frozen=True)
class ArffFile:
    """`ids` and `scores` are empty where a row has none."""

    ids: list[str]
    scores: list[str]
    columns: Columns


def read_arff(path: Path, encoding: str | None) -> ArffFile:
    """Row by row, so that a dense file need not fit into Java's heap as numbers."""
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(GZIP_START) else content
        text = bridge.java("java.io.StringReader")(content.decode(encoding or "utf-8-sig"))
        return _read(bridge.java("weka.core.converters.ArffLoader$ArffReader")(text, 0), path)
    except (jpype.JException, OSError, EOFError, zlib.error, UnicodeError, LookupError) as error:
        raise ShortscoreError(
            f"{path} cannot be read as ARFF ({shortened(str(error), 200)}). Check its name, "
            "that Weka opens it, and that it is in UTF-8 or the --encoding given."
        ) from None


def _read(reader: Any, path: Path) -> ArffFile:
    dataset = reader.getData()
    *attributes, score = (dataset.attribute(at) for at in range(dataset.numAttributes()))
    ids = next((each for each in attributes if each.name() == ID_ATTRIBUTE), None)
    features = [each for each in attributes if each is not ids]
    _require_types(features, score, path)
    for attribute in filter(None, (ids, score)):
        if attribute.isString():  # a sparse row that leaves a string out gets the first
            attribute.addStringValue("")
    names, positions = [each.name() for each in features], np.array([a.index() for a in features])
    rows: list[sparse.csr_array] = []
    row_ids, scores = [], []
    while (instance := reader.readInstance(dataset)) is not None:
        values, where = np.array(instance.toDoubleArray()), f"Row {len(rows) + 1:,} of {path}"
        if instance.weight() != 1:
            raise ShortscoreError(f"{where} has a weight, but answers count alike. Remove it.")
        if not (finite := np.isfinite(values[positions])).all():
            raise ShortscoreError(
                f"{where} has a missing or infinite value for '{names[finite.argmin()]}'. Fill it "
                "in, as Weka's filter ReplaceMissingValues does."
            )
        rows.append(sparse.csr_array(values[None, positions]))
        row_ids.append("" if ids is None else _cell(ids, values[ids.index()]))
        scores.append(_cell(score, values[-1]))
    if not rows:
        raise ShortscoreError(f"{path} has no rows. Put the answers below its line @data.")
    return ArffFile(row_ids, scores, Columns(names, sparse.vstack(rows, format="csr")))


def _require_types(features: list[Any], score: Any, path: Path) -> None:
    if not features or score.isDate() or score.isRelationValued():
        raise ShortscoreError(f"{path} needs numeric features, and the score as last attribute.")
    for attribute in features:
        if attribute.type() != attribute.NUMERIC:
            raise ShortscoreError(
                f"In {path}, '{attribute.name()}' is a {attribute.typeToString(attribute)} "
                "attribute. Features must be numeric, and the score must come last. Convert it "
                "with Weka's filter NominalToBinary or StringToWordVector, or remove it."
            )


def _cell(attribute: Any, value: float) -> str:
    if np.isnan(value):
        return ""
    return f"{value:.15g}" if attribute.isNumeric() else str(attribute.value(int(value)))
