"""The short-answer corpus of the Automated Student Assessment Prize."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from ...support.messages import note
from ..corpus import Answer, Corpus, Prompt, numbered_prompt
from .sources import GITHUB, ZESCH_RESOURCES, PublishedFile, hashes_of

TRAIN = PublishedFile(
    "asap/train.tsv",
    f"{ZESCH_RESOURCES}/asap/train.tsv",
    "f3e39701ce8c0b1a8c74306afee14a56d22d278e11680ad18640e6d0f8404990",
    size=4260329,
)
TEST = PublishedFile(
    "asap/test_public.txt",
    f"{ZESCH_RESOURCES}/asap/test_public.txt",
    "53ab8cc3bc7003d426db30ba31cac614cd2f13ca4faff23fc82340b282a80e98",
    size=1299572,
)

FOLDER = (
    f"{GITHUB}/jesensky/jjj-asap-sas/c82e07f14412b94b86d7044247f861db1a3b2bbd"
    "/jjj-asap-sas-release/data"
)
HASHES_AND_SIZES = {
    "1": ("7994db822653d0bc8f7dfb7a1d42503bdf87a234f52c3701fbfd15ff2754b181", 5130),
    "2": ("e293bf3ba93b75140c9d4f9903a4695c4bc665d314da72ac965a1db80574ae87", 5814),
    "3": ("168f52d2f19fc70041ff081e30ca0a097850d2e0b2ae7a2a1c779b8006a615ea", 8873),
    "4": ("d41a79dfc6c7765d1b0834e435f8416b9ee12a2658eb6ec9377412f1705dcf21", 9192),
    "5": ("10fcaf23500d3b4b93381277c5369de765aaf18bef9b13db6c0dadb99793573d", 1318),
    "6": ("4e1e8aef7259510f53c069093541d49a470a4e37103f08031116446aced817d5", 1941),
    "7": ("87644cd2159d8b5f5d18f311adc4b4ff95c6f1748ad36f08cbd20fd13a3b95e3", 6230),
    "8": ("ea293a7b42dba591c21352a33b2da51e24b19c52d1fe46b1e55b3002cba4eee3", 6316),
    "9": ("30a37e44922581c8b6557e0efb66b051ac3e40c88bac7f2f1558f04ebe00ea8c", 5086),
    "10": ("c62073d7618f13dfd1bfb4c41e2211fc8484a68beb96a37d230aa83abb5ca837", 3592),
}
FILES = {
    id: PublishedFile(
        f"asap/prompts/{id}.txt", f"{FOLDER}/{quote(f'Data Set #{id}--ReadMeFirst.txt')}", *pin
    )
    for id, pin in HASHES_AND_SIZES.items()
}
# A table of facts about the data set, the question with any reading passage, the rubric, and
# in most files a page number.
PARTS = re.compile(
    r"Rubric range:\s*\d-\d(?P<question>.*?)"
    r"(?P<rubric>(Scoring Rubric for|Reading for Information Scoring|Rubric for).*?)(\n1)?\s*\Z",
    re.DOTALL,
)


@dataclass(frozen=True)
class Asap:
    """10 prompts with answers of several sentences, scored 0-2 or 0-3."""

    questions: bool = False  # download the questions and rubrics, if they are not here

    def load(self, data_dir: Path | None) -> Corpus:
        train = answers_by_prompt(TRAIN.rows(data_dir), second_rater=True)
        test = answers_by_prompt(TEST.rows(data_dir), second_rater=False)
        prompts = [numbered_prompt(id, train[id], test[id]) for id in sorted(train, key=int)]
        return Corpus(
            "asap",
            with_questions(prompts, data_dir, download=self.questions),
            title="ASAP",
            credit="The Hewlett Foundation's 2012 Kaggle competition and its raters",
            file_hashes=hashes_of(TRAIN, TEST),
        )


def answers_by_prompt(rows: list[list[str]], *, second_rater: bool) -> dict[str, list[Answer]]:
    """The test file has the second rater's column too, but it only repeats the first."""
    answers = defaultdict(list)
    for id, prompt, score, second, text, *_ in rows:
        answers[prompt].append(Answer(id, text, int(score), (int(second),) if second_rater else ()))
    return answers


def with_questions(
    prompts: Sequence[Prompt], data_dir: Path | None, *, download: bool
) -> list[Prompt]:
    files = [(FILES[p.id].locate if download else FILES[p.id].find)(data_dir) for p in prompts]
    if None in files:
        note(
            "ASAP's questions and rubrics are not all here, which matters only to backends that "
            "read them. To download them, ask for the corpus asap:questions or asap-de:questions."
        )
    return [_described(p, file) if file else p for p, file in zip(prompts, files, strict=True)]


def _described(prompt: Prompt, file: Path) -> Prompt:
    (parts,) = PARTS.finditer(file.read_text(encoding="cp1252"))
    return replace(prompt, question=parts["question"].strip(), rubric=parts["rubric"].strip())
