"""The two corpora of SemEval-2013 Task 7, with two or three labels, and each of its test sets."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ..corpus import Corpus
from .question_files import as_variant, read_prompts
from .sources import GITHUB, PublishedFile, hashes_of

ARCHIVE = PublishedFile(
    "semeval2013/semeval-3way.zip",
    f"{GITHUB}/myrosia/semeval-2013-task7/5157c69f914e8c581045c03e98f96398d40a91b8"
    "/semeval-3way.zip",
    "783223ff624a70a5e6435fd49798b88d87d89d362d943695003a3e9f4060dbff",
    size=1208213,
)
SCORE_NAMES = {"2": ("incorrect", "correct"), "3": ("incorrect", "contradictory", "correct")}


@dataclass(frozen=True)
class Beetle:
    """47 questions on electric circuits, right or wrong; kappa is pooled over them."""

    labels: Literal["2", "3"] = "2"
    test: Literal["unseen-answers", "unseen-questions"] = "unseen-answers"

    def load(self, data_dir: Path | None) -> Corpus:
        return read_corpus(ARCHIVE.locate(data_dir), "beetle", "Beetle", self.labels, self.test)


@dataclass(frozen=True)
class SciEntsBank:
    """135 school science questions, right or wrong; kappa is pooled over them."""

    labels: Literal["2", "3"] = "2"
    test: Literal["unseen-answers", "unseen-questions", "unseen-domains"] = "unseen-answers"

    def load(self, data_dir: Path | None) -> Corpus:
        file = ARCHIVE.locate(data_dir)
        return read_corpus(file, "sciEntsBank", "SciEntsBank", self.labels, self.test)


def read_corpus(file: Path, folder: str, title: str, labels: str, test: str) -> Corpus:
    prompts = read_prompts(
        file,
        (f"training/{labels}way/{folder}/", f"test/{labels}way/{folder}/test-{test}/"),
        scale_of=lambda _: SCORE_NAMES[labels],
        text_and_score=lambda answer: (answer.text or "", answer.attrib["accuracy"]),
    )
    corpus = Corpus(
        folder.lower(),
        [replace(prompt, ordered=labels == "2") for prompt in prompts],
        title=title,
        credit="Dzikovska et al. 2013, CC BY-SA 3.0",
        pooled=True,
        file_hashes=hashes_of(ARCHIVE),
    )
    return as_variant(corpus, "3-way" if labels == "3" else "", test)
