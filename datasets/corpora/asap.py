"""The short-answer corpus of the Automated Student Assessment Prize."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..corpus import Answer, Corpus, numbered_prompt
from .asap_questions import with_questions
from .sources import ZESCH_RESOURCES, Source, hashes_of

TRAIN = Source(
    "asap/train.tsv",
    f"{ZESCH_RESOURCES}/asap/train.tsv",
    "f3e39701ce8c0b1a8c74306afee14a56d22d278e11680ad18640e6d0f8404990",
    size=4260329,
)
TEST = Source(
    "asap/test_public.txt",
    f"{ZESCH_RESOURCES}/asap/test_public.txt",
    "53ab8cc3bc7003d426db30ba31cac614cd2f13ca4faff23fc82340b282a80e98",
    size=1299572,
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
