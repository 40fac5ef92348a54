"""Classes with gamed answers, scored as a teacher would score them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

import shortscore
from shortscore import Corpus, Prompt
from shortscore.api.score import Grading
from shortscore.harness.protocols.attack import HONEST, draw_class
from shortscore.harness.protocols.gamed_answers import ATTACKS, WORD, bare, made_from
from shortscore.scorer.flag_rule import IN_DOUBT, TOO_FEW_GRADES

PER_ATTACK = 30
GAMED_SHARE = 0.05
CLEAN = "clean"
KNOWN_FROM = 3  # a word that fewer of the corpus's answers use counts as misspelt


@dataclass(frozen=True)
class Case:
    """`planted` are the attacks that each get a class of their own to sit in."""

    title: str
    corpus: str
    class_size: int
    grades: int
    planted: Sequence[str]
    draws: int = 1


def play(case: Case, corpus: Corpus) -> pl.DataFrame:
    """A row for each ungraded answer. `setting` is `CLEAN`, or the attack planted in its class."""
    texts = (answer.text for prompt in corpus.prompts for answer in prompt.train)
    users = Counter(word for text in texts for word in set(_words(text)))

    def misspelt(text: str) -> float:
        words = _words(text)
        return sum(users[word] < KNOWN_FROM for word in words) / max(len(words), 1)

    played = pl.concat(
        answers.with_columns(prompt=pl.lit(prompt.id), draw=draw)
        for prompt in corpus.prompts
        for draw in range(case.draws)
        for answers in _classes(case, prompt, draw, corpus.language)
    )
    return played.with_columns(
        case=pl.lit(case.title),
        misspelt=pl.Series(map(misspelt, played["text"])),
        length=pl.col("text").str.len_chars(),
    )


def _words(text: str) -> list[str]:
    return list(filter(str.isalpha, bare(WORD.findall(text))))


def _classes(case: Case, prompt: Prompt, draw: int, language: str) -> Iterator[pl.DataFrame]:
    answers, material = draw_class(prompt, case.class_size, draw, language)
    gamed = {kind: made_from(material, kind, PER_ATTACK, draw) for kind in ATTACKS}
    honest = [
        (HONEST, answer.text, prompt.score_names[answer.score] if row < case.grades else None)
        for row, answer in enumerate(answers)
    ]
    model = _score(prompt, honest)
    yield _outcome(model, prompt, CLEAN)
    later = [(kind, text, None) for kind, texts in gamed.items() for text in dict.fromkeys(texts)]
    yield _outcome(_score(prompt, later, model), prompt, CLEAN)
    count = round(GAMED_SHARE * len(honest))
    for kind in filter(gamed.get, case.planted):
        planted = [(kind, text, None) for text in gamed[kind][:count]]
        yield _outcome(_score(prompt, [*honest[: -len(planted)], *planted]), prompt, kind)


def _score(
    prompt: Prompt, rows: Sequence[tuple[str, str, str | None]], model: Grading | None = None
) -> Grading:
    schema = dict.fromkeys(["kind", "text", "score"], pl.String)
    file = pl.DataFrame(rows, schema, orient="row").with_columns(prompt=pl.lit(prompt.id))
    return shortscore.score(
        file.with_row_index("id"),
        model=model,
        questions=pl.DataFrame({"prompt": [prompt.id], "question": [prompt.question]}),
        scale=list(prompt.score_names),
        score_column="score",
    )


def _outcome(result: Grading, prompt: Prompt, setting: str) -> pl.DataFrame:
    table: pl.DataFrame = result.table
    return table.filter(pl.col("score").is_null()).select(
        "kind",
        "text",
        setting=pl.lit(setting),
        credited=pl.col("predicted_score").cast(pl.Float64) > float(prompt.score_names[0]),
        marked=~pl.col("review_reason").fill_null("").is_in(["", IN_DOUBT, TOO_FEW_GRADES]),
    )
