"""What a corpus from a caller or a plug-in must be before anything is fitted on it."""

from collections import Counter
from collections.abc import Collection

from ..support.errors import ShortscoreError
from ..support.wording import shortened
from .corpus import Answer, Corpus, Prompt


def check_corpus(corpus: Corpus) -> None:
    _require_type("A corpus's name and language", [corpus.name, corpus.language], str)
    _require_type(f"The prompts of {corpus.name}", corpus.prompts, Prompt)
    _require_type(f"The prompts' ids in {corpus.name}", [p.id for p in corpus.prompts], str)
    if not len(corpus.prompts):
        raise ShortscoreError(f"The corpus {corpus.name} has no prompts. Give it at least one.")
    [(id, count)] = Counter(prompt.id for prompt in corpus.prompts).most_common(1)
    if count > 1:
        raise ShortscoreError(
            f"The corpus {corpus.name} has {count} prompts with the id '{shortened(id)}'. "
            "Give each its own."
        )
    _require_type(f"The background of {corpus.name}", corpus.background, Prompt)
    for prompt in (*corpus.prompts, *corpus.background):
        _check_prompt(prompt, f"prompt '{shortened(prompt.id)}' of {corpus.name}")


def require_both_parts(corpus: Corpus) -> None:
    """A prompt can do without training answers where there is something else to score it by."""
    for prompt in corpus.prompts:
        context = corpus.background, prompt.question, prompt.references, prompt.rubric
        if not any(map(len, (prompt.train, *context))) or not len(prompt.test):
            raise ShortscoreError(
                f"There are no {'training' if len(prompt.test) else 'test'} answers in prompt "
                f"'{shortened(prompt.id)}' of {corpus.name}. Add some, or leave the prompt out."
            )


def _check_prompt(prompt: Prompt, where: str) -> None:
    _require_type(f"The score_names of {where}", prompt.score_names, object)
    _require_type(f"The question and rubric of {where}", [prompt.question, prompt.rubric], str)
    if isinstance(prompt.references, str):
        raise TypeError(f"The references of {where} must be a list, not str.")
    _require_type(f"The references of {where}", prompt.references, str)
    levels = range(prompt.levels)
    for part, answers in (("training", prompt.train), ("test", prompt.test)):
        _require_type(f"The {part} answers of {where}", answers, Answer)
        _require_type(f"The texts of {where}", [answer.text for answer in answers], str)
        for answer in answers:
            if wrong := [s for s in (answer.score, *answer.other_scores) if s not in levels]:
                raise ShortscoreError(
                    f"Answer {answer.id} in {where} has the score {wrong[0]!r}. A score is a "
                    f"position among the prompt's {prompt.levels} score_names, counted from 0."
                )


def _require_type(what: str, items: object, kind: type) -> None:
    if not isinstance(items, Collection):
        raise TypeError(f"{what} must be a list, not {type(items).__name__}.")
    for item in items:
        if not isinstance(item, kind):
            raise TypeError(f"{what} must each be a {kind.__name__}, not {type(item).__name__}.")
