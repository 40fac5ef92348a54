"""The Short Answer Feedback corpus, version 2.0."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element

from ..corpus import Corpus
from .question_files import as_variant, read_prompts
from .sources import GITHUB, PublishedFile, hashes_of

ARCHIVE = PublishedFile(
    "saf/SAF2_0.zip",
    f"{GITHUB}/SebOchs/SAF/09949e912d266777a752ac7d51cfcddb4b3f6978/SAF2_0.zip",
    "c0841b36acdbe4adff9d96ede366fbe52de5671d859642783266204b4c9f5ec0",
    size=455979,
)
FEEDBACK = ("Incorrect", "Partially correct", "Correct")
ROUNDED_EIGHTHS = {"0.38": "0.375", "0.63": "0.625", "0.88": "0.875"}


@dataclass(frozen=True)
class Saf:
    """26 university questions on computer networks, with partial credit; pooled over them."""

    labels: Literal["scores", "feedback"] = "scores"
    test: Literal["unseen-answers", "unseen-questions"] = "unseen-answers"

    def load(self, data_dir: Path | None) -> Corpus:
        folders = "SAF2_0/training/", f"SAF2_0/{self.test.replace('-', '_')}/"
        corpus = Corpus(
            "saf",
            read_prompts(ARCHIVE.locate(data_dir), folders, self._scale, self._text_and_score),
            title="SAF",
            credit="Filighera et al. 2022, MIT licence",
            pooled=True,
            file_hashes=hashes_of(ARCHIVE),
        )
        return as_variant(corpus, "feedback" if self.labels == "feedback" else "", self.test)

    def _scale(self, answers: list[Element]) -> tuple[str, ...]:
        """No scale is published, so a question's is 0 and every score that was given for it."""
        if self.labels == "feedback":
            return FEEDBACK
        return tuple(sorted({"0", *map(_points, answers)}, key=float))

    def _text_and_score(self, answer: Element) -> tuple[str, str]:
        feedback = answer.findtext("verification_feedback", "")
        score = feedback if self.labels == "feedback" else _points(answer)
        return answer.findtext("response", ""), score


def _points(answer: Element) -> str:
    written = answer.findtext("score", "").removesuffix(".0")
    return ROUNDED_EIGHTHS.get(written, written)
