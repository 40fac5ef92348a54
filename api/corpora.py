"""From a command's DATA to a corpus."""

import hashlib
from dataclasses import replace
from pathlib import Path

from ..datasets.corpora.catalog import CORPORA
from ..datasets.corpus import Corpus
from ..datasets.layouts.answers import AnswerFile, read_answers
from ..datasets.layouts.as_corpus import prompts_of
from ..support.errors import ShortscoreError
from .options import DataOptions, FileOptions

ONLY_FOR_FILES = ("test", "encoding", "id_column", "prompt_column", "text_column", "score_column")


def load_corpus(data: str | Path, options: DataOptions) -> Corpus:
    """A corpus by its name, or a user's file, split by the options' `seed` if they have one."""
    prompts = options.get("prompt") or ()
    ids = [prompts] if isinstance(prompts, str) else list(map(str, prompts))
    if _names_a_file(data):
        corpus = _from_file(Path(data), options, ids)
    else:
        corpus = _from_catalog(str(data), options)
        corpus = replace(corpus, prompts=corpus.select(ids))
    return replace(corpus, language=(options.get("language") or corpus.language).strip().lower())


def read_file(path: str | Path, options: FileOptions) -> AnswerFile:
    return read_answers(
        path,
        encoding=options.get("encoding"),
        id_column=options.get("id_column"),
        prompt_column=options.get("prompt_column"),
        text_column=options.get("text_column"),
        score_column=options.get("score_column") or None,
    )


def _names_a_file(data: str | Path) -> bool:
    """A corpus's name wins over a file of that name, which `./` reaches."""
    if isinstance(data, Path):
        return True
    if data.partition(":")[0].strip().lower() in CORPORA.names():
        return False
    return Path(data).exists() or bool(Path(data).suffix) or Path(data).name != data


def _from_catalog(name: str, options: DataOptions) -> Corpus:
    loader, data_dir = CORPORA.create(name), options.get("data_dir")
    for option in ONLY_FOR_FILES:
        if options.get(option) is not None:
            raise ShortscoreError(
                f"--{option.replace('_', '-')} is for your own files, and {name} is a corpus with "
                "its own columns and test answers. Leave the flag out."
            )
    return loader.load(Path(data_dir) if data_dir else None)


def _from_file(path: Path, options: DataOptions, ids: list[str]) -> Corpus:
    file = read_file(path, options)
    test = read_file(options["test"], options) if options.get("test") else None
    if test and test.table.path.samefile(path):
        raise ShortscoreError(
            f"--test names {path} itself, so answers would be tested after training on them. "
            "Give another file, or leave --test out to hold back a part of this one."
        )
    if ids:
        file = _only(file, ids)
        if test:
            wanted = {id.casefold() for id in ids}
            test = replace(test, questions=[q for q in test.questions if q.id.casefold() in wanted])
    seed = options.get("seed")
    prompts = prompts_of(file, test, seed if isinstance(seed, int) else 0)
    hashes = {str(source.table.path.name): _sha256(source) for source in (test, file) if source}
    # With its extension, a file's name cannot pass for a corpus that has published figures.
    name = path.name if path.name.lower() not in CORPORA.names() else f"{path.name}-file"
    return Corpus(name, prompts, file_hashes=hashes)


def _only(file: AnswerFile, ids: list[str]) -> AnswerFile:
    known = {question.id.casefold(): question.id for question in file.questions}
    for wanted in ids:
        if wanted.casefold() not in known:
            shown = ", ".join(list(known.values())[:20]) + (", ..." if len(known) > 20 else "")
            raise ShortscoreError(f"{file.table.path} has no prompt '{wanted}'. It has: {shown}.")
    chosen = {known[id.casefold()] for id in ids}
    return replace(file, questions=[q for q in file.questions if q.id in chosen])


def _sha256(file: AnswerFile) -> str:
    with file.table.path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
