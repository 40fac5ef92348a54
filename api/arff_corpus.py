"""ARFF files as a corpus, whose answers have features and no text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scipy import sparse

from ..backends.weka.loader import ArffFile, read_arff
from ..datasets.corpus import Columns, Corpus, Prompt
from ..formats.answers.answer_file import AnswerFile
from ..formats.answers.corpus_tables import as_corpus
from ..formats.answers.grades import with_grades
from ..formats.answers.reading import ReadOptions, declared, understood
from ..formats.tables.table import Table
from ..support.files import is_arff
from ..support.messages import ShortscoreError

ROLES = ("id", "prompt", "text", "score")
FILE_NAME = re.compile(r"(.+?)(?:-(train|test))?(?:\.arff|\.txt)(?:\.gz)?", re.IGNORECASE)


def arff_corpus(
    name: str, data: Path, test: object, reading: ReadOptions, ids: Sequence[str], seed: int
) -> Corpus:
    """Scales, splits and the questions left out follow the same rules as for a table."""
    if reading.columns or reading.zeros:
        raise ShortscoreError(
            f"In ARFF the score comes last. For {data}, leave out --zeros and the column flags."
        )
    paths, wanted = _paths(data, test), {id.casefold() for id in ids}
    if unknown := wanted - {id.casefold() for id in paths["train"]}:
        known = ", ".join(paths["train"])
        raise ShortscoreError(f"There is no prompt '{min(unknown)}' in {data}. It has: {known}.")
    files = {
        part: {
            id: read_arff(path, reading.encoding)
            for id, path in own.items()
            if not wanted or id.casefold() in wanted
        }
        for part, own in paths.items()
    }
    for id, file in files["test"].items():
        if file.columns.names != files["train"][id].columns.names:
            raise ShortscoreError(
                f"{paths['test'][id]} has other features than {paths['train'][id]}. Both need the "
                "same attributes, in the same order."
            )
    held_out = _as_answers(str(test or data), "test", files, reading) if files["test"] else None
    corpus = as_corpus(name, _as_answers(str(data), "train", files, reading), held_out, seed)
    return replace(corpus, prompts=[_with_columns(prompt, files) for prompt in corpus.prompts])


def _paths(data: Path, test: object) -> dict[str, dict[str, Path]]:
    """By part, and then by prompt."""
    if test is not None and (data.is_dir() or not is_arff(test) or Path(str(test)).is_dir()):
        raise ShortscoreError(
            "With ARFF, DATA and --test are one ARFF file each. A folder holds its own test files."
        )
    if not data.is_dir():
        id = named[1] if (named := FILE_NAME.fullmatch(data.name)) else data.name
        return {"train": {id: data}, "test": {} if test is None else {id: Path(str(test))}}
    paths: dict[str, dict[str, Path]] = {"train": {}, "test": {}}
    for path in filter(is_arff, sorted(data.iterdir())):
        named = FILE_NAME.fullmatch(path.name)
        if named and named[2] and paths[named[2].lower()].setdefault(named[1], path) != path:
            raise ShortscoreError(f"{data} has {named[1]}-{named[2]} twice. Remove one.")
    if (alone := paths["train"].keys() ^ paths["test"].keys()) or not paths["train"]:
        stem = min(alone, default="NAME")
        raise ShortscoreError(
            f"{data} lacks {stem}-train.arff or {stem}-test.arff. Add it, or name one file."
        )
    return paths


Files = Mapping[str, Mapping[str, ArffFile]]  # by part, and then by prompt


def _as_answers(name: str, part: str, files: Files, reading: ReadOptions) -> AnswerFile:
    """Until `_with_columns`, an answer's text says which row it is."""
    rows = [
        (id or f"{part}-{row + 1}", prompt, f"{part} {row}", score)
        for prompt, file in files[part].items()
        for row, (id, score) in enumerate(zip(file.ids, file.scores, strict=True))
    ]
    columns = [list(column) for column in zip(*rows, strict=True)]
    table = Table(name, list(ROLES), columns, list(range(1, len(rows) + 1)))
    file = declared(understood(table, {role: role for role in ROLES}), reading)
    if [question.id for question in file.questions] != list(files[part]):
        raise ShortscoreError(
            f"Rename the files of {name}: case and spacing tell no prompts apart."
        )
    return with_grades(file, dict.fromkeys(file.places))


def _with_columns(prompt: Prompt, files: Files) -> Prompt:
    own = [by_id[prompt.id].columns for by_id in files.values() if by_id]
    starts = {"train": 0, "test": own[0].values.shape[0]}
    rows = [starts[part] + int(row) for part, row in map(str.split, prompt.texts)]
    values = sparse.vstack([columns.values for columns in own], format="csr")[rows]
    train, test = ([replace(a, text="") for a in part] for part in (prompt.train, prompt.test))
    return replace(prompt, train=train, test=test, columns=Columns(own[0].names, values))
