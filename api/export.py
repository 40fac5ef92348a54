from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from ..datasets.corpus import Corpus
from ..support.messages import ShortscoreError
from . import arguments
from .calls import command

if TYPE_CHECKING:
    from rich.console import Console


@dataclass(frozen=True)
class Export:
    """`texts` has each file by its name. `files` are those written: without `out`, none."""

    files: list[Path]
    texts: dict[str, str] = field(repr=False)
    notes: list[str] = field(default_factory=list)

    def show(self, console: Console) -> int:
        console.print(*map(str, self.files), sep="\n", soft_wrap=True)
        return 0


@command
def export(
    data: arguments.Data,
    /,
    *,
    out: arguments.File | None = None,
    format: Literal["arff", "samples"] = "arff",
    features: str = "zesch",
    numeric: bool = False,
    test: arguments.TestData = None,
    embeddings: arguments.Embeddings = None,
    strategy: arguments.Strategies = (),
    sizes: arguments.Sizes = None,
    repeats: int = 20,
    seed: arguments.RunSeed = 0,
    **flags: Unpack[arguments.DataFlags],
) -> Export:
    """Write the samples of a curve for a scorer that runs elsewhere, or features for Weka.

    Args:
        out: The folder to write to.
        format: arff writes each prompt's features and ids; samples, the texts and who is graded.
        features: For arff: a preset, a feature group, or several joined by +. Default: zesch.
        numeric: For arff: make the score a number, for learners such as SMOreg, and not a class.
        repeats: Samples at each size. Default: 20.
    """
    from ..formats.sample_files import sample_files
    from ..harness.samples import draw_samples
    from ..support.files import refuse_to_overwrite, write_output
    from .inputs import load_corpus

    if format == "arff" and (strategy or sizes is not None or embeddings):
        raise ShortscoreError("--strategy, --sizes and --embeddings need --format samples.")
    corpus = load_corpus(data, flags, test, seed)
    if format == "arff":
        texts = dict(_arff_files(corpus, features, numeric))
    else:
        drawn = draw_samples(corpus, strategy, sizes, repeats, seed, embeddings)
        samples = ((own, key, sample.rows, sample.labels) for own, key, sample in drawn)
        texts = dict(sample_files(corpus, samples, seed))
    written = [] if out is None else [Path(out, name) for name in texts]
    for path in written:
        refuse_to_overwrite(path, [data, test, flags.get("questions")])
    for path in written:
        write_output(path, texts[path.name].encode())
    return Export(written, texts)


def _arff_files(corpus: Corpus, features: str, numeric: bool) -> Iterator[tuple[str, str]]:
    """Each file's name, which is safe and distinct on any file system, and its text."""
    from ..features import arff
    from ..features.documents import Documents
    from ..features.presets import build_matrices
    from ..formats.sample_files import exported_ids, ids_file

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
        for part, ids in zip(("train", "test"), exported_ids(prompt), strict=True):
            yield f"{stem}-{part}-ids.csv", ids_file(ids)
