"""Options that several commands share."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypedDict

from cyclopts import Parameter


def _help(text: str) -> Parameter:
    return Parameter(help=text)


Output = Annotated[Path, Parameter(name=("-o", "--out"))]
Embeddings = Annotated[
    str, _help("Add a sentence encoder: default, a name on Hugging Face, or a folder.")
]


class FileOptions(TypedDict, total=False):
    id_column: Annotated[str, _help("The column that names each answer or student.")]
    prompt_column: Annotated[str, _help("The column that says which question was answered.")]
    text_column: Annotated[str, _help("The column of answers.")]
    score_column: Annotated[str, _help("The column of human scores.")]
    encoding: Annotated[
        str, _help("The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.")
    ]
    language: Annotated[str, _help("The answers' language, such as de or zh. Default: en.")]


class GradingOptions(FileOptions, total=False):
    graded: Annotated[Sequence[Path], _help("A sheet of grades; repeat the flag for several.")]
    embeddings: Embeddings


class DataOptions(FileOptions, total=False):
    test: Annotated[
        Path, _help("A file of graded answers to test on. Default: a quarter of DATA's answers.")
    ]
    prompt: Annotated[Sequence[str], _help("Only this prompt; repeat the flag for several.")]
    data_dir: Annotated[
        Path, _help("Where the corpora lie. Default: SHORTSCORE_DATA, the cache, then a download.")
    ]


class CurveOptions(DataOptions, total=False):
    features: Annotated[
        str,
        _help("A preset, a feature group, or several joined by +. Default: zesch; for gp, hashed."),
    ]
    embeddings: Embeddings
    strategy: Annotated[
        Sequence[str], _help("Who gets graded; repeat the flag for several. Default: random.")
    ]
    sizes: Annotated[str, _help("Such as 8,16,all. Default: 8, 16, ... 1024, and all.")]
    repeats: Annotated[int, _help("Samples at each size. Default: 20, and 5 for compare.")]
    out: Annotated[
        Path, _help("The run's folder. Default: one under runs/. The same command resumes it.")
    ]
    seed: Annotated[int, _help("Sets every sample, and a file's split. Default: 0.")]
    jobs: Annotated[int, _help("Worker processes. Default: one for each core, up to 8.")]
    scheduler: Annotated[
        str, _help("The address of a Dask cluster to send the answers and the work to.")
    ]


def refuse_unknown(options: Mapping[str, object], known: Collection[str]) -> None:
    """What Python does for a function's own keywords."""
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"unexpected keyword argument '{unknown[0]}'")
