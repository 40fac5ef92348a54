"""The two corpora of SemEval-2013 Task 7: two-way labels, and the unseen-answers test set."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ..corpus import Answer, Corpus, Prompt
from .sources import GITHUB, Source, hashes_of

ARCHIVE = Source(
    "semeval2013/semeval-3way.zip",
    f"{GITHUB}/myrosia/semeval-2013-task7/5157c69f914e8c581045c03e98f96398d40a91b8"
    "/semeval-3way.zip",
    "783223ff624a70a5e6435fd49798b88d87d89d362d943695003a3e9f4060dbff",
    size=1208213,
)
SCORE_NAMES = ("incorrect", "correct")


@dataclass(frozen=True)
class Beetle:
    """47 questions on electric circuits, right or wrong; kappa is pooled over them."""

    def load(self, data_dir: Path | None) -> Corpus:
        return read_corpus(ARCHIVE.locate(data_dir), folder="beetle", title="Beetle")


@dataclass(frozen=True)
class SciEntsBank:
    """135 school science questions, right or wrong; kappa is pooled over them."""

    def load(self, data_dir: Path | None) -> Corpus:
        return read_corpus(ARCHIVE.locate(data_dir), folder="sciEntsBank", title="SciEntsBank")


def read_corpus(file: Path, folder: str, title: str) -> Corpus:
    with zipfile.ZipFile(file) as archive:
        train = _questions(archive, f"training/2way/{folder}/")
        test = _questions(archive, f"test/2way/{folder}/test-unseen-answers/")
    return Corpus(
        folder.lower(),
        [Prompt(id, train[id], test[id], SCORE_NAMES) for id in sorted(train)],
        title=title,
        credit="Dzikovska et al. 2013, CC BY-SA 3.0",
        pooled=True,
        file_hashes=hashes_of(ARCHIVE),
    )


def _questions(archive: zipfile.ZipFile, folder: str) -> dict[str, list[Answer]]:
    files = [name for name in archive.namelist() if name.startswith(folder)]
    questions = [ElementTree.fromstring(archive.read(f)) for f in files if f.endswith(".xml")]
    return {
        question.attrib["id"]: [
            Answer(a.attrib["id"], a.text or "", SCORE_NAMES.index(a.attrib["accuracy"]))
            for a in question.iter("studentAnswer")
        ]
        for question in questions
    }
