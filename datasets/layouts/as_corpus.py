"""A user's graded answers as a corpus, for learning curves."""

from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.wording import shortened
from ..corpus import Answer, Prompt, split
from ..scale import Scale
from .answers import AnswerFile, Question, are_one_question

TEST_SHARE, MAX_TEST = 0.25, 2000
MIN_TRAIN, MIN_TEST = 8, 2
NAMED_QUESTIONS = 5


def prompts_of(file: AnswerFile, test: AnswerFile | None, seed: int) -> list[Prompt]:
    """Each question with enough grades, tested on `test` or else on a seeded part of its own."""
    tests = {question.id.casefold(): question for question in test.questions} if test else {}
    if test and are_one_question([q.id for q in file.questions], [q.id for q in test.questions]):
        tests = {file.questions[0].id.casefold(): test.questions[0]}
    prompts: list[Prompt] = []
    left_out: dict[str, list[str]] = {}
    for question in file.questions:
        held_out = tests.pop(question.id.casefold(), None)
        outcome = f"no answers in {test.table.path}" if test and not held_out else None
        prompt = outcome or _prompt(question, held_out, seed)
        if isinstance(prompt, str):
            left_out.setdefault(prompt, []).append(question.id)
        else:
            prompts.append(prompt)
    if tests:
        left_out[f"no answers in {file.table.path}"] = [question.id for question in tests.values()]
    reasons = "; ".join(f"{_listed(ids)}: {reason}" for reason, ids in left_out.items())
    if not prompts:
        raise ShortscoreError(
            f"No question in {file.table.path} can be used ({reasons}). "
            "Grade more answers, or check --score-column and --prompt-column."
        )
    if reasons:
        note(f"Questions left out: {reasons}.")
    for source in filter(None, (file, test)):
        if ungraded := sum(question.scores.count(None) for question in source.questions):
            note(f"{source.table.path}: answers left out for want of a score: {ungraded:,}.")
    return prompts


def _prompt(question: Question, held_out: Question | None, seed: int) -> Prompt | str:
    """The prompt, or why there is none."""
    parts = [question, held_out] if held_out else [question]
    graded = [len(part.scores) - part.scores.count(None) for part in parts]
    if held_out and (graded[0] < MIN_TRAIN or graded[1] < MIN_TEST):
        return f"fewer than {MIN_TRAIN} graded answers to train on, or {MIN_TEST} to test on"
    if sum(graded) < MIN_TRAIN + MIN_TEST:
        return f"fewer than {MIN_TRAIN + MIN_TEST} graded answers"
    try:
        scale = Scale.of(
            s for part in parts for s in (*part.scores, *part.second_scores)
        ).in_even_steps()
    except ShortscoreError as error:
        raise ShortscoreError(f"Question '{shortened(question.id)}': {error}") from None
    train = _graded(question, scale)
    if len({answer.score for answer in train}) < 2:
        return "every answer has the same score"
    if held_out:
        test = _graded(held_out, scale)
    else:
        size = min(int(len(train) * TEST_SHARE), MAX_TEST)
        train, test = split(train, size, seed, question.id)
    return Prompt(question.id, train, test, list(map(scale.name, range(len(scale.values)))))


def _graded(question: Question, scale: Scale) -> list[Answer]:
    lists = question.ids, question.texts, question.scores, question.second_scores
    return [
        Answer(id, text, scale.level(score), () if second is None else (scale.level(second),))
        for id, text, score, second in zip(*lists, strict=True)
        if score is not None
    ]


def _listed(ids: list[str]) -> str:
    named = ", ".join(f"'{shortened(id)}'" for id in ids[:NAMED_QUESTIONS])
    return named + (f" and {len(ids) - NAMED_QUESTIONS} more" if ids[NAMED_QUESTIONS:] else "")
