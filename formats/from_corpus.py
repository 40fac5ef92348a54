"""A corpus as a table, to be selected from and scored like a user's file."""

from dataclasses import replace

from ..datasets.corpus import Corpus
from ..datasets.corpus_checks import check_corpus
from ..datasets.question import Question
from ..datasets.scale import Scale
from ..support.notes import note
from .column_names import HELD_OUT_SCORE
from .tables.table import Table


def corpus_table(corpus: Corpus) -> Table:
    check_corpus(corpus)
    rows = []
    for prompt in corpus.prompts:
        names = prompt.score_names
        rows += [(a.id, prompt.id, a.text, names[a.score], "") for a in prompt.train]
        rows += [(a.id, prompt.id, a.text, "", names[a.score]) for a in prompt.test]
    note(
        f"{corpus.name}: the training answers count as graded, on the corpus's own scales, and the "
        f"test answers are left to score. Their human scores, in '{HELD_OUT_SCORE}', are not used."
    )
    header = ["id", "prompt", "text", "score", HELD_OUT_SCORE]
    columns = [[str(row[column]) for row in rows] for column in range(len(header))]
    return Table(corpus.name, header, columns, list(range(2, len(rows) + 2)))


def with_prompt_details(question: Question, corpus: Corpus) -> Question:
    """With what a table has no column for: the scale, wording, references and rubric."""
    prompt = next((p for p in corpus.prompts if p.id == question.id), None)
    if prompt is None:
        return question
    return replace(
        question,
        declared_scale=Scale.declared(prompt.score_names) if prompt.levels > 1 else None,
        wording=prompt.question,
        references=tuple(prompt.references),
        rubric=prompt.rubric,
    )
