from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from ..support.errors import ShortscoreError
from .options import DataOptions, refuse_unknown

if TYPE_CHECKING:
    from rich.console import Console


class Written(list[Path]):
    """The files that a command wrote."""

    def show(self, console: Console) -> int:
        console.print(*self, sep="\n", soft_wrap=True)
        return 0


def export(
    data: str,
    /,
    *,
    out: Path,
    format: Literal["arff"] = "arff",
    features: str = "zesch",
    numeric: bool = False,
    **options: Unpack[DataOptions],
) -> Written:
    """Write each prompt's features as PROMPT-train.arff and PROMPT-test.arff, for Weka.

    Args:
        data: A corpus (see `shortscore list`), or your own file of graded answers.
        out: The folder to write to.
        format: Sparse ARFF is the only one.
        features: A preset, a feature group, or several joined by +. Default: zesch.
        numeric: Make the score a number, for learners such as SMOreg, and not a class.
    """
    from ..features import arff
    from ..features.documents import Documents
    from ..features.presets import build_matrices
    from ..support.files import write_text
    from .corpora import load_corpus

    if format != "arff":
        raise ShortscoreError(f"There is no format '{format}'. Choose arff.")
    refuse_unknown(options, DataOptions.__optional_keys__)
    corpus = load_corpus(data, options)
    written, stems = Written(), set[str]()
    for question in corpus.prompts:
        stem = re.sub(r"[^\w]+", "-", question.id)[:60].strip("-") or "prompt"
        while stem.lower() in stems:
            stem += "_"
        stems.add(stem.lower())
        documents = Documents(question.texts, len(question.train), corpus.language)
        matrix = build_matrices(documents, [features])[features]
        for part, text in arff.files_of(matrix, question, numeric=numeric):
            written.append(Path(out) / f"{stem}-{part}.arff")
            write_text(written[-1], text)
    return written
