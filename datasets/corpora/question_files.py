"""Corpora published as one XML file a question, in folders for training and for each test."""

import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from ..corpus import Answer, Corpus, Prompt

UNSEEN_ANSWERS = "unseen-answers"


def read_prompts(
    file: Path,
    folders: tuple[str, str],
    scale_of: Callable[[list[Element]], Sequence[str]],
    text_and_score: Callable[[Element], tuple[str, str]],
) -> list[Prompt]:
    """Every question of a training and a test folder. It may have answers in only one of them."""
    with zipfile.ZipFile(file) as archive:
        parts = [_questions(archive, folder) for folder in folders]
    questions = parts[1] | parts[0]
    prompts = []
    for id, question in sorted(questions.items()):
        given = [list(part[id].iter("studentAnswer")) if id in part else [] for part in parts]
        names = scale_of(given[0] + given[1])
        train, test = ([_answer(a, *text_and_score(a), names) for a in part] for part in given)
        wording = question.findtext("questionText", "").strip()
        references = [(each.text or "").strip() for each in question.iter("referenceAnswer")]
        prompts.append(Prompt(id, train, test, names, wording, references))
    return prompts


def as_variant(corpus: Corpus, labels: str, test: str) -> Corpus:
    """Named for what differs from the default, with its untested questions in the background."""
    differences = [word for word in (labels, "" if test == UNSEEN_ANSWERS else test) if word]
    return replace(
        corpus,
        name="-".join([corpus.name, *differences]),
        title=", ".join([corpus.title, *differences]).replace("unseen-", "unseen "),
        prompts=[prompt for prompt in corpus.prompts if prompt.test],
        background=[prompt for prompt in corpus.prompts if not prompt.test],
        variant_of=corpus.name if differences else "",
    )


def _answer(element: Element, text: str, score: str, names: Sequence[str]) -> Answer:
    return Answer(element.attrib["id"], text, names.index(score))


def _questions(archive: zipfile.ZipFile, folder: str) -> dict[str, Element]:
    files = [name for name in archive.namelist() if name.startswith(folder)]
    questions = [fromstring(archive.read(file)) for file in files if file.endswith(".xml")]
    return {question.attrib["id"]: question for question in questions}
