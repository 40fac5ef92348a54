"""Statistics of a corpus, for the papers' first tables."""

from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

from ...datasets.corpus import Answer, Corpus, Prompt
from ...evaluation.kappa import qwk
from ...features.parsing import tokenize
from .records import CorpusRecord, PromptRecord


def prompt_record(prompt: Prompt, train_tokens: Sequence[Sequence[str]]) -> PromptRecord:
    tokens, count = sum(map(len, train_tokens)), max(len(prompt.train), 1)
    return PromptRecord(
        id=prompt.id,
        score_names=list(prompt.score_names),
        train_ids=[answer.id for answer in prompt.train],
        test_ids=[answer.id for answer in prompt.test],
        test_scores=[int(answer.score) for answer in prompt.test],
        classes=len({answer.score for answer in prompt.train}),
        mean_tokens=tokens / count,
        mean_words=sum(len(answer.text.split()) for answer in prompt.train) / count,
        type_token_ratio=len(set(chain.from_iterable(train_tokens))) / max(tokens, 1),
        rater_agreement=next(iter(_agreements(prompt.train)), None) if prompt.ordered else None,
        ordered=prompt.ordered,
    )


def corpus_record(corpus: Corpus, prompts: list[PromptRecord]) -> CorpusRecord:
    excluded = [
        prompt_record(prompt, tokenize([a.text for a in prompt.train], corpus.language))
        for prompt in corpus.excluded
    ]
    pairs = _agreements([answer for p in corpus.prompts if p.ordered for answer in p.test])
    return CorpusRecord(
        corpus.name,
        corpus.title or corpus.name,
        corpus.credit,
        corpus.pooled,
        prompts,
        excluded,
        float(np.mean(pairs)) if pairs else None,
    )


def _agreements(answers: Sequence[Answer]) -> list[float]:
    """Kappa for each pair of raters, over the answers that have more than one."""
    rated = [(answer.score, *answer.other_scores) for answer in answers if answer.other_scores]
    return [qwk(first, second) for first, second in combinations(zip(*rated, strict=False), 2)]
