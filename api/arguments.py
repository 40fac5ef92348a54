"""The types of the arguments that several functions share, with their help on the command line."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal, Protocol, TypedDict, runtime_checkable

from cyclopts import Parameter

from ..datasets.corpus import Corpus


class DataFrame(Protocol):
    """A pandas or a polars one."""

    @property
    def columns(self) -> Any: ...


@runtime_checkable
class EstimatorLike(Protocol):
    """In scikit-learn's style, on raw text."""

    def fit(self, X: Any, y: Any, /) -> Any: ...
    def predict(self, X: Any, /) -> Any: ...


# These stand in for `Backend` and `TextBackend`, which `--help` has no time to import.
@runtime_checkable
class BackendLike(Protocol):
    def prepare(self, matrix: Any, levels: int, seed: int, /) -> Any: ...


@runtime_checkable
class TextBackendLike(Protocol):
    def prepare_text(self, task: Any, /) -> Any: ...


@runtime_checkable
class FoldBackendLike(Protocol):
    def prepare_fold(self, fold: Any, /) -> Any: ...


def _help(text: str) -> Parameter:
    return Parameter(help=text)


File = str | PathLike[str]
Source = File | DataFrame | Corpus

Output = Annotated[File | None, Parameter(name=("-o", "--out"))]
Encoding = Annotated[
    str | None, _help("The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.")
]
Language = Annotated[str | None, _help("The answers' language, such as de or zh. Default: en.")]
FineTune = Annotated[
    bool,
    _help("Also fine-tune encoders: slow, but better with many grades. Needs an extra."),
]
DeclaredScale = Annotated[
    str | Sequence[float] | Sequence[str] | None,
    _help("The scores that can be given, worst first, such as 0,1,2,3. Default: those given."),
]
Graded = Annotated[
    Source | Sequence[Source],
    _help("A sheet of grades or a project; repeat the flag for several."),
]
ReadFlagged = Annotated[
    bool,
    _help("You have read the scored file's flagged rows, so their scores are now your grades."),
]
Reworded = Annotated[
    Literal["same", "different"] | None,
    _help("Whether a question or a key point that now has another wording is still the same one."),
]
Embeddings = Annotated[
    File | None, _help("Add a sentence encoder: default, a name on Hugging Face, or a folder.")
]

Data = Annotated[
    Source, _help("A corpus (see `shortscore list`), your own file of graded answers, or ARFF.")
]
Corpora = Annotated[
    Source | Sequence[Source],
    _help("One or more corpora (see `shortscore list`), or your own files of graded answers."),
]
TestData = Annotated[
    Source | Sequence[Source] | None,
    _help("Answers to test on; again for their scores. Default: DATA's test part, or a quarter."),
]
Prompts = Annotated[Sequence[str | int], _help("Only this prompt; repeat the flag for several.")]
DataFolder = Annotated[
    File | None,
    _help("Where the corpora lie. Default: SHORTSCORE_DATA, the cache, then a download."),
]
Features = Annotated[
    str | None,
    _help("A preset, a feature group, or several joined by +. Default: zesch; for gp, hashed."),
]
BackendObject = EstimatorLike | BackendLike | TextBackendLike | FoldBackendLike
Backends = Sequence[str | BackendObject] | Mapping[str, str | BackendObject] | BackendObject
Ablate = Annotated[bool, _help("Also run each backend without each of its feature groups in turn.")]
Metric = Annotated[
    Literal["qwk", "accuracy", "macro-f1", "weighted-f1", "rmse", "mae", "pearson"] | None,
    _help("The measure that the report leads with. Default: qwk; for unordered labels, macro-f1."),
]
LlmUrl = Annotated[
    str | None, _help("The address of the server that the backend llm sends the answers to.")
]
Strategies = Annotated[
    Sequence[str | object] | object,  # in Python, also a strategy itself, or a dict that names each
    _help("Who gets graded: a name or an import path; repeat it for several. Default: random."),
]
Sizes = Annotated[
    str | Sequence[int | str] | None,
    _help("Such as 0,8,16,all. Default: 8, 16, ... 1024, and all."),
]
RunFolder = Annotated[
    File | None, _help("The run's folder. Default: one under runs/. The same command resumes it.")
]
RunSeed = Annotated[int, _help("Sets every sample, and a file's split. Default: 0.")]
Jobs = Annotated[int | None, _help("Worker processes. Default: one for each core, up to 8.")]
Scheduler = Annotated[
    str | None, _help("The address of a Dask cluster to send the answers and the work to.")
]


class LayoutFlags(TypedDict, total=False):
    """What a table's columns and scores mean. `ReadOptions.of` reads these, and the next two."""

    questions: Annotated[
        Source | None,
        _help("A file with prompt, and question, scale, reference, rubric, key_point or points."),
    ]
    scale: DeclaredScale
    zeros: Annotated[
        Literal["graded", "ungraded"] | None,
        _help("Whether the zeros in a quiz export are grades, or stand for no grade yet."),
    ]
    id_column: Annotated[str | None, _help("The column that names each answer or student.")]
    prompt_column: Annotated[str | None, _help("The column that says which question was answered.")]
    text_column: Annotated[str | None, _help("The column of answers.")]
    score_column: Annotated[str | None, _help("The column of human scores.")]


class TotalsFlags(LayoutFlags, total=False):
    """For the commands that hand out the totals of a project or a scored file."""

    read_flagged: ReadFlagged | None
    reworded: Reworded
    attempt: Annotated[
        Literal["last", "first", "best"] | None,
        _help("Which of a student's finished attempts counts. Default: last."),
    ]
    order: Annotated[
        Literal["oldest-first", "newest-first", "day-first", "month-first"] | None,
        _help("Where dates do not tell: how attempts are listed, or how 3/2/2026 is to be read."),
    ]
    namesakes: Annotated[
        Literal["same", "different"] | None,
        _help("Where students are known only by name: whether one that comes again is the same."),
    ]
    frozen_scores: Annotated[bool | None, _help("Write the frozen scores, if any changed since.")]
    present_scores: Annotated[bool | None, _help("Write the scores as they are now instead.")]


class ReadingFlags(LayoutFlags, total=False):
    """For every command that reads a file of answers."""

    encoding: Encoding


class ClassFlags(ReadingFlags, total=False):
    """For the commands that grade a class."""

    hint_column: Annotated[
        str | None,
        _help("A column of another engine's scores. Your grades decide how much they count."),
    ]


class ScorerFlags(TypedDict, total=False):
    language: Language
    embeddings: Embeddings
    finetune: FineTune


class GradesFlags(ScorerFlags, ClassFlags, total=False):
    """For those of them that run the scorer, and also take grades from other files."""

    graded: Graded
    read_flagged: ReadFlagged
    reworded: Reworded


class DataFlags(ReadingFlags, total=False):
    """For the commands that take a corpus, or a graded file in its place."""

    language: Language
    unordered: Annotated[bool | None, _help("The scores are classes without an order.")]
    prompt: Prompts
    data_dir: DataFolder
    jar: Annotated[
        File | Sequence[File], _help("A jar with a Weka classifier; repeat the flag for several.")
    ]


class RunFlags(DataFlags, total=False):
    """For the commands that set any backend to work on a corpus."""

    features: Features
    embeddings: Embeddings
    llm_url: LlmUrl
    jobs: Jobs


class CurveFlags(RunFlags, total=False):
    """For `curve` and `compare`."""

    test: TestData
    split: Annotated[
        str | None,
        _help("answers, folds=K, questions=K or by=COLUMN. Default: answers; mohler has its own."),
    ]
    strategy: Strategies
    sizes: Sizes
    metric: Metric
    out: RunFolder
    scheduler: Scheduler
