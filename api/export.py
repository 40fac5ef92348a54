from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..datasets.corpus import Corpus
from . import arguments
from .checking import checked
from .results import with_notes

if TYPE_CHECKING:
    from rich.console import Console


class Written(list[Path]):
    """The files that were written. Without `out` there are none: `texts` has each by its name."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self.notes: list[str] = []

    def show(self, console: Console) -> int:
        console.print(*map(str, self), sep="\n", soft_wrap=True)
        return 0


@checked
@with_notes
def export(
    data: arguments.Data,
    /,
    *,
    out: arguments.File | None = None,
    format: Literal["arff"] = "arff",
    features: str = "zesch",
    numeric: bool = False,
    id_column: arguments.IdColumn = None,
    prompt_column: arguments.PromptColumn = None,
    text_column: arguments.TextColumn = None,
    score_column: arguments.ScoreColumn = None,
    encoding: arguments.Encoding = None,
    language: arguments.Language = None,
    scale: arguments.DeclaredScale = None,
    questions: arguments.Questions = None,
    zeros: arguments.Zeros = None,
    test: arguments.TestData = None,
    prompt: arguments.Prompts = (),
    data_dir: arguments.DataFolder = None,
) -> Written:
    """Write each prompt's features as PROMPT-train.arff and PROMPT-test.arff, for Weka.

    Args:
        out: The folder to write to.
        format: Sparse ARFF is the only one.
        features: A preset, a feature group, or several joined by +. Default: zesch.
        numeric: Make the score a number, for learners such as SMOreg, and not a class.
    """
    from ..datasets.layouts.reading import ReadOptions
    from ..support.files import write_output
    from .corpora import load_corpus

    reading = ReadOptions(
        id_column, prompt_column, text_column, score_column, encoding, scale, questions, zeros
    )
    corpus = load_corpus(data, reading, test, prompt, language, data_dir)
    written = Written()
    for name, text in _arff_files(corpus, features, numeric):
        if out is None:
            written.texts[name] = text
        else:
            written.append(Path(out, name))
            write_output(written[-1], text.encode())
    return written


def _arff_files(corpus: Corpus, features: str, numeric: bool) -> Iterator[tuple[str, str]]:
    """Each file's name, which is safe and distinct on any file system, and its text."""
    from ..features import arff
    from ..features.documents import Documents
    from ..features.presets import build_matrices

    stems = set()
    for prompt in corpus.prompts:
        stem = re.sub(r"[^\w]+", "-", prompt.id)[:60].strip("-") or "prompt"
        while stem.lower() in stems:
            stem += "_"
        stems.add(stem.lower())
        documents = Documents(prompt.texts, len(prompt.train), corpus.language)
        matrix = build_matrices(documents, [features])[features]
        for part, text in arff.files_of(matrix, prompt, numeric=numeric):
            yield f"{stem}-{part}.arff", text
