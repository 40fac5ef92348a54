"""What the papers' first tables say about a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from ..records import PromptRecord


@dataclass(frozen=True)
class CorpusStatistics:
    """Means and population SDs over prompts, of the training answers."""

    items: int
    fewest_classes: int
    most_classes: int
    answers: float
    answers_sd: float
    tokens: float
    tokens_sd: float
    type_token_ratio: float
    type_token_ratio_sd: float


def describe(prompts: Sequence[PromptRecord]) -> CorpusStatistics:
    classes = [prompt.classes for prompt in prompts]
    answers = [len(prompt.train_ids) for prompt in prompts]
    tokens = [prompt.mean_tokens for prompt in prompts]
    ratios = [prompt.type_token_ratio for prompt in prompts]
    return CorpusStatistics(
        items=len(prompts),
        fewest_classes=min(classes),
        most_classes=max(classes),
        answers=fmean(answers),
        answers_sd=pstdev(answers),
        tokens=fmean(tokens),
        tokens_sd=pstdev(tokens),
        type_token_ratio=fmean(ratios),
        type_token_ratio_sd=pstdev(ratios),
    )


def score_ranges(prompts: Sequence[PromptRecord]) -> str:
    """Such as '0–2 or 0–3'."""
    return " or ".join(sorted({f"{p.score_names[0]}–{p.score_names[-1]}" for p in prompts}))


def length_range(prompts: Sequence[PromptRecord]) -> tuple[float, float]:
    """The mean tokens an answer, in the prompts with the shortest and the longest answers."""
    lengths = [prompt.mean_tokens for prompt in prompts]
    return min(lengths), max(lengths)
