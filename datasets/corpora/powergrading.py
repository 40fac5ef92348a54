"""Answers to questions of the US citizenship test."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ..corpus import Answer, Corpus, Prompt, numbered_prompt
from .sources import ZESCH_RESOURCES, PublishedFile, hashes_of

TRAIN = PublishedFile(
    "powergrading/train_70.txt",
    f"{ZESCH_RESOURCES}/powergrading/train_70.txt",
    "df33876297882ffd5d377820e91078b3439df800d629122b1b7384bd72297ca2",
    size=667613,
)
TEST = PublishedFile(
    "powergrading/test_30.txt",
    f"{ZESCH_RESOURCES}/powergrading/test_30.txt",
    "550f73110634279b27d29d97c53b6f8d59c5e49433b0be565055e65cdf1c2a2b",
    size=297394,
)
ANSWER_KEY = PublishedFile(
    "powergrading/questions_answer_key.tsv",
    "",  # it has no pinned source, and is used where it is found
    "ddbf53708b207a6a3299141f66813993f95b0891e1abfb1dca1282a760bd1b5d",
    size=3147,
)
NOT_GRADED = "-1"
EXCLUDED = "13"  # Zesch et al. count it in their Table 1, and leave it out of the experiments


@dataclass(frozen=True)
class Powergrading:
    """9 questions with answers of a few words, right or wrong."""

    def load(self, data_dir: Path | None) -> Corpus:
        train, test = graded_answers(TRAIN.rows(data_dir)), graded_answers(TEST.rows(data_dir))
        prompts = [numbered_prompt(id, train[id], test[id]) for id in sorted(train, key=int)]
        if ANSWER_KEY.find(data_dir):
            key = {id: cells for id, *cells in ANSWER_KEY.rows(data_dir)}
            prompts = [_described(prompt, *key[prompt.id]) for prompt in prompts]
        return Corpus(
            "powergrading",
            [prompt for prompt in prompts if prompt.id != EXCLUDED],
            title="Powergrading",
            credit="Basu, Jacobs & Vanderwende 2013",
            excluded=[prompt for prompt in prompts if prompt.id == EXCLUDED],
            file_hashes=hashes_of(TRAIN, TEST),
        )


def _described(prompt: Prompt, question: str, *accepted: str) -> Prompt:
    return replace(prompt, question=question, references=list(filter(None, accepted)))


def graded_answers(rows: list[list[str]]) -> dict[str, list[Answer]]:
    answers = defaultdict(list)
    for student, question, text, first, second, third in rows:
        if first != NOT_GRADED:
            answers[question].append(Answer(student, text, int(first), (int(second), int(third))))
    return answers
